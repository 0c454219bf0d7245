"""From a command's files and options to its conversations."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ..bulk.paths import find_files
from ..dialogue import Dialogue
from ..errors import InputError
from ..formats import read
from ..formats.ids import Ids
from ..formats.opening import open_lines
from ..formats.sheet import opens_sheet, read_sheet
from ..formats.source import Skip, Source
from ..formats.tokens import Tokenise
from .output import is_standard, output_stats


def spacy_tokens(text: str, edges: Sequence[int]) -> Sequence[tuple[int, int]]:
    """Imports spaCy only once a file needs it."""
    from ..annotations.tokenizer import tokenise

    return tokenise(text, edges)


@dataclass(frozen=True)
class Inputs:
    """Files, folders or patterns, and the options for reading them as the user typed those."""

    paths: Sequence[Path]
    format: str | None = None
    speakers: list[str] | None = None
    names: list[str] | None = None
    columns: list[str] | None = None
    encoding: str | None = None
    tokenise: Tokenise = spacy_tokens

    def dialogues(self) -> list[Dialogue]:
        """The conversations of every file as they are, ids included. A bad one is an error."""
        return [dialogue for _, dialogue in self._read_files(None, None)]

    def named(self, output: Path | None, on_error: Skip) -> Iterator[tuple[str, Dialogue]]:
        """What goes into one output: each conversation, with its file's name and a distinct id."""
        is_among_inputs = output is not None and _is_found(output, self.paths)
        with closing(Ids()) as ids:
            for name, dialogue in self._read_files(output, on_error):
                if is_among_inputs and output and not _is_earlier_output(output, dialogue):
                    raise InputError("this file is an input as well as the output", output)
                is_among_inputs = False
                yield name, ids.distinct(dialogue)

    def _read_files(self, output: Path | None, skip: Skip | None) -> Iterator[tuple[str, Dialogue]]:
        """A lone file that cannot be read is never skipped."""
        files = find_files(self.paths, output_stats(output))
        first = list(islice(files, 2))
        for file in chain(first, files):
            try:
                for dialogue in self._read_file(file, skip):
                    yield "<stdin>" if str(file) == "-" else str(file), dialogue
            except (InputError, OSError) as error:
                if skip is None or len(first) == 1:
                    raise
                if isinstance(error, OSError):
                    error = InputError(error.strerror or str(error), file)
                skip(error)

    def _read_file(self, file: Path, skip: Skip | None) -> Iterator[Dialogue]:
        if self.format == "spacy" or (self.format is None and file.suffix == ".spacy"):
            from ..annotations.docbin import read_docbin

            return map(Source(str(file), names=_pairs(self.names)).with_names, read_docbin(file))
        lists = (value.split(";" if ";" in value else ",") for value in self.speakers or ())
        return read(
            file,
            format=self.format,
            speakers=[label.strip() for label in chain(*lists) if label.strip()] or None,
            names=_pairs(self.names),
            columns=_pairs(self.columns),
            encoding=self.encoding,
            on_error=skip,
            tokenise=self.tokenise,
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
