"""From a path or a file object to conversations."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..dialogue import Dialogue
from ..errors import DialcorefError, InputError
from ..limits import Limits
from .detection import detect_format
from .documents.html import LOOKS_LIKE_HTML, html_text
from .opening import open_lines
from .source import Source
from .table import FORMATS
from .tokens import Tokenise, plain_tokens
from .transcripts.columns import NAMES

_HEAD_CHARACTERS = 1 << 20
_HEAD_LINES = 100


def read(
    source: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    format: str | None = None,
    speakers: Collection[str] | None = None,
    names: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    limits: Limits | None = None,
    on_error: Callable[[InputError], None] | None = None,
    tokenise: Tokenise = plain_tokens,
) -> Iterator[Dialogue]:
    """Stream the conversations in a transcript or corpus: a path, "-" or an open file.

    format, encoding: by default, told from the content.
    speakers: the only names that count as labels in `Name: text` lines.
    names: the name of the person behind a speaker's label, as in {"SPEAKER_00": "Mara"}.
    columns: the column or JSON key for each of "text", "speaker", "conversation", "start", "end",
        "id" and "turns", where it does not have a usual name; "none" where there is none.
    on_error: is given the error for a bad row or item, whose conversation is then skipped. One that
        leaves the rest unreadable is still raised.
    tokenise: finds the tokens of the bracket notation and of a sheet, which store none.
    """
    if format is not None and format.lower() not in FORMATS:
        raise DialcorefError(f"unknown format {format!r}; the formats are {', '.join(FORMATS)}")
    for role, column in (columns or {}).items():
        if role not in NAMES or not column:
            raise DialcorefError(
                f"a column is chosen as ROLE=NAME, where ROLE is one of {', '.join(NAMES)}; "
                f"not as {role}={column}"
            )
    if names and not (isinstance(names, Mapping) and all(map(str.strip, names.values()))):
        raise DialcorefError("a speaker is named as LABEL=NAME, such as SPEAKER_00=Mara")
    if isinstance(speakers, str):
        raise DialcorefError("speakers must be a list of names, not one string")
    if isinstance(source, str) and "\n" in source:
        raise DialcorefError("read() takes a path or a file; for text, pass io.StringIO(text)")
    details = Source(
        _name(source),
        speakers=speakers,
        names={str(label): name for label, name in (names or {}).items()},
        columns={role: str(column) for role, column in (columns or {}).items()},
        limits=limits or Limits(),
        on_error=on_error,
        tokenise=tokenise,
    )
    return _read(source, details, format and format.lower(), encoding)


def _read(file: Any, source: Source, name: str | None, encoding: str | None) -> Iterator[Dialogue]:
    with ExitStack() as stack:
        if source.name == "<stdin>" and not hasattr(file, "read"):
            file = getattr(sys.stdin, "buffer", sys.stdin)
        elif not hasattr(file, "read"):
            file = stack.enter_context(Path(file).open("rb"))
            source.size = os.fstat(file.fileno()).st_size
        lines = _unfenced(open_lines(file, source, encoding))
        head = _head(lines)
        if name in (None, "text", "csv") and LOOKS_LIKE_HTML.match("".join(head)):
            page = "".join(source.whole(chain(head, lines)))
            source.check_bytes(page)
            lines = iter(html_text(page).splitlines(keepends=True))
            head = _head(lines)
        name = name or detect_format(head, source)
        for option in ("speakers", "columns"):
            if getattr(source, option) and option != FORMATS[name].option:
                source.warn(f"the {option} given do not apply to the format {name}")
        has_turns = False
        for dialogue in FORMATS[name].read(chain(head, lines), source):
            has_turns = has_turns or bool(dialogue.turns)
            try:
                source.check(dialogue)
            except InputError as error:
                source.skip(error)
            else:
                yield dialogue
        for label in sorted(source.names.keys() - source.named):
            source.warn(f"no speaker has the label {label!r}, which was given a name")
        if not has_turns and not source.has_skipped:
            source.warn("found no turn with any text")


def _name(source: Any) -> str:
    name = getattr(source, "name", None) if hasattr(source, "read") else os.fspath(source)
    return "<stdin>" if name == "-" else name if isinstance(name, str) else "<input>"


def _unfenced(lines: Iterator[str]) -> Iterator[str]:
    """Text copied from a chat window comes in a Markdown fence. Line numbers stay as they are."""
    first = next(lines, "")
    if re.fullmatch(r"```\w*\s*", first):
        return chain(["\n"], ("\n" if line.rstrip() == "```" else line for line in lines))
    return chain([first] if first else [], lines)


def _head(lines: Iterator[str]) -> list[str]:
    head, written, size = [], 0, 0
    for line in lines:
        head.append(line)
        written += bool(line.strip())
        size += len(line)
        if written == _HEAD_LINES or size > _HEAD_CHARACTERS:
            break
    return head
