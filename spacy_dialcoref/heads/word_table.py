"""What the heads know about words and spans beside their vectors, as columns of integers.

A batch is one table: its documents are laid end to end, and nothing links across them.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor


class Group(IntEnum):
    """Classes of pronoun. The first eight are numbered as in Li et al. (2022), section 2.2."""

    NONE = 0
    FIRST = 1
    SECOND = 2
    MASCULINE = 3
    FEMININE = 4
    THEY = 5
    IT = 6
    HERE = 7
    THERE = 8
    WE = 9
    THAT = 10
    THOSE = 11


class WordClass(IntEnum):
    OTHER = 0
    NOUN = 1
    VERB = 2
    REPORTING_VERB = 3
    ADJECTIVE = 4
    FILLER = 5  # Interjections and punctuation too.


class WordTable(NamedTuple):
    """Each column is (words,). Turns, sentences and speakers are counted within a document."""

    document: Tensor
    turn: Tensor
    sentence: Tensor
    content_sentence: Tensor  # Like `sentence`, but "Mm-hmm." and its kind do not count.
    position: Tensor  # Within the sentence.
    remaining: Tensor  # Words to the end of the sentence, this one included.
    speaker: Tensor
    previous_speaker: Tensor  # The last other speaker, or -1.
    next_speaker: Tensor
    crowded: Tensor  # Whether the document has more than two speakers.
    form: Tensor  # A hash of the word in lower case.
    to_head: Tensor  # Words to the likely head of a phrase that starts here.
    group: Tensor
    rule_group: Tensor  # The group by the paper's shorter word lists.
    possessive: Tensor  # "my", "your", "his" or "her".
    quoted: Tensor
    named: Tensor  # The speaker whose name this is, or -1.
    word_class: Tensor  # Filled only for the features that need a tagger.


@dataclass(frozen=True)
class Query:
    """What a component asks of its head.

    spans: (spans, 2), half-open word ranges in opening order.
    anaphors: the indices of the spans to resolve; all of them if None.
    entities: (spans,), equal for spans that are known to corefer.
    mention_scores: (spans,), added to the score of every pair that a span is in.
    first_word: no mention is looked for before this one.
    """

    words: WordTable
    spans: Tensor
    anaphors: Tensor | None = None
    entities: Tensor | None = None
    mention_scores: Tensor | None = None
    first_word: int = 0


class SpanTable:
    """Columns for spans: its own, or those of WordTable, read at each span's first word."""

    def __init__(
        self,
        words: WordTable,
        spans: Tensor,
        entities: Tensor | None = None,
        mention_scores: Tensor | None = None,
    ) -> None:
        self.words, self.mention_score, self._entities = words, mention_scores, entities
        self.start, self.end = spans.unbind(1)
        self.index = torch.arange(len(spans), device=spans.device)
        self.width = self.end - self.start

    @cached_property
    def group(self) -> Tensor:
        return self.words.group[self.start] * (self.width == 1)

    @cached_property
    def named(self) -> Tensor:
        return torch.where(self.width <= 3, self.words.named[self.end - 1], -1)

    @cached_property
    def head_word(self) -> Tensor:
        return torch.minimum(self.start + self.to_head, self.end - 1)

    @cached_property
    def head(self) -> Tensor:
        return self.words.form[self.head_word]

    @cached_property
    def opening(self) -> Tensor:
        # "Thea" is like "Thea Lindqvist". Pronouns and long phrases are each like nothing else.
        is_name = (self.width <= 3) & (self.words.group[self.start] == 0)
        return torch.where(is_name, self.form, -1 - self.index)

    @cached_property
    def string(self) -> Tensor:
        sums = torch.nn.functional.pad(self.words.form.cumsum(0), (1, 0))
        return sums[self.end] - sums[self.start]

    @cached_property
    def entity_size(self) -> Tensor:
        return _count_so_far(self.index if self._entities is None else self._entities)

    def __getattr__(self, column: str) -> Tensor:
        values = getattr(self.words, column)[self.start]
        setattr(self, column, values)
        return values


class Rows:
    """Some rows of a SpanTable, in the shape of their index. A column is gathered when read."""

    def __init__(self, table: SpanTable, index: Tensor) -> None:
        self._table, self.words = table, table.words
        self.index = index

    def __getattr__(self, column: str) -> Tensor:
        values = look_up(getattr(self._table, column), self.index)
        setattr(self, column, values)
        return values


def look_up(values: Tensor, index: Tensor) -> Tensor:
    """`values[index]`, which takes several times as long for a matrix of pairs."""
    return values.index_select(0, index.reshape(-1)).view(index.shape)


def _count_so_far(values: Tensor) -> Tensor:
    """For each value, how many times it has occurred before."""
    ordered, order = values.sort(stable=True)
    positions = torch.arange(len(values), device=values.device)
    return torch.empty_like(order).scatter_(
        0, order, positions - torch.searchsorted(ordered, ordered)
    )
