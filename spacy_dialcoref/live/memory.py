"""The settled words that the heads can still see: the last few hundred, and old look-alikes."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy

# As many mentions as the rankers reach back, or about that many words of plain talk.
_RECENT_MENTIONS, FEWEST_WORDS, _MOST_WORDS = 128, 400, 700
_SAME_HEAD, _MOST_RECALLED = 4, 48
# For all the vectors, so that a saved state with its text stays under 2 MB.
_MOST_BYTES = 1_600_000
# Old mentions are encoded again this many words at a time.
_BLOCK = 200


def narrow(vectors: numpy.ndarray) -> numpy.ndarray:
    """(words, width) floats as (words, width + 4) bytes, whose last four are the row's scale.

    An encoder has a few values far larger than the rest, so the steps are those of a square root.
    """
    scales = abs(vectors).max(1, keepdims=True, initial=1e-9).astype("<f4")
    codes = numpy.rint(127 * numpy.sign(vectors) * numpy.sqrt(abs(vectors) / scales))
    return numpy.hstack([codes.astype("int8"), scales.view("int8")])


def widen(rows: numpy.ndarray) -> numpy.ndarray:
    roots = rows[:, :-4].astype("float32") / 127
    return roots * abs(roots) * rows[:, -4:].copy().view("<f4")


class Remembered(NamedTuple):
    start: int
    end: int
    vectors: numpy.ndarray


class Memory:
    """start: the first of the recent words. vectors: narrowed ones, from there on.

    recent: the start, end and head of each settled markable among them. One that does not refer
        has "" for a head.
    """

    def __init__(self) -> None:
        self.start = self.far_words = 0
        self.vectors: Any = numpy.zeros((0, 4), "int8")
        self.recent: deque[tuple[int, int, str]] = deque()
        self.by_head: dict[str, list[Remembered]] = {}

    def advance(self, settled_end: int, *, most_open: int) -> None:
        """Let go of the words that are no longer recent, keeping the last mentions of each head."""
        start = settled_end - _MOST_WORDS
        if len(self.recent) > _RECENT_MENTIONS:
            start = max(start, self.recent[-_RECENT_MENTIONS][0])
        start = max(self.start, min(start, settled_end - FEWEST_WORDS))
        while self.recent and self.recent[0][0] < start:
            first, end, head = self.recent.popleft()
            if head:
                own = self.by_head.setdefault(head, [])
                vectors = self.vectors[first - self.start : end - self.start].copy()
                own.append(Remembered(first, end, vectors))
                self.far_words += len(vectors)
                if len(own) > _SAME_HEAD:
                    self.far_words -= len(own.pop(0).vectors)
        self.vectors, self.start = self.vectors[start - self.start :], start
        room = max(_MOST_BYTES // self.vectors.shape[1] - _MOST_WORDS - most_open, 0)
        if self.far_words > room:
            # With some to spare, since this goes through them all.
            self._forget(room * 19 // 20)

    def _forget(self, room: int) -> None:
        """Down to that many words: the oldest first, and a head's latest mention last."""
        by_head = self.by_head
        queue = [(old is own[-1], old.start, head) for head, own in by_head.items() for old in own]
        for *_, head in sorted(queue):
            if self.far_words <= room:
                return
            self.far_words -= len(by_head[head].pop(0).vectors)
            if not by_head[head]:
                del by_head[head]

    def recall(self, words: Iterable[str]) -> list[Remembered]:
        """Old mentions whose head is one of these words, in order. The first words come first."""
        kinds = [self.by_head[word] for word in dict.fromkeys(words) if word in self.by_head]
        # Each word's latest mention before any word's second, should there be too many.
        found = [own[-n] for n in range(1, _SAME_HEAD + 1) for own in kinds if len(own) >= n]
        return sorted(found[:_MOST_RECALLED], key=lambda old: (old.start, -old.end))

    def renew(self, encode: Callable[[int, int], numpy.ndarray], end: int) -> None:
        """Make every vector again. encode: gives those of a range of words. end: of all words."""
        self.vectors = encode(self.start, end)
        places = [
            (old[:2], head, n) for head, own in self.by_head.items() for n, old in enumerate(own)
        ]
        first, block = 0, self.vectors[:0]
        for (start, stop), head, n in sorted(places):
            if stop > first + len(block):
                first, block = start, encode(start, min(max(stop, start + _BLOCK), end))
            self.by_head[head][n] = Remembered(
                start, stop, block[start - first : stop - first].copy()
            )
