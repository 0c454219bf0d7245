"""The two ways in which the MISC column holds characters that are part of its own syntax."""

import re

_SPACES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_UNESCAPED = {escape: character for character, escape in _SPACES.items()}


def escape_spaces(text: str) -> str:
    """The value of `SpacesAfter` or `SpacesBefore`."""
    return re.sub(r"[\s|\\]", lambda match: _SPACES.get(match[0], rf"\u{ord(match[0]):04X}"), text)


def unescape_spaces(value: str) -> str:
    return re.sub(
        r"\\u([0-9A-Fa-f]{4})|\\.",
        lambda match: chr(int(match[1], 16)) if match[1] else _UNESCAPED.get(match[0], match[0]),
        value,
    )


def escape_field(text: str) -> str:
    """Percent-encode a field of a mention, leaving letters of every script readable."""
    return re.sub(
        r"[-\s%|=(),:<\[\]]",
        lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()),
        text,
    )
