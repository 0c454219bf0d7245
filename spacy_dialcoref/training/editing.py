"""Dialogues with some of their words taken out or changed, and their annotations kept in step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import ceil

from ..annotations.sentences import find_sentences
from ..dialogue import (
    PRONOUN_LAYER,
    UNCHECKED,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Sentence,
    Turn,
    chain_deixis,
    is_checked,
)
from ..english.spelling import JOINS_NEXT, JOINS_PREVIOUS, WITH_APOSTROPHE

Move = Callable[[Mention], Mention | None]

_JOINS_PREVIOUS = JOINS_PREVIOUS | {"na", *WITH_APOSTROPHE.values()}
_SPOKEN_SYMBOLS = frozenset("$%&£€")


def excerpt(dialogue: Dialogue, start: int, end: int) -> Dialogue:
    """A range of turns, with the annotations that lie inside it."""
    first, last = dialogue.turn_starts[start], dialogue.turn_starts[end]

    def move(mention: Mention) -> Mention | None:
        inside = first <= mention.start and mention.end <= last
        return Mention(mention.start - first, mention.end - first) if inside else None

    return rebuild(dialogue, dialogue.turns[start:end], move)


def chunk_bounds(
    dialogue: Dialogue, max_words: int, shift: float = 0.0
) -> Iterator[tuple[int, int]]:
    """Ranges of turns of about equal length. A shift from -0.5 to 0.5 moves the cuts."""
    total = dialogue.turn_starts[-1]
    count = ceil(total / max_words) if max_words else 1
    cuts = [(number + shift) * total / count for number in range(1, count)]
    start = 0
    for turn, position in enumerate(dialogue.turn_starts[:-1]):
        if cuts and position >= cuts[0] and turn > start:
            yield start, turn
            start, cuts = turn, [cut for cut in cuts if cut > position]
    yield start, len(dialogue.turns)


def as_typed(dialogue: Dialogue) -> Dialogue:
    """As a person would have typed it ("I'm", not "I m"), in the sentences that our rules find."""
    return _retype(dialogue, [WITH_APOSTROPHE.get(word, word) for word in dialogue.words])


def in_asr_style(dialogue: Dialogue) -> Dialogue:
    """As plain speech recognition writes it: no capitals or punctuation, in the same sentences."""
    words = [WITH_APOSTROPHE.get(word, word).lower() for word in dialogue.words]
    spoken = [w if w in _SPOKEN_SYMBOLS or any(c.isalnum() for c in w) else "" for w in words]
    retyped = _retype(dialogue, spoken)
    turns = []
    for old, new, first in zip(dialogue.turns, retyped.turns, dialogue.turn_starts, strict=False):
        kept = list(accumulate(map(bool, spoken[first : first + len(old.tokens or ())]), initial=0))
        starts = sorted({kept[sentence.start] for sentence in old.sentences} - {kept[-1]})
        turns.append(replace(new, sentences=tuple(map(Sentence, starts))))
    return replace(retyped, turns=tuple(turns))


def _retype(dialogue: Dialogue, words: Sequence[str]) -> Dialogue:
    """The dialogue in these words, one for each token. An empty one removes its token."""
    positions = list(accumulate(map(bool, words), initial=0))
    bounds = zip(dialogue.turns, dialogue.turn_starts, dialogue.turn_starts[1:], strict=False)
    turns = [_join(turn, [w for w in words[start:end] if w]) for turn, start, end in bounds]

    def move(mention: Mention) -> Mention | None:
        start, end = positions[mention.start], positions[mention.end]
        return Mention(start, end) if start < end else None

    return rebuild(dialogue, turns, move)


def _join(turn: Turn, words: list[str]) -> Turn:
    text, tokens, previous = "", [], "("
    for word in words:
        if word not in _JOINS_PREVIOUS and previous not in JOINS_NEXT:
            text += " "
        tokens.append((len(text), len(text) + len(word)))
        text, previous = text + word, word
    sentences = tuple(map(Sentence, find_sentences(text, tokens)))
    return replace(turn, text=text, tokens=tuple(tokens), sentences=sentences)


def _lasting(mention: Mention) -> tuple[tuple[str, str], ...]:
    """A corpus's own attributes, such as `Min`, may count the tokens that were there before."""
    return () if is_checked(mention) else (UNCHECKED,)


def rebuild(
    dialogue: Dialogue, turns: Sequence[Turn], move: Move, move_utterance: Move | None = None
) -> Dialogue:
    """The dialogue with other turns. `move` says where a range is in them, if it still is."""

    def move_all(mentions: Sequence[Mention], move: Move = move) -> tuple[Mention, ...]:
        pairs = ((old, move(old)) for old in mentions)
        kept = (replace(new, attributes=_lasting(old)) for old, new in pairs if new is not None)
        return tuple(dict.fromkeys(kept))

    def move_entity(entity: Entity) -> Entity:
        mentions = move_all(entity.mentions)
        # A pronoun whose antecedent was cut off is not known to be new.
        if mentions and PRONOUN_LAYER in dialogue.layers and not entity.participant:
            first = entity.mentions[0]
            if not all(map(move, (first, *said.get(first, ())))):
                mentions = (replace(mentions[0], attributes=(UNCHECKED,)), *mentions[1:])
        return replace(entity, mentions=mentions)

    said = {link.anaphor: link.antecedents for link in dialogue.deixis}
    moved = map(move_entity, dialogue.entities)
    left: dict[str, Entity] = {entity.id: entity for entity in moved if entity.mentions}
    entities = [replace(e, members=tuple(m for m in e.members if m in left)) for e in left.values()]
    entity_of = {mention: entity for entity in dialogue.entities for mention in entity.mentions}
    deixis, bridges = [], []
    for link in dialogue.deixis:
        antecedents = move_all(link.antecedents, move_utterance or move)
        if antecedents and (anaphor := move(link.anaphor)):
            deixis.append(Deixis(anaphor, antecedents))
    for bridge in dialogue.bridges:
        if anaphor := move(bridge.anaphor):
            # If the anchor was cut off, another mention of its entity serves as well.
            others = entity_of[bridge.anchor].mentions if bridge.anchor in entity_of else ()
            anchors = [m for m in move_all((bridge.anchor, *others)) if m.start <= anaphor.start]
            if anchors:
                bridges.append(replace(bridge, anaphor=anaphor, anchor=anchors[0]))
    return replace(
        dialogue,
        turns=tuple(turns),
        entities=tuple(entities),
        deixis_chains=chain_deixis(deixis),
        bridges=tuple(bridges),
    )
