"""One turn as the head reads it: its slots, their candidate topics, and the features of each."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy

from ..dialogue import Mention
from .context import PRO_FORMS, Context, Values
from .talk import Talk, per_talk
from .topic_features import FIT_FEATURES, PHRASE_FEATURES, TOPIC_FEATURES, Candidate, Gap
from .topics import Topic, find_topics
from .turn_features import SLOT_FEATURES, TURN_FEATURES, WORD_FEATURES

# Saved weights depend on what each name computes, and on the order within each table.
FEATURES = (
    *TURN_FEATURES,
    *SLOT_FEATURES,
    *WORD_FEATURES,
    *PHRASE_FEATURES,
    *TOPIC_FEATURES,
    *FIT_FEATURES,
)


class Question(Context):
    """A *slot* is something that a topic may fill: a pro-form, or None for what is left unsaid."""

    def __init__(self, talk: Talk, turn: int, features: frozenset[str]) -> None:
        super().__init__(talk, turn)
        self.features = features
        pro_forms = (at for at in self.span if talk.words[at] in PRO_FORMS and not talk.stems[at])
        self.slots: list[int | None] = [*pro_forms, None]

    @cached_property
    def topics(self) -> list[Topic]:
        return find_topics(self.talk, self.turn)

    @cached_property
    def word_features(self) -> Any:
        """(words, features)"""
        return _table(WORD_FEATURES, self.features, [(self, at) for at in self.span])

    @cached_property
    def slot_features(self) -> Any:
        """(slots, features), which begin with the turn's."""
        turn = _table(TURN_FEATURES, self.features, [(self,)]).repeat(len(self.slots), 0)
        own = _table(SLOT_FEATURES, self.features, [(self, at) for at in self.slots])
        return numpy.hstack([turn, own])

    @cached_property
    def candidate_features(self) -> Any:
        """(slots, topics, features)"""
        candidates = [Candidate(self, topic) for topic in self.topics]
        phrases = [_phrase(self.talk, (one.source, self.features)) for one in candidates]
        topics = _table(TOPIC_FEATURES, self.features, [(self, one) for one in candidates])
        gaps = [Gap(self, at) for at in self.slots]
        fits = _table(FIT_FEATURES, self.features, [(g, one) for g in gaps for one in candidates])
        shared = numpy.tile(numpy.hstack([numpy.vstack(phrases), topics]), (len(gaps), 1))
        return numpy.hstack([shared, fits]).reshape(len(gaps), len(candidates), -1)


@per_talk
def _phrase(talk: Talk, wanted: tuple[Mention, frozenset[str]]) -> Any:
    return _table(PHRASE_FEATURES, wanted[1], [(talk, wanted[0])])


def _table(
    table: Mapping[str, Callable[..., Values]], names: frozenset[str], rows: Sequence[tuple]
) -> Any:
    chosen = [compute for name, compute in table.items() if name in names]
    values: list[float] = []
    for row in rows:
        for compute in chosen:
            values += compute(*row)
    return numpy.fromiter(values, "float32", len(values)).reshape(len(rows), -1)
