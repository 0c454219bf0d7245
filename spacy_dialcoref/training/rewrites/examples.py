"""From a question and its rewrite to what the head should choose."""

import random
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ...english import lexicon
from ...english.spelling import normalise
from ...english.words import THIRD_PLAIN
from ...follow_ups import morphology
from ...follow_ups.chooser import FORMS, FollowUpHead, Slot
from ...follow_ups.ordinals import picked_stems
from ...follow_ups.question import Question
from ...follow_ups.talk import Talk
from ...follow_ups.topics import overlap
from .chats import Chat

_WORD = re.compile(r"\w+?(?=n['’]t)|n['’]t|['’]\w+|\w+|\S")
_LEAST_OVERLAP = 0.6
# In use, the head goes by its own reading of the earlier turns, which is not always right.
_MISREAD = 0.2


class Reading(NamedTuple):
    """weight: how much each turn counts in choosing a phrase. first: the first turn to learn from.

    teaches_need: whether its turns also show the classifiers which ones need their history.
    """

    chat: Chat
    talk: Talk
    weight: float
    first: int = 0
    teaches_need: bool = True


class Example(NamedTuple):
    """choices: the right columns of `Network.choose`. place: a word and a form, if it is known."""

    slot: Slot
    choices: list[int]
    place: tuple[int, int] | None
    weight: float


class _Change(NamedTuple):
    """The question's words that were replaced, which may be none, and the words put there."""

    old: range
    new: list[str]
    added: frozenset[str]


def examples_of(head: FollowUpHead, reading: Reading) -> Iterator[Example]:
    chat, talk, weight, first, _ = reading
    vectors, chance = head.reduce(talk.vectors), random.Random(chat[-1].text)
    talk.filled.clear()
    for turn, line in enumerate(chat):
        talk.filled[turn] = picked_stems(talk, turn)
        if line.rewrite is None or not (turn and talk.span(turn)) or talk.filled[turn]:
            continue
        question = Question(talk, turn, head.features)
        changes = _changes(talk, question, line.rewrite)
        talk.filled[turn] = frozenset[str]().union(*(change.added for change in changes.values()))
        if chance.random() < _MISREAD and question.topics:
            talk.filled[turn] = chance.choice([frozenset(), chance.choice(question.topics).key])
        if turn < first or not question.topics:
            continue
        for at, slot in zip(question.slots, head.slots(question, vectors), strict=True):
            if change := changes.get(at):
                if choices := _choices(talk, question, change):
                    yield Example(slot, choices, _place(talk, question, at, change), weight)
            # The pronouns of an open turn are not labelled.
            elif not (line.is_open and at is not None and talk.words[at] in THIRD_PLAIN):
                yield Example(slot, [0], None, weight)
    talk.cache.clear()


def _changes(talk: Talk, question: Question, rewrite: str) -> dict[int | None, _Change]:
    """By slot, the changes that bring in earlier words."""
    span = question.span
    old, new = talk.words[span.start : span.stop], [*map(normalise, _WORD.findall(rewrite))]
    known = talk.key(range(span.start)) - talk.key(span)
    found: dict[int | None, _Change] = {}
    dropped = []
    for kind, *edges in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        replaced, words = span[edges[0] : edges[1]], new[edges[2] : edges[3]]
        change = _Change(replaced, words, known.intersection(map(morphology.stem, words)))
        slot = next((at for at in replaced if at in question.slots), None)
        # In "this system", what is replaced is the description.
        if slot is not None and talk.words[slot] in lexicon.DEMONSTRATIVES and len(replaced) > 1:
            slot = None
        if change.added:
            found.setdefault(slot, change)
        elif slot is not None and talk.words[slot] in lexicon.POSSESSIVE_DETERMINERS:
            dropped.append(slot)
    if dropped and None in found:  # "its name" became "the name of ...".
        found[dropped[0]] = found.pop(None)
    return found


def _choices(talk: Talk, question: Question, change: _Change) -> list[int]:
    asked, wanted = talk.key(question.span), change.added
    fits = [
        (
            overlap(topic.key - asked, wanted),
            any(span in talk.entities for span in topic.said),
        )
        for topic in question.topics
    ]
    best = max(fits)
    return [n for n, fit in enumerate(fits, 1) if fit == best and best[0] >= _LEAST_OVERLAP]


def _place(
    talk: Talk, question: Question, at: int | None, change: _Change
) -> tuple[int, int] | None:
    first, start = change.new[0], question.span.start
    if at is not None:
        is_joined = talk.words[at] == "there" and first in FORMS
        return (at - start, FORMS.index(first)) if is_joined else None
    if change.old:
        return change.old[-1] - start, FORMS.index("instead")
    word = change.old.start - 1
    if word < start or first in (lexicon.PREPOSITIONS | lexicon.SUBORDINATORS).difference(FORMS):
        return None
    classes = morphology.lemmas(talk.words[word])
    is_governed = talk.words[word] in lexicon.PREPOSITIONS or (
        "VERB" in classes and "ADJ" not in classes
    )
    is_whole = first in lexicon.DETERMINERS or is_governed
    return word - start, FORMS.index(first if first in FORMS else "whole" if is_whole else "bare")
