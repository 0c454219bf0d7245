"""Training one of the papers' configs for some epochs, or many side by side."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cache
from math import ceil
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any

import spacy

from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.errors import DialcorefError
from spacy_dialcoref.training.corpus import load_dialogues
from spacy_dialcoref.training.editing import chunk_bounds

CONFIGS = Path(__file__).parents[2] / "configs"
_READING = Lock()


@dataclass(frozen=True)
class Job:
    """start, extractor: the jobs whose pipelines fill the config's paths of those names."""

    name: str
    config: str
    corpora: tuple[Path, ...]
    epochs: int
    overrides: Mapping[str, Any] = field(default_factory=dict)
    start: str | None = None
    extractor: str | None = None


@dataclass(frozen=True)
class Runner:
    """overrides: for every config that has the setting. epochs: in place of every job's own.

    last_only: choose no checkpoint by the validation set, so that it can be reported on.
    """

    folder: Path
    validation: Path
    overrides: Mapping[str, Any] = field(default_factory=dict)
    epochs: float | None = None
    gpu_id: int = -1
    checkpoint_epochs: int = 5
    keep_checkpoints: bool = False
    last_only: bool = False

    def pipeline(self, name: str) -> Path:
        return self.folder / name / ("model-last" if self.last_only else "model-best")

    def settings(self, job: Job) -> dict[str, Any]:
        config = spacy.util.load_config(CONFIGS / f"{job.config}.cfg")
        known = spacy.util.dict_to_dot(config)
        settings = {k: v for k, v in self.overrides.items() if k in known} | dict(job.overrides)
        values = known | settings
        with _READING:
            dialogues = [dialogue for path in job.corpora for dialogue in _dialogues(path)]
        instances = sum(len(list(chunk_bounds(d, values["vars.max_words"]))) for d in dialogues)
        per_epoch = ceil(instances / values["training.batcher.size"])
        steps = ceil(per_epoch * (self.epochs or job.epochs))
        # A pretrained model is taken after its last epoch, whatever it scores on dialogue.
        earlier = {"paths.start": job.start and self.folder / job.start / "model-last"}
        earlier["paths.extractor"] = job.extractor and self.pipeline(job.extractor)
        return {
            "paths.train": [str(path) for path in job.corpora],
            "paths.dev": str(self.validation),
            **{name: str(path) for name, path in earlier.items() if path},
            "training.max_steps": steps,
            "training.eval_frequency": steps
            if self.last_only
            else per_epoch * self.checkpoint_epochs,
            "training.optimizer.learn_rate.warmup_steps": steps // 10,
            **settings,
        }

    def arguments(self, job: Job) -> list[str]:
        """Those of `dialcoref`, which continues a stopped run and skips a finished one."""
        arguments = ["train", str(CONFIGS / f"{job.config}.cfg"), "-o", str(self.folder / job.name)]
        arguments += ["--gpu-id", str(self.gpu_id), "--restart-if-changed"]
        arguments += ["--keep-checkpoints"] if self.keep_checkpoints else []
        return arguments + [f"--{k}={json.dumps(v)}" for k, v in self.settings(job).items()]

    def train(self, job: Job, *, threads: int | None = None, deadline: float | None = None) -> None:
        """Train in another process, which writes to NAME.log and is stopped at the deadline."""
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / f"{job.name}.log"
        command = [sys.executable, "-u", "-m", "spacy_dialcoref", *self.arguments(job)]
        limits = {"OMP_NUM_THREADS": str(threads)} if threads else {}
        with (
            log.open("ab") as stream,
            subprocess.Popen(command, stdout=stream, stderr=stream, env=limits | os.environ) as run,
        ):
            try:
                run.wait(None if deadline is None else deadline - monotonic())
            except subprocess.TimeoutExpired:
                run.terminate()
                raise DialcorefError("stopped at the time limit; run again to continue") from None
        if run.returncode:
            last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            raise DialcorefError(f"{last} (status {run.returncode}; see {log})")

    def train_all(
        self, jobs: Sequence[Job], *, workers: int, seconds: float | None = None
    ) -> Iterator[tuple[Job, BaseException | None]]:
        """Yield each job as it ends, with its error if any. A job comes after those it needs."""
        deadline = None if seconds is None else monotonic() + seconds
        threads = max(1, (os.cpu_count() or 1) // workers)
        futures: dict[str, Future] = {}

        def train(job: Job) -> None:
            for name in filter(None, (job.start, job.extractor)):
                if futures[name].exception():
                    raise DialcorefError(f"it needs {name}, which did not finish")
            self.train(job, threads=threads, deadline=deadline)

        pool = ThreadPoolExecutor(workers)
        try:
            for job in jobs:
                futures[job.name] = pool.submit(train, job)
            owners = {futures[job.name]: job for job in jobs}
            for future in as_completed(owners):
                yield owners[future], future.exception()
        finally:
            pool.shutdown(cancel_futures=True)

    def cost(self, name: str) -> dict[str, int]:
        """A finished run's steps, and the seconds that they took, evaluations left out."""
        last = json.loads((self.folder / name / "run.json").read_bytes())["evaluations"][-1]
        return {"steps": last["step"], "seconds": last["seconds"]}


@cache
def _dialogues(path: Path) -> list[Dialogue]:
    return load_dialogues(spacy.blank("en"), path)
