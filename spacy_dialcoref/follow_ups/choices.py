"""Reading the head's probabilities as decisions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy
from torch import Tensor

from ..english import lexicon
from ..english.words import THIRD_PLURAL
from . import morphology
from .chooser import FORMS, PREPOSITIONS, FollowUpHead
from .ordinals import picked_stems
from .question import Question
from .talk import Talk
from .topics import Topic, overlap, remembered_turns

# The head learned from questions. A longer turn is left to the pipeline's links.
_LONGEST_QUESTION = 80
_WHEN, _YEAR = {"in", "of"}, re.compile(r"(1\d|20)\d\d")
_REREAD = 10
_KEPT = 0.4
_CHANGE_OF_SUBJECT = 0.75


class Choice(NamedTuple):
    """The head's best topic for one slot.

    slot: the position of a pro-form, or None for what was left unsaid.
    need: the chance that the slot leans on an earlier turn at all.
    score: the expected overlap, as an F of content words, with the phrase that is meant.
    word, form: after which word the topic goes, and how, as one of `FORMS`.
    preposition: the best of those forms, for where the grammar needs one.
    """

    slot: int | None
    topic: Topic
    need: float
    score: float
    word: int
    form: str
    preposition: str


def dependence(head: FollowUpHead, talk: Talk, turn: int) -> float | None:
    """The chance that a turn needs its history, if the head can tell."""
    can_tell = head.classifiers and talk.span(turn).start and _is_readable(talk, turn)
    return head.dependence(talk, turn) if can_tell else None


def _is_readable(talk: Talk, turn: int) -> bool:
    return 0 < len(talk.span(turn)) <= _LONGEST_QUESTION


def choose(head: FollowUpHead, talk: Talk, turn: int, need: float | None) -> list[Choice]:
    """The speaker's earlier questions are read first, to learn which subject they kept to.

    need: the turn's `dependence`, which is a second opinion on whether anything was left unsaid.
    """
    turns, vectors = talk.dialogue.turns, head.reduce(talk.vectors)
    own = [t for t in remembered_turns(talk, turn) if turns[t].speaker == turns[turn].speaker]
    for earlier in own[-_REREAD:]:
        sure = (c.topic.key for c in _choices(head, talk, vectors, earlier) if c.score >= _KEPT)
        taken = picked_stems(talk, earlier) or frozenset[str]().union(*sure)
        talk.filled[earlier] = taken - talk.key(talk.span(earlier))
    found = list(_choices(head, talk, vectors, turn))
    if found and need is not None:
        # The score holds the slot's own need, which gives way to the geometric mean of the two.
        unsaid = found.pop()
        score = unsaid.score * (need / max(unsaid.need, 1e-3)) ** 0.5
        found.append(unsaid._replace(score=round(score, 4)))
    return found


def _choices(head: FollowUpHead, talk: Talk, vectors: Tensor, turn: int) -> Iterator[Choice]:
    if not _is_readable(talk, turn):
        return
    question = Question(talk, turn, head.features)
    if not question.topics:
        return
    slots = head.slots(question, vectors)
    asked = talk.key(question.span)
    for at, slot, chances in zip(question.slots, slots, head.choose(slots), strict=True):
        # Nested phrases split the probability that is due to the words that they share.
        allowed = chances[1:] * [_may_fill(talk, at, topic) for topic in question.topics]
        likely = numpy.argsort(-allowed, kind="stable")[:12].tolist()
        keys = [question.topics[index].key - asked for index in likely]
        # But a fragment of two likely phrases is no phrase.
        rivals = keys[: (allowed[likely] >= allowed.max() / 2).sum()]
        scores = numpy.array([[overlap(a, b) for a in keys] for b in rivals]) @ allowed[likely]
        best = likely[scores.argmax()]
        best = _situation(talk, at, question.topics, best)
        need, score = float(1 - chances[0]), round(float(scores.max()), 4)
        if score < _CHANGE_OF_SUBJECT and _came_up_in_passing(talk, question.topics[best]):
            score = 0.0
        word, form, preposition = 0, "", ""
        if turn == len(talk.dialogue.turns) - 1:  # Of an earlier turn, only the topic matters.
            places = head.place(slot, best)
            word = int(places.sum(1).argmax()) if at is None else at - question.span.start
            form = FORMS[places[word].argmax()]
            preposition = PREPOSITIONS[places[word, -len(PREPOSITIONS) :].argmax()]
        topic = _dated(talk, question.topics, question.topics[best])
        yield Choice(at, topic, need, score, question.span[word], form, preposition)


def _came_up_in_passing(talk: Talk, topic: Topic) -> bool:
    """Whether it was said only in questions that were about something else."""
    was_subject = any(topic.key & stems for stems in talk.filled.values())
    return not was_subject and all(talk.filled.get(turn) for turn in topic.turns)


def _may_fill(talk: Talk, at: int | None, topic: Topic) -> bool:
    return not topic.parts or (at is not None and talk.words[at] in THIRD_PLURAL)


def _dated(talk: Talk, topics: list[Topic], topic: Topic) -> Topic:
    """ "The final", if it was only ever said as "the final in 1966", is not just any final."""
    years = {talk.beside(s.end - 1, 2) * (talk.beside(s.end - 1, 1) in _WHEN) for s in topic.said}
    if topic.parts or not all(map(_YEAR.fullmatch, years)):
        return topic
    return next((other for other in topics if other.key == topic.key | years), topic)


def _situation(talk: Talk, at: int | None, topics: list[Topic], best: int) -> int:
    """One "it" cannot be "cold feet", but it can be the whole of "cold feet in bed"."""
    span = topics[best].source(talk)
    if at is None or talk.words[at] != "it" or not morphology.is_plural(talk.words[span.end - 1]):
        return best
    if talk.beside(span.end - 1, 1) not in lexicon.PREPOSITIONS:
        return best
    longer = [
        (other.end, index)
        for index, topic in enumerate(topics)
        for other in topic.said
        if other.start == span.start and other.end > span.end and not topic.parts
    ]
    return max(longer)[1] if longer else best
