"""The bracket style: every word stays, and what it means follows in brackets."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ..dialogue import Dialogue, Mention
from ..english.lexicon import CLITICS, REFLEXIVES
from ..english.naming import name_of
from ..english.spelling import normalise, touches_previous
from ..english.words import pronoun_of
from .edits import Edit, Kind, confidence, rounded
from .names import Namer
from .targets import Scope, find_targets

_LONGEST_QUOTE = 120


class _Note(NamedTuple):
    mention: Mention
    text: str
    entity: str | None
    score: float
    kind: Kind


def add_brackets(dialogue: Dialogue, scope: Scope, namer: Namer) -> Iterator[Edit]:
    words = dialogue.words
    for mention, text, entity, score, kind in _notes(dialogue, scope, namer):
        # A contraction stays in one piece: "I'm [Mara]".
        end, last = mention.end, dialogue.turn_starts[dialogue.turn_of(mention.start) + 1]
        while end < last and normalise(words[end], words[end - 1]) in CLITICS:
            end += 1
        splits_word = end < last and touches_previous(dialogue, end) and words[end][0].isalnum()
        if min(end, last) - 1 not in scope.verbatim and not splits_word:
            turn, _, at = dialogue.locate(Mention(mention.start, end))
            yield Edit(turn, at, at, "", f" [{text}]", entity, rounded(score), kind)


def _notes(dialogue: Dialogue, scope: Scope, namer: Namer) -> Iterator[_Note]:
    for mention, entity, _ in find_targets(dialogue, scope):
        # "spk_0" can't be the subject of a sentence, but in brackets it says who is meant.
        name = namer.name(entity, mention, labels=True)
        text = dialogue.text_of(mention).lower()
        if name and text != name.text.lower() and text not in REFLEXIVES:
            yield _Note(mention, name.text, entity.id, name.score, "identity")
    for link in dialogue.deixis:
        quotes = " ".join(f'"{_quote(dialogue, utterance)}"' for utterance in link.antecedents)
        yield _Note(link.anaphor, quotes, None, confidence(link.score), "deixis")
    for bridge in dialogue.bridges:
        owner, name = namer.owners.get(bridge.anchor), None
        if owner is not None:
            name = namer.name(owner, bridge.anchor, place=bridge.anaphor, labels=True)
        anchor = name.text if name else _anchor(dialogue, bridge.anchor)
        if not anchor:
            continue
        text = f"related to {anchor}"
        score = confidence(bridge.score) * (name.score if name else 1.0)
        yield _Note(bridge.anaphor, text, owner.id if owner else None, score, "bridging")


def _anchor(dialogue: Dialogue, mention: Mention) -> str:
    name = pronoun_of(dialogue.words[mention.start : mention.end]) or name_of(dialogue, mention)
    return textwrap.shorten("I" if name == "i" else name or "", _LONGEST_QUOTE, placeholder=" …")


def _quote(dialogue: Dialogue, mention: Mention) -> str:
    opening = Mention(mention.start, min(mention.end, mention.start + _LONGEST_QUOTE + 1))
    return textwrap.shorten(dialogue.text_of(opening), _LONGEST_QUOTE, placeholder=" …")
