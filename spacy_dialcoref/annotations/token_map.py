"""The map between a Doc's tokens and a Dialogue's, which leave out labels and white space."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from ..dialogue import Cue, Dialogue, Mention, Sentence, Turn
from ..english import Speakers
from .concatenation import file_spare
from .realignment import realign_spans
from .turns import ensure_turns, word_offsets, words_within


@dataclass(frozen=True, eq=False)
class Layout:
    """A Doc's dialogue without annotations, and each word's token index and character offsets."""

    dialogue: Dialogue
    tokens: list[int]
    starts: list[int]
    ends: list[int]

    def characters(self, start: int, end: int) -> list[int]:
        return [self.starts[start], self.ends[end - 1]]

    def words(self, start_character: int, end_character: int) -> tuple[int, int]:
        """The half-open range of the words that these characters touch."""
        return bisect_right(self.ends, start_character), bisect_left(self.starts, end_character)

    def spans(self, doc: Doc, mentions: Iterable[Mention]) -> list[Span]:
        tokens = self.tokens
        return [Span(doc, tokens[m.start], tokens[m.end - 1] + 1) for m in mentions]


# Every component and getter needs the layout, and a Doc may hold only plain data.
_cache: WeakKeyDictionary[Doc, tuple[object, bytes, Layout]] = WeakKeyDictionary()
_speakers: WeakKeyDictionary[Layout, Speakers] = WeakKeyDictionary()


def layout_of(doc: Doc) -> Layout:
    stored = ensure_turns(doc)
    tokenisation = doc.to_array([ORTH, SENT_START]).tobytes()
    cached = _cache.get(doc)
    if cached is None or cached[0] is not stored or cached[1] != tokenisation:
        realign_spans(doc)
        stored = ensure_turns(doc)
        file_spare(doc)
        cached = _cache[doc] = stored, tokenisation, _build(doc, stored)
    return cached[2]


def _build(doc: Doc, stored: dict) -> Layout:
    text = _text(doc)
    tokens, starts, ends = word_offsets(doc)
    sentence_of = numpy.cumsum(doc.to_array(SENT_START) == 1)[tokens].tolist()
    turns = []
    kept: list[int] = []
    for record in stored["turns"]:
        start, end = record["characters"]
        words = range(*words_within(starts, ends, start, end))
        firsts = [i for i in words if i == words.start or sentence_of[i] != sentence_of[i - 1]]
        ids = record["sentence_ids"]
        if len(ids) != len(firsts):
            ids = [None] * len(firsts)
        turn = Turn(
            speaker=record["speaker"],
            text=text[start:end],
            start=record["times"][0],
            end=record["times"][1],
            id=record["id"],
            tokens=tuple((starts[i] - start, ends[i] - start) for i in words),
            sentences=tuple(map(Sentence, (i - words.start for i in firsts), ids)),
            cues=tuple(Cue(*cue) for cue in record.get("cues", ())),
        )
        turns.append(turn)
        kept.extend(words)
    dialogue = Dialogue(stored["id"], tuple(turns), scheme=stored["scheme"])
    return Layout(dialogue, *([column[i] for i in kept] for column in (tokens, starts, ends)))


def _text(doc: Doc) -> str:
    """`doc.text`, without making an object of every token."""
    columns: Any = doc.to_array([ORTH, SPACY])
    orths, spaces = columns.reshape(-1, 2).T.tolist()
    words = {orth: doc.vocab.strings[orth] for orth in set(orths)}
    return "".join([words[orth] + " " * space for orth, space in zip(orths, spaces, strict=True)])


def speakers_of(layout: Layout) -> Speakers:
    if layout not in _speakers:
        _speakers[layout] = Speakers(layout.dialogue)
    return _speakers[layout]
