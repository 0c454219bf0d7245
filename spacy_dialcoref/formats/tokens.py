"""Tokens for the formats that place their annotations by characters."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from ..dialogue import Dialogue, Location, Sentence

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


def spaced_tokens(words: Iterable[str]) -> tuple[tuple[int, int], ...]:
    """The offsets of words that are joined by single spaces."""
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return tuple((start, following - 1) for start, following in pairwise(starts))


def tokenised(
    dialogue: Dialogue, tokenise: Tokenise, spans: Iterable[Location], sentences: Iterable[Location]
) -> Dialogue:
    """The bare dialogue with these sentences, and with no token across the edge of a span."""
    edges: list[set[int]] = [set() for _ in dialogue.turns]
    for span in spans:
        edges[span.turn] |= {span.start, span.end}
    starts = {(sentence.turn, sentence.start) for sentence in sentences}
    turns = []
    for number, turn in enumerate(dialogue.turns):
        tokens = tuple(tokenise(turn.text, sorted(edges[number])))
        found = (Sentence(i) for i, (start, _) in enumerate(tokens) if (number, start) in starts)
        turns.append(replace(turn, tokens=tokens, sentences=tuple(found)))
    return Dialogue(dialogue.id, tuple(turns))
