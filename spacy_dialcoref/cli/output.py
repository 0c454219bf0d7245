"""Results go to standard output or a file; messages and progress go to standard error."""

import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from typer import Exit

from ..dialogue import Dialogue
from ..errors import DialcorefError, DialcorefWarning, InputError
from ..files import replacing

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_SKIPPED_STATUS = 3


class Tally:
    """Counts what a command has done and what it has skipped, which decide its exit status."""

    def __init__(self) -> None:
        self._done = self._skipped = self._turns = 0

    def skip(self, error: InputError) -> None:
        self._skipped += 1
        report("error", str(error))

    def counting(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        for dialogue in dialogues:
            self._done += 1
            self._turns += len(dialogue.turns)
            yield dialogue
        # Raised from within the writer, so that the old output stays.
        if not self._turns:
            raise Exit(1) if self._skipped else DialcorefError("found no turn in the input")

    def finish(self, verb: str) -> None:
        if self._skipped:
            done = f"{verb} {self._done:,} conversation(s)"
            report("note", f"{done}, and skipped {self._skipped:,} bad input(s)")
            raise Exit(_SKIPPED_STATUS)


def write_output(chunks: Iterable[str], output: Path | None) -> None:
    """Write text as UTF-8, as it comes. A file is replaced only once all of it is written."""
    if output is None or is_standard(output):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        for chunk in chunks:
            sys.stdout.write(chunk)
            sys.stdout.flush()
    else:
        with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(chunks)


def is_standard(output: Path | None) -> bool:
    return output is None or str(output) == "-"


def output_stats(output: Path | None) -> list[os.stat_result]:
    """The files that this command writes to, which a folder of inputs may hold."""
    stats = [output.stat()] if output and not is_standard(output) and output.exists() else []
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stats.append(os.fstat(stream.fileno()))
    return stats


def wants_colour(output: Path | None) -> bool:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return is_standard(output) and sys.stdout.isatty() and not plain


def report(kind: str, message: str) -> None:
    # Messages quote the input, which must not get to drive the terminal.
    safe = _CONTROL.sub(lambda match: repr(match.group())[1:-1], message)
    # A progress bar may be on this line.
    erase = "\r\x1b[K" if sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb" else ""
    print(f"{erase}{kind}: {safe}", file=sys.stderr)


def show_warnings() -> None:
    """Print each of our warnings as one line, and leave other libraries' as they are."""
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
        if issubclass(category, DialcorefWarning):
            report("warning", str(message))
        else:
            show_other(message, category, *rest, **named)

    warnings.showwarning = show
    # Python's default remembers every warning shown, and so grows with the input.
    warnings.filterwarnings("always", category=DialcorefWarning, append=True)
