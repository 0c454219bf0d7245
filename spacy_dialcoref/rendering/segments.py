"""Cut turns where mentions begin and end, however those nest or cross."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..dialogue import Dialogue, Mention, opening_order


class Segment(NamedTuple):
    """A stretch of text, and the mentions that cover it, outermost first."""

    text: str
    mentions: tuple[Mention, ...]


def segment_turns(dialogue: Dialogue, mentions: Iterable[Mention]) -> Iterator[list[Segment]]:
    """For each turn, segments that join up to its text."""
    extents: dict[int, list[tuple[int, int, Mention]]] = defaultdict(list)
    for mention in sorted(mentions, key=opening_order):
        for start, end in (*mention.earlier_parts, (mention.start, mention.end)):
            while start < end:
                place = dialogue.locate(Mention(start, end))
                extents[place.turn].append((place.start, place.end, mention))
                start = dialogue.turn_starts[place.turn + 1]
    for index, turn in enumerate(dialogue.turns):
        yield list(_segment(turn.text, extents[index]))


def _segment(text: str, extents: list[tuple[int, int, Mention]]) -> Iterator[Segment]:
    opening = defaultdict(list)
    for start, end, mention in extents:
        opening[start].append((end, mention))
    edges = sorted({0, len(text), *opening, *(end for _, end, _ in extents)})
    covering: list[tuple[int, Mention]] = []
    for start, end in pairwise(edges):
        covering = [item for item in covering if item[0] > start] + opening[start]
        yield Segment(text[start:end], tuple(mention for _, mention in covering))
