"""A run's folder, written so that a kill at any moment loses nothing that was saved.

The checkpoint is one file, replaced in one rename, and is written first. The pipelines are made
from it, and made again when a run continues, so one that a kill cut short is repaired.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import srsly
from filelock import FileLock, Timeout
from thinc.api import Config

from ..errors import DialcorefError, InputError
from ..files import write_file
from .recipe import Recipe, difference, recipe_of

RUN_VERSION = 1
BEST, LAST, CHECKPOINTS = "model-best", "model-last", "checkpoints"
_RECORD, _STATE, _PREVIOUS = "run.json", "resume.msgpack", "previous"


class Run:
    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self.folder, self._recipe = folder, recipe

    @property
    def is_finished(self) -> bool:
        return bool(self._record().get("finished"))

    def change(self) -> str | None:
        """Why what the folder holds is not this run, if it is not."""
        record = self._record()
        present = [name for name in (BEST, LAST, CHECKPOINTS) if (self.folder / name).exists()]
        if not record:
            return f"no readable {_RECORD} says how {present[0]} was made" if present else None
        if record["version"] != RUN_VERSION:
            return "it was started by another release of dialcoref"
        if record["finished"] and not {BEST, LAST} <= set(present):
            return f"it finished, and {BEST} or {LAST} has been removed"
        # A run that failed before its first save holds nothing that could be lost.
        has_work = present or (self.folder / _STATE).exists()
        return difference(record["recipe"], self._recipe) if has_work else None

    def start(self, *, over: bool) -> None:
        if over or not self._record():
            self._set_aside()
        self._write_record(finished=False)

    def finish(self, evaluations: list[dict[str, Any]]) -> None:
        self._write_record(finished=True, evaluations=evaluations)
        (self.folder / _STATE).unlink()

    def save_state(self, state: dict[str, Any]) -> None:
        write_file(self.folder / _STATE, srsly.msgpack_dumps(state))

    def load_state(self) -> Any:
        path = self.folder / _STATE
        try:
            return srsly.msgpack_loads(path.read_bytes()) if path.exists() else None
        except ValueError as error:
            raise InputError("this checkpoint is damaged; add --restart", path) from error

    def _set_aside(self) -> None:
        # The record goes first: what a kill leaves behind must not pass for a run to continue.
        names = [_RECORD, _STATE, BEST, LAST, CHECKPOINTS]
        present = [name for name in names if (self.folder / name).exists()]
        if present and present != [_RECORD]:
            previous = self.folder / _PREVIOUS
            # With no record here, this finishes a move that a kill cut short.
            is_taken = any((previous / name).exists() for name in present)
            if is_taken or (_RECORD in present and previous.exists()):
                older = (self.folder / f"{_PREVIOUS}-{number}" for number in count(1))
                previous.rename(next(folder for folder in older if not folder.exists()))
            previous.mkdir(exist_ok=True)
            for name in present:
                (self.folder / name).rename(previous / name)

    def _record(self) -> dict[str, Any]:
        try:
            record = json.loads((self.folder / _RECORD).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        is_ours = isinstance(record, dict) and {"version", "finished", "recipe"} <= record.keys()
        return record if is_ours else {}

    def _write_record(self, **fields: Any) -> None:
        record = {"version": RUN_VERSION, **fields, "recipe": self._recipe}
        write_file(self.folder / _RECORD, json.dumps(record, indent=1) + "\n")


@contextmanager
def open_run(folder: Path, config: Config) -> Iterator[Run]:
    """Hold a folder for one run. The system lets go of it if the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise DialcorefError(f"{folder} is in use by a run that is still going.") from None
    with held:
        yield Run(folder, recipe_of(config))
