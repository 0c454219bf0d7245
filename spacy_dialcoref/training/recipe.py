"""What a run is made from, so that it is never continued with other settings or data."""

import hashlib
import json
from pathlib import Path

from spacy.util import dict_to_dot
from thinc.api import Config

# "settings": each value by its dotted name. "files": the digest of each file or folder read.
Recipe = dict[str, dict[str, str]]

_READING_SECTIONS = ("corpora.", "initialize.", "components.")
_MOST_NAMED = 3


def recipe_of(config: Config) -> Recipe:
    values = dict_to_dot(config.interpolate())
    declared = [value for name, value in values.items() if name.startswith("paths.")]
    paths = [
        path
        for name, value in values.items()
        if name.startswith(_READING_SECTIONS)
        and (name.endswith((".path", ".source")) or value in declared)
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, str) and path and Path(path).exists()
    ]
    settings = {
        name: json.dumps(value)
        for name, value in values.items()
        if not name.startswith("training.logger.")
    }
    return {"settings": settings, "files": {path: _digest(Path(path)) for path in set(paths)}}


def difference(old: Recipe, new: Recipe) -> str | None:
    """What changed, in words."""
    before, after = old["settings"], new["settings"]
    changes = [
        f"{name} was {before.get(name, 'not set')} and is {after.get(name, 'not set')}"
        for name in _differing(before, after)
    ] or [f"{path} has changed" for path in _differing(old["files"], new["files"])]
    if len(changes) > _MOST_NAMED:
        changes[_MOST_NAMED:] = [f"and {len(changes) - _MOST_NAMED} more"]
    return "; ".join(changes) or None


def _differing(old: dict[str, str], new: dict[str, str]) -> list[str]:
    return sorted({name for name, _ in old.items() ^ new.items()})


def _digest(path: Path) -> str:
    """By content, so that a corpus that was converted again or copied is the same corpus."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("[!.]*")) if path.is_dir() else [path]:
        if file.is_file():
            digest.update(f"{file.relative_to(path).as_posix()}:{file.stat().st_size}:".encode())
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest()
