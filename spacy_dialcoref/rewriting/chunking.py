"""A conversation in pieces for a search index, each of which can be read alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ..dialogue import Dialogue, Resolved, dialogue_of
from ..english import Speakers
from ..english.naming import name_entity
from ..english.words import is_pronoun
from ..errors import DialcorefError
from .doubts import unresolved
from .edits import Edit, apply_edits
from .rewriter import DEFAULT_THRESHOLD, rewrite

DEFAULT_MAX_WORDS = 200
_LINE_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_INDENT = "    "
# In an index a missing name costs more than a wrong one: this found more than 0.25 did.
_LEAST_GUESS = 0.05
# For each turn, texts by their ascending offsets.
_ByTurn = list[list[tuple[int, str]]]


@dataclass(frozen=True, slots=True)
class Chunk:
    """text, original: `Speaker: text` lines, with the pronouns spelled out and as they were said.
    start, end: times in seconds, where the source has them.
    turns: the index of each turn that it holds, wholly or in part.
    entities: the name, by id, of each entity that `text` names or whose "I" it holds.
    guesses: names that its unresolved pronouns may mean. Most are wrong: they are for an index.
    """

    text: str
    original: str
    speakers: tuple[str, ...]
    start: float | None
    end: float | None
    turns: tuple[int, ...]
    entities: dict[str, str]
    guesses: tuple[str, ...] = ()


class _Piece(NamedTuple):
    """A sentence, with the white space after it."""

    turn: int
    start: int
    end: int
    text: str
    entities: dict[str, str]
    guesses: list[str]

    @property
    def size(self) -> int:
        return len(self.text.split()) + len(_LINE_BREAKS.findall(self.text))


def chunks(
    dialogue: Resolved, *, max_words: int = DEFAULT_MAX_WORDS, overlap: int = 0, **settings: Any
) -> list[Chunk]:
    """Rewrite a resolved Doc or Dialogue, and cut it between turns, or a long turn's sentences.

    max_words: the most words in a chunk's `text`. Only a chunk of one sentence can have more.
    overlap: how many of those, at most, repeat the last sentences of the chunk before.
    settings: those of `rewrite`.
    """
    check_sizes(max_words, overlap)
    dialogue = dialogue_of(dialogue)
    edits = [turn.edits for turn in rewrite(dialogue, **settings)]
    guesses = _guesses(dialogue, settings.get("threshold", DEFAULT_THRESHOLD))
    groups: list[list[_Piece]] = []
    # Room is kept for the ">" that a line with no label may get.
    labels = [len(_lines(dialogue, index, ":").split()) - 1 for index in range(len(edits))]
    room = 0
    for index, own in groupby(_pieces(dialogue, edits, guesses), key=lambda piece: piece.turn):
        pieces, label = list(own), labels[index]
        size = sum(piece.size for piece in pieces)
        # A turn that fits in a chunk is not cut.
        needed = size if label + size <= max_words else 0
        room -= label
        for piece in pieces:
            needed = max(piece.size, needed)
            if needed > room:
                most = min(overlap, max_words - label - needed)
                repeated, used = _tail(groups[-1] if groups else [], most, labels, index)
                groups.append(repeated)
                room = max_words - label - used
            groups[-1].append(piece)
            room, needed = room - piece.size, 0
    return [_chunk(dialogue, group) for group in groups]


def check_sizes(max_words: int, overlap: int) -> None:
    if max_words < 1:
        raise DialcorefError(f"max_words must be 1 or more, not {max_words}")
    if not 0 <= overlap < max_words:
        raise DialcorefError(f"overlap must be from 0 to {max_words - 1} words, not {overlap}")


def _tail(
    pieces: list[_Piece], most: int, labels: list[int], turn: int
) -> tuple[list[_Piece], int]:
    """A chunk's last sentences, to go before more of this turn, and their words. Never all."""
    start, used = len(pieces), 0
    while start > 1:
        piece = pieces[start - 1]
        size = piece.size + labels[piece.turn] * (piece.turn != turn)
        if used + size > most:
            break
        start, used, turn = start - 1, used + size, piece.turn
    return pieces[start:], used


def _pieces(
    dialogue: Dialogue, edits: list[tuple[Edit, ...]], guesses: _ByTurn
) -> Iterator[_Piece]:
    names, named = _names(dialogue), _named_at(dialogue)
    for index, turn in enumerate(dialogue.turns):
        own, tokens = edits[index], turn.tokens or ()
        starts = [edit.start - (not edit.original) for edit in own]  # A bracket follows its word.
        cuts = [tokens[sentence.start][0] for sentence in turn.sentences[1:]]
        cuts = [cut for cut in cuts if not _splits(own, bisect_left(starts, cut), cut)]
        for start, end in pairwise([0, *cuts, len(turn.text)]) if turn.text.strip() else ():
            inside = own[bisect_left(starts, start) : bisect_left(starts, end)]
            moved = (replace(e, start=e.start - start, end=e.end - start) for e in inside)
            ids = [*_between(named[index], start, end), *(e.entity for e in inside)]
            entities = {id_: names[id_] for id_ in ids if id_ is not None and id_ in names}
            text = apply_edits(turn.text[start:end], moved)
            yield _Piece(index, start, end, text, entities, _between(guesses[index], start, end))


def _between(found: list[tuple[int, str]], start: int, end: int) -> list[str]:
    return [text for _, text in found[bisect_left(found, (start,)) : bisect_left(found, (end,))]]


def _guesses(dialogue: Dialogue, threshold: float) -> _ByTurn:
    found: _ByTurn = [[] for _ in dialogue.turns]
    for pronoun in unresolved(dialogue, threshold=threshold, participants=False):
        likely = (one for one in pronoun.candidates if one.entity and one.score >= _LEAST_GUESS)
        found[pronoun.turn] += ((pronoun.start, guess.name) for guess in likely)
    return found


def _splits(edits: tuple[Edit, ...], before: int, cut: int) -> bool:
    return before > 0 and edits[before - 1].end > cut


def _names(dialogue: Dialogue) -> dict[str, str]:
    names = {}
    for entity in dialogue.entities:
        name = entity.name or name_entity(dialogue, entity.mentions, entity.participant)
        if entity.referring and name:
            names[entity.id] = name
    groups = {
        entity.id: " and ".join(names[id_] for id_ in entity.members)
        for entity in dialogue.entities
        if entity.members and all(id_ in names for id_ in entity.members)
    }
    return groups | names


def _named_at(dialogue: Dialogue) -> _ByTurn:
    """For each turn, the offset and entity of every mention that does not rest on a link."""
    speakers = Speakers(dialogue)
    found: _ByTurn = [[] for _ in dialogue.turns]
    for entity in dialogue.entities:
        for mention in entity.mentions:
            words = dialogue.words[mention.start : mention.end]
            if not is_pronoun(words) or speakers.identify(mention) is not None:
                turn, start, _ = dialogue.locate(mention)
                found[turn].append((start, entity.id))
    return [sorted(own) for own in found]


def quoted_line(line: str) -> str:
    """A line with no label of its own, marked with ">" if it could be read as having one."""
    # As wide as the indent, so that code stays lined up.
    return "  > " + line.removeprefix(_INDENT) if {*":：<"} & {*line} else line


def _lines(dialogue: Dialogue, turn: int, text: str) -> str:
    """A turn's text with its label. None of its other lines can pass for another's turn."""
    if not dialogue.speakers:
        return text
    first, *further = text.splitlines() or [""]
    speaker = dialogue.turns[turn].speaker
    first = quoted_line(first) if speaker is None else f"{' '.join(speaker.split())}: {first}"
    return "\n".join([first, *(quoted_line(_INDENT + line).rstrip() for line in further)])


def _chunk(dialogue: Dialogue, pieces: list[_Piece]) -> Chunk:
    texts, originals, times, turns = [], [], [], []
    for index, group in groupby(pieces, key=lambda piece: piece.turn):
        own, turn = list(group), dialogue.turns[index]
        original = turn.text[own[0].start : own[-1].end].rstrip()
        texts.append(_lines(dialogue, index, "".join(piece.text for piece in own).rstrip()))
        originals.append(_lines(dialogue, index, original))
        times.append(turn.times(own[0].start, own[0].start + len(original)))
        turns.append(index)
    speakers = (dialogue.turns[index].speaker for index in turns)
    return Chunk(
        "\n".join(texts),
        "\n".join(originals),
        tuple(dict.fromkeys(speaker for speaker in speakers if speaker is not None)),
        min((start for start, _ in times if start is not None), default=None),
        max((end for _, end in times if end is not None), default=None),
        tuple(turns),
        {id_: name for piece in pieces for id_, name in piece.entities.items()},
        tuple(dict.fromkeys(name for piece in pieces for name in piece.guesses)),
    )
