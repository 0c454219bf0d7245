"""From a command's files and options to its conversations."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from ..bulk.paths import find_files
from ..dialogue import Dialogue
from ..errors import InputError
from ..formats import read
from ..formats.ids import Ids
from ..formats.opening import open_lines
from ..formats.sheet import opens_sheet, read_sheet
from ..formats.source import Source
from ..formats.tokens import Tokenise
from .output import is_standard, output_stats

Skip = Callable[[InputError], None]


def spacy_tokens(text: str, edges: Sequence[int]) -> Sequence[tuple[int, int]]:
    """Imports spaCy only once a file needs it."""
    from ..annotations.tokenizer import tokenise

    return tokenise(text, edges)


def read_inputs(paths: Iterable[Path], tokenise: Tokenise = spacy_tokens) -> Iterator[Dialogue]:
    """The conversations of every file as they are, ids included. A bad one is an error."""
    files = find_files(paths, output_stats(None))
    return (dialogue for _, dialogue in _read_files(files, tokenise))


def read_named(
    paths: Sequence[Path],
    format: str | None,
    speakers: list[str] | None,
    columns: list[str] | None,
    encoding: str | None,
    output: Path | None,
    on_error: Skip,
    *,
    names: list[str] | None = None,
    tokenise: Tokenise = spacy_tokens,
) -> Iterator[tuple[str, Dialogue]]:
    """What goes into one output: each conversation, with its file's name and an id of its own."""
    labels = [
        label.strip()
        for value in speakers or ()
        for label in value.split(";" if ";" in value else ",")
        if label.strip()
    ]
    files = find_files(paths, output_stats(output))
    is_among_inputs = output is not None and _is_found(output, paths)
    found = _read_files(
        files, tokenise, format, labels, _pairs(columns), encoding, _pairs(names), on_error
    )
    with closing(Ids()) as ids:
        for name, dialogue in found:
            if is_among_inputs and output and not _is_earlier_output(output, dialogue):
                raise InputError("this file is an input as well as the output", output)
            is_among_inputs = False
            yield name, ids.distinct(dialogue)


def _read_files(
    files: Iterator[Path],
    tokenise: Tokenise,
    format: str | None = None,
    speakers: list[str] | None = None,
    columns: dict[str, str] | None = None,
    encoding: str | None = None,
    names: dict[str, str] | None = None,
    on_error: Skip | None = None,
) -> Iterator[tuple[str, Dialogue]]:
    """A lone file that cannot be read is never skipped."""
    first = list(islice(files, 2))
    for file in chain(first, files):
        dialogues: Iterable[Dialogue]
        try:
            if format == "spacy" or (format is None and file.suffix == ".spacy"):
                from ..annotations.docbin import read_docbin

                dialogues = map(Source(str(file), names=names or {}).with_names, read_docbin(file))
            else:
                dialogues = read(
                    file,
                    format=format,
                    speakers=speakers or None,
                    names=names,
                    columns=columns,
                    encoding=encoding,
                    on_error=on_error,
                    tokenise=tokenise,
                )
            for dialogue in dialogues:
                yield "<stdin>" if str(file) == "-" else str(file), dialogue
        except (InputError, OSError) as error:
            if on_error is None or len(first) == 1:
                raise
            on_error(
                error
                if isinstance(error, InputError)
                else InputError(error.strerror or str(error), file)
            )


def holds_corrections(path: Path) -> bool:
    """Whether this is a sheet that someone has worked on, which could not be made again."""
    with path.open("rb") as file:
        try:
            lines = open_lines(file, Source(str(path)), None)
            head = list(islice(lines, 20))
        except InputError:
            return False
        try:
            return opens_sheet(head) and any(one.answers for one in read_sheet(chain(head, lines)))
        except InputError:
            return True


def _pairs(values: list[str] | None) -> dict[str, str]:
    pairs = (value.partition("=") for value in values or ())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _is_found(output: Path, paths: Sequence[Path]) -> bool:
    """Whether a folder or a pattern would give the output as a file to read."""
    if is_standard(output) or not output.is_file() or not output.stat().st_size:
        return False
    with warnings.catch_warnings(action="ignore"):
        return any(file.exists() and file.samefile(output) for file in find_files(paths))


def _is_earlier_output(output: Path, first: Dialogue) -> bool:
    """Whether this is our own JSON for the same inputs, which a second run may replace."""
    with output.open("rb") as file:
        line = file.readline()
    try:
        data = json.loads(line)
        is_ours = "version" in data or "edits" in data["turns"][0]
        return is_ours and data["id"] == first.id and len(data["turns"]) == len(first.turns)
    except (LookupError, RecursionError, TypeError, ValueError):
        return False
