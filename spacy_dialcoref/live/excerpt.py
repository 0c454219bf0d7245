"""The few hundred words that stand for a long conversation while one turn is resolved."""

from collections.abc import Iterable
from itertools import accumulate

import numpy

from ..dialogue import Candidate, Mention
from ..english.naming import name_parts
from ..pipeline.batch import Settled
from .history import Transcript
from .ledger import Ledger
from .memory import Memory

# A pronoun keeps a name from beyond the recent words if it has this chance of meaning it.
_LEAST_CHANCE = 0.05


class Excerpt:
    """In a row: the older names that its pronouns may mean, old look-alikes, the recent words,
    and the open turns. It numbers its words from 0.

    ranges: those of the conversation's words. first: where the open turns start.
    vectors: the narrowed ones of the words before that. settled: the markables among them.
    """

    def __init__(
        self,
        transcript: Transcript,
        ledger: Ledger,
        memory: Memory,
        start: int,
        speakers: Iterable[str],
    ) -> None:
        end, markables = transcript.starts[-1], ledger.settled.markables
        turns = list(transcript.excerpt(start, end))
        said = [turn.text[a:b].lower() for turn in turns for a, b in turn.tokens or ()]
        called = [part for speaker in speakers for part in sorted(name_parts(speaker))]
        recalled = memory.recall([*called, *reversed(said)])
        known = [markables[old[:2]] for old in (*recalled, *memory.recent)]
        far = [(old.start, old.end) for old in recalled]
        names = {
            candidate[:2]
            for mention, _ in known
            for candidate in mention.candidates
            if candidate.start < memory.start and candidate.score >= _LEAST_CHANCE
        }
        names_only = sorted(names.difference(far))
        self.ranges = [*names_only, *far, (memory.start, end)]
        self._words = [word for pair in self.ranges for word in range(*pair)]
        *offsets, recent = accumulate((b - a for a, b in self.ranges[:-1]), initial=0)
        older, shift = dict(zip(self.ranges, offsets, strict=False)), recent - memory.start
        self.first = start + shift
        # No head reads the words of a name that is not also recalled.
        blank = sum(b - a for a, b in names_only), memory.vectors.shape[1]
        parts = [numpy.zeros(blank, "int8"), *(old.vectors for old in recalled)]
        self.vectors = numpy.concatenate([*parts, memory.vectors[: start - memory.start]])

        def moved(start: int, end: int, score: float | None = None) -> Mention:
            first = start + shift if start >= memory.start else older[start, end]
            return Mention(first, first + end - start, None, score)

        self.settled = []
        for mention, id_ in known:
            meanings = [
                (entity, moved(a, b), chance)
                for a, b, chance in mention.candidates
                if (a >= memory.start or (a, b) in older)
                and (a, b) in markables
                and (entity := markables[a, b].entity)
            ]
            who = ledger.settled.entities[id_].participant if id_ else None
            own = moved(mention.start, mention.end, mention.score)
            self.settled.append(Settled(own, id_, who, meanings))

    def place(self, mention: Mention) -> Mention:
        """The same mention, in the conversation's word numbers."""
        words = self._words
        moved = [Candidate(words[a], words[b - 1] + 1, p) for a, b, p in mention.candidates]
        start, end = words[mention.start], words[mention.end - 1] + 1
        return Mention(start, end, None, mention.score, (), (), tuple(moved))
