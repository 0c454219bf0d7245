"""From an open file to its lines, whatever it is wrapped in and however it is encoded."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from bs4 import UnicodeDammit

from ..errors import DialcorefError
from .documents.word import ZIP_SIGNATURE, word_text
from .parquet import PARQUET_SIGNATURE, parquet_lines
from .source import Source

_CHUNK = 1 << 16
# The encoding is told from this much, which is the whole of all but archives.
_HEAD = 1 << 20
# Latin-1 takes any bytes, so the library never goes on to guess, and `Source` names the bad line.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
_SIGNATURES = {
    b"%PDF-": "a PDF file: save it as text",
    b"{\\rtf": "an RTF file: save it as plain text",
    b"\x1f\x8b": "a gzip file: decompress it, or pipe it to standard input",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file: save it as text or CSV",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


class _Stream(io.RawIOBase):
    """Chunks as a file, since a pipe cannot go back over the bytes that told its encoding."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(data), len(buffer))
        buffer[:size], self._rest = data[:size], data[size:]
        return size


def open_lines(file: IO[Any], source: Source, encoding: str | None) -> Iterator[str]:
    """Lines that each end in one line feed. Bytes that are no text are noted in `source`."""
    try:
        head = _head(file)
        chunks = chain([head], iter(lambda: file.read(_CHUNK), head[:0]))
        if isinstance(head, str):
            encoded = (chunk.encode(errors="surrogatepass") for chunk in chunks)
            yield from _lines(encoded, source, "utf-8")
        elif head.startswith(PARQUET_SIGNATURE):
            yield from parquet_lines(file, source)
        elif head.startswith(ZIP_SIGNATURE):
            yield from _lines(iter([word_text(chunks, source).encode()]), source, "utf-8")
        elif kinds := [kind for start, kind in _SIGNATURES.items() if head.startswith(start)]:
            raise source.error(f"this is {kinds[0]}")
        else:
            if not encoding:
                encoding = UnicodeDammit(_sample(head), user_encodings=_ENCODINGS).original_encoding
                source.is_windows_1252 = encoding in _ENCODINGS[1:]
            yield from _lines(chunks, source, encoding)
    except UnicodeError as error:
        advice = "name the encoding with --encoding, or open the file in binary mode"
        raise source.error(f"this is not valid text ({error}); {advice}") from None


def _sample(head: bytes) -> bytes:
    """One line speaks for the file, so that a bad byte further on costs only its conversation."""
    lines = [head] if b"\0" in head else head.splitlines()
    return next((line for line in lines if not line.isascii()), head)


def _head(file: IO[Any]) -> Any:
    """The start of a file, not cut inside a character."""
    parts = [file.read(_HEAD)]
    while not parts[-1][-1:].isascii() and len(parts) < _CHUNK:
        parts.append(file.read(4))
    return parts[0][:0].join(parts)


def _lines(chunks: Iterator[bytes], source: Source, encoding: str | None) -> Iterator[str]:
    try:
        text = io.TextIOWrapper(io.BufferedReader(_Stream(chunks)), encoding, "surrogateescape")
    except LookupError:
        raise DialcorefError(f"unknown encoding {encoding!r}") from None
    longest, size, controls = source.limits.file_bytes, 0, 0
    for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
        if len(line) > longest:
            source.limits.check("file_bytes", len(line), "this line", source.name, number)
        if not line.isascii() or "\0" in line:
            # Files that were joined have a byte-order mark at the start of each.
            line = line.lstrip("\ufeff")
            source.note_damage(line, number)
        if size < 1000:
            size, controls = size + len(line), controls + len(_CONTROL.findall(line))
            if controls > max(size / 20, 4):
                raise source.error(
                    "this is a binary file, a damaged one, or in an encoding that must be named "
                    "with --encoding",
                    number,
                )
        # \x1a is how old Windows programs end a file.
        yield line if line[-1:] == "\n" else line.rstrip("\x1a") + "\n"
