"""Building the heads' word table from Docs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy
import torch

from ..annotations.token_map import Layout, speakers_of
from ..english import Speakers
from ..english import words as english
from ..english.lexicon import FILLERS
from .word_table import Group, WordTable

_GROUPS = {
    word: group
    for group, words in {
        Group.FIRST: english.FIRST_SINGULAR,
        Group.SECOND: english.SECOND,
        Group.MASCULINE: english.MASCULINE,
        Group.FEMININE: english.FEMININE,
        Group.THEY: english.THIRD_PLURAL,
        Group.IT: english.NEUTER,
        Group.HERE: {"here"},
        Group.THERE: {"there"},
        Group.WE: english.FIRST_PLURAL,
        Group.THAT: {"this", "that"},
        Group.THOSE: {"these", "those"},
    }.items()
    for word in words
}

_columns: WeakKeyDictionary[Layout, numpy.ndarray] = WeakKeyDictionary()


def word_table(layouts: Sequence[Layout], device: torch.device) -> WordTable:
    for layout in layouts:
        if layout not in _columns:
            _columns[layout] = _describe(speakers_of(layout))
    columns = numpy.concatenate([_columns[layout] for layout in layouts], axis=1)
    columns[0] = numpy.repeat(range(len(layouts)), [len(layout.tokens) for layout in layouts])
    return WordTable(*torch.from_numpy(columns).to(device))


@lru_cache(maxsize=50_000)
def _lexical(word: str) -> tuple[int, ...]:
    group = int(_GROUPS.get(english.as_mention(word), Group.NONE))
    form = crc32(word.encode("utf-8", "replace"))
    has_content = word not in FILLERS and any(character.isalnum() for character in word)
    rule_group = group if word in english.IN_RULES else 0
    return (
        form,
        group,
        rule_group,
        word in english.RULE_POSSESSIVES,
        word in english.AFTER_HEAD,
        has_content,
    )


def _describe(speakers: Speakers) -> numpy.ndarray:
    """Returns (columns, words), in the order of WordTable's fields."""
    dialogue = speakers.dialogue
    index = numpy.arange(len(speakers.lower))
    lexical = numpy.array(list(map(_lexical, speakers.lower)), dtype="int64").reshape(-1, 6)
    form, group, rule_group, possessive, after_head, has_content = lexical.T
    turn = numpy.repeat(numpy.arange(len(dialogue.turns)), numpy.diff(dialogue.turn_starts))
    bounds = numpy.array([*(utterance.start for utterance in dialogue.utterances), len(index)])
    sentence = numpy.searchsorted(bounds, index, side="right") - 1
    contentful = numpy.bincount(sentence, has_content, len(bounds)) > 0
    stops = numpy.append(numpy.flatnonzero(after_head), len(index))
    numbers: dict[str | None, int] = {name: n for n, name in enumerate(dialogue.speakers)}
    around = numpy.array(
        [
            (
                numbers.get(own.speaker, len(numbers)),
                numbers.get(before, -1),
                numbers.get(after, -1),
            )
            for own, (before, after) in zip(dialogue.turns, speakers.neighbours, strict=True)
        ],
        dtype="int64",
    ).reshape(-1, 3)[turn]
    columns = numpy.zeros((len(WordTable._fields), len(index)), dtype="int64")
    table: Any = WordTable(*columns)  # Of numpy rows for now, to name them.
    table.turn[:] = turn
    table.sentence[:] = sentence
    table.content_sentence[:] = (contentful.cumsum() - contentful)[sentence]
    table.position[:] = index - bounds[sentence]
    table.remaining[:] = bounds[sentence + 1] - index
    table.speaker[:], table.previous_speaker[:], table.next_speaker[:] = around.T
    table.crowded[:] = len(numbers) > 2
    table.form[:], table.group[:] = form, group
    table.rule_group[:], table.possessive[:] = rule_group, possessive
    table.to_head[:] = stops[numpy.searchsorted(stops, index, side="right")] - 1 - index
    table.quoted[list(speakers.quoted)] = 1
    names = {name: numbers[speaker] for name, speaker in speakers.names.items()}
    table.named[:] = [names.get(word, -1) for word in speakers.lower] if names else -1
    return columns
