"""Bytes to lines, in whichever encoding the file was saved."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..errors import DialcorefError
from .source import Source

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_SIGNATURES = {
    b"%PDF-": "a PDF file: save it as text",
    b"{\\rtf": "an RTF file: save it as plain text",
    b"\x1f\x8b": "a gzip file: decompress it, or pipe it to standard input",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file: save it as text or CSV",
    b"PAR1\x15": "a Parquet file: save it as JSON Lines or CSV",
}
_ZERO = "found a zero byte: this is a binary file, or a damaged one"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SURELY_UTF8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}")
# What Mac Roman's quotes and vowels, and Cyrillic or Asian words, become in Windows-1252.
_UNLIKELY_IN_WESTERN_TEXT = re.compile(r"[a-z][ŸŽŠÕÓ]|[^\x00-\x7f]{4}")


def decode(chunks: Iterator[bytes], source: Source, encoding: str | None = None) -> Iterator[str]:
    """Decode as the bytes come: UTF-8, UTF-16 or UTF-32, or else Windows-1252."""
    head = next(chunks, b"")
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise source.error(f"this is {kind}")
    encoding = encoding or _evident_encoding(head)
    decoder = _decoder(encoding or "utf-8")
    may_be_western, is_western, line = encoding is None, False, 1
    for chunk in chain([head], chunks, [b""]):
        if not encoding and b"\0" in chunk:
            raise source.error(_ZERO, line + chunk[: chunk.index(0)].count(b"\n"))
        try:
            try:
                text = decoder.decode(chunk, final=not chunk)
            except UnicodeDecodeError as error:
                data = error.object
                cut_short = not chunk and len(data) > 1
                if not may_be_western or cut_short or _SURELY_UTF8.search(data):
                    raise
                decoder, is_western = _decoder("cp1252"), True
                text = decoder.decode(data)
        except UnicodeError as error:
            if is_western and _is_binary(head.decode("latin-1")):
                raise source.error("this is a binary file, not a transcript") from None
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].count(b"\n")
            raise source.error(
                f"this is not valid {encoding or 'UTF-8 or Windows-1252'}: the file is damaged, "
                "mixes encodings, or has one that must be named with --encoding",
                line,
            ) from None
        if "\0" in text:
            raise source.error(_ZERO, line + text[: text.index("\0")].count("\n"))
        if chunk is head and _is_binary(text):
            raise source.error("this is a binary file, not a transcript")
        if is_western and _UNLIKELY_IN_WESTERN_TEXT.search(text):
            advice = "read as Windows-1252, which looks wrong; name the encoding with --encoding"
            source.warn(advice, once="encoding")
        may_be_western = may_be_western and text.isascii()
        line += text.count("\n")
        yield text


def split_lines(texts: Iterable[str], source: Source) -> Iterator[str]:
    """Lines that each end in one line feed, whatever they ended in, with no byte-order mark."""
    pending: list[str] = []
    size, number, held = 0, 1, ""
    for text in texts:
        # A carriage return at the end may be half of a line ending.
        text = held + text
        held = "\r" * min(2, len(text) - len(text.rstrip("\r")))
        text = text[: len(text) - len(held)]
        if "\r" in text:
            text = re.sub(r"\r\r?\n|\r", "\n", text)
        *complete, rest = text.split("\n")
        for line in complete:
            source.limits.check("file_bytes", size + len(line), "this line", source.name, number)
            yield "".join([*pending, line, "\n"]).lstrip("\ufeff")
            pending, size, number = [], 0, number + 1
        pending.append(rest)
        size += len(rest)
        source.limits.check("file_bytes", size, "this line", source.name, number)
    # \x1a is how old Windows programs end a file.
    if last := "".join(pending).lstrip("\ufeff").rstrip("\x1a"):
        yield last + "\n"


def _evident_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # Latin letters in UTF-16 have a zero in every other byte.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs that are not for text, such as "zip".
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise DialcorefError(f"unknown encoding {encoding!r}") from None


def _is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text)) > len(text) / 20
