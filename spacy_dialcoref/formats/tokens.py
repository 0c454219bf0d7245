"""Tokens for the formats that place their annotations by characters."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

# From a text, and ascending offsets that no token may cross, to the tokens' offsets.
Tokenise = Callable[[str, Sequence[int]], Sequence[tuple[int, int]]]

_TOKEN = re.compile(
    r"https?://\S*[\w/]|\d+(?:[.,:]\d+)+|\w+?(?=n['’]t\b)|n['’]t\b|['’](?:s|m|d|re|ve|ll|em)\b"
    r"|[\w\u0300-\u036f]+|\.{2,}|-{2,}|\S",
    re.IGNORECASE,
)


def plain_tokens(text: str, edges: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """Close to spaCy's English tokens, which the models know, without importing spaCy."""
    parts = pairwise([0, *edges, len(text)])
    return tuple(match.span() for part in parts for match in _TOKEN.finditer(text, *part))
