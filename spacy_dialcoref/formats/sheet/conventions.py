"""What a sheet's writer and reader must agree on: finding a phrase, and sealing a guess."""

import re
from zlib import crc32

from ...dialogue import Location

VERSION = 1
TITLE = "# dialcoref sheet"
CHECKED = "checked"

# Editors and language models put one of each group for another.
_ALIKE = ("'’‘", '"“”', "-–—−")
_PLAIN = str.maketrans({c: group[0] for group in _ALIKE for c in group} | {"…": "..."})
_CLASSES = {c: f"[{group}]" for group in _ALIKE for c in group}


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def seal(answer: str) -> str:
    """Stands beside the model's answer, and no longer fits once someone has changed that."""
    letters = "".join(plain(answer).replace("\\", "").casefold().split())
    return f"{crc32(letters.encode(errors='surrogatepass')) & 0xFFFFF:05x}"


def occurrences(parts: list[str], text: str, line: Location, pronoun: Location) -> list[Location]:
    """Where a line of a turn's text has these parts of a phrase, starting before the pronoun."""
    body = ".*?".join(
        r"\s*".join("".join(_CLASSES.get(c) or re.escape(c) for c in word) for word in part.split())
        for part in parts
    )
    pattern = re.compile(rf"(?<![^\W_])(?=({body})(?![^\W_]))", re.IGNORECASE)
    found = (Location(line.turn, *m.span(1)) for m in pattern.finditer(text, line.start, line.end))
    return [place for place in found if place[:2] < pronoun[:2] and place.start < place.end]
