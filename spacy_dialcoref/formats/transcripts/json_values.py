"""The values in a JSON or JSON Lines file, with the lines that they start on."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, tee
from typing import Any

from ...errors import InputError
from ..source import Source, quote

_DECODER = json.JSONDecoder()
_WRITTEN = re.compile(r"\S")
_BRACKET = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|([\[\]{}])')
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1, "": 0}
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)


def json_values(lines: Iterable[str], source: Source) -> Iterator[tuple[Any, int, bool]]:
    """Each value, its line and whether it is all there is.

    Only JSON Lines is streamed. For a line of it that is not JSON, the value is (error, text).
    """
    lines, ahead = tee(lines)
    written = list(islice(filter(str.strip, ahead), 3))
    del ahead
    # The first line may be broken. In a longer value, two whole ones have a comma between them.
    is_whole = len(written) > 1 and not _is_value(written[0])
    if is_whole and not (len(written) == 3 and all(map(_is_value, written[1:]))):
        yield from _parse("".join(source.whole(lines)), 1, source, alone=True)
        return
    for number, line in enumerate(lines, 1):
        try:
            yield from list(_parse(line, number, source, alone=len(written) == 1))
        except InputError as error:
            yield (error, line), number, False


def _is_value(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _parse(text: str, line: int, source: Source, *, alone: bool) -> Iterator[tuple[Any, int, bool]]:
    # JavaScript cuts emoji in two, and half of one can be neither tokenised nor saved.
    if "\\u" in text and any(_ESCAPES.findall(text)):
        source.warn("replaced half of a character with \ufffd", line, once="surrogate")
        text = _ESCAPES.sub(lambda escape: "\\ufffd" if escape[1] else escape[0], text)
    text, first_line = text.rstrip(), line
    if text.count("[") + text.count("{") > source.limits.nesting:
        depth = max(accumulate(map(_STEPS.__getitem__, _BRACKET.findall(text))))
        source.limits.check("nesting", depth, "this JSON", source.name, line)
    start = end = 0
    while end < len(text):
        previous, start = start, next(_WRITTEN.finditer(text, end)).start()
        line += text.count("\n", previous, start)
        try:
            data, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = "it ends too early" if error.pos >= len(text) else error.msg.removesuffix(" at")
            found = text[error.pos : error.pos + 20].partition("\n")[0]
            place = f"column {error.colno}" + (f", at {quote(found)}" if found else "")
            message = f"this is not valid JSON: {cause} ({place})"
            raise source.error(message, first_line + error.lineno - 1) from None
        except ValueError:
            raise source.error("this JSON has a number with thousands of digits", line) from None
        except RecursionError:
            raise source.error("this JSON is nested more deeply than Python reads", line) from None
        alone = alone and end == len(text)
        yield data, line, alone
