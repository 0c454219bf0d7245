"""The files that a list of names, folders and patterns stands for."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..errors import InputError, warn

SUFFIXES = frozenset(
    ".vtt .srt .txt .md .log .docx .csv .tsv .json .jsonl .ndjson .parquet .spacy "
    ".conllua .conllu .conll .v4_gold_conll .v4_auto_conll .gold_conll".split()
)


def find_files(paths: Iterable[Path], outputs: Sequence[os.stat_result] = ()) -> Iterator[Path]:
    """Folders and patterns give their files in the order of their names, without `outputs`."""
    groups: list[Iterable[Path]] = []
    # A mistyped last name should not wait for hours of work on the others.
    for path in paths:
        if str(path) == "-" or (path.exists() and not path.is_dir()):
            if str(path) != "-" and path.is_file() and _is_among(path, outputs):
                raise InputError("this file is also the output, and would be lost", path)
            groups.append([path])
            continue
        if path.is_dir():
            found, cause = _transcripts(path, outputs), "this folder has no file of a known kind"
        elif any(character in str(path) for character in "*?["):
            found, cause = _matches(str(path), outputs), "no file matches this pattern"
        else:
            found, cause = iter(()), "No such file or directory"
        if (first := next(found, None)) is None:
            raise InputError(cause, path)
        groups.append(chain([first], found))
    return chain.from_iterable(groups)


def _matches(pattern: str, outputs: Sequence[os.stat_result]) -> Iterator[Path]:
    # `**` matches both a folder and what it holds.
    takes_folders = not pattern.endswith(("**", f"**{os.sep}*"))
    for name in sorted(glob.iglob(pattern, recursive=True)):  # noqa: PTH207
        if not (path := Path(name)).is_dir():
            if not _is_among(path, outputs):
                yield path
        elif takes_folders:
            yield from _transcripts(path, outputs)


def _transcripts(folder: Path, outputs: Sequence[os.stat_result]) -> Iterator[Path]:
    others, example = 0, None
    for path in _walk(folder):
        if _is_among(path, outputs):
            continue
        # A broken link or a locked folder is given too, so that reading it says what is wrong.
        is_file = path.is_file() or not path.exists()
        if (is_file and path.suffix.lower() in SUFFIXES) or _is_real_folder(path):
            yield path
        else:
            others, example = others + 1, example or path
    if others:
        warn(
            f"{folder}: left out {others} file(s) of other kinds, such as {example}; "
            "name them, or give a pattern, to have them read"
        )


def _walk(folder: Path) -> Iterator[Path]:
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError:
        yield folder
        return
    for name in names:
        # Word keeps "~$name.docx" beside an open document.
        if not name.startswith((".", "~$")):
            yield from _walk(folder / name) if _is_real_folder(folder / name) else [folder / name]


def _is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _is_among(file: Path, others: Sequence[os.stat_result]) -> bool:
    return any(file.exists() and os.path.samestat(file.stat(), other) for other in others)
