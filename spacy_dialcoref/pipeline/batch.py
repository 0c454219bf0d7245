"""A batch of Docs as one run of words, and the spans in it that a head is asked about."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..annotations.token_map import layout_of
from ..dialogue import Dialogue, Mention
from ..heads.tabulation import word_table
from ..heads.word_table import Query


class Settled(NamedTuple):
    """A mention that a live conversation has decided for good. entity: None if it does not refer.

    meanings: a pronoun's candidates, each as its entity, a phrase for that, and its chance.
    """

    mention: Mention
    entity: str | None
    participant: str | None = None
    meanings: Sequence[tuple[str, Mention, float]] = ()


class Batch:
    """mentions: each Doc's, in opening order. A *row* is a mention's place among all of them.

    anaphors: the rows to resolve, ascending; all of them if None.
    entities: for each row, a number that the rows of one entity share.
    """

    # Only `resume` sets these.
    first_word = 0
    settled: Sequence[Settled] = ()

    def __init__(
        self,
        docs: list[Doc],
        mentions: Sequence[Sequence[Mention]],
        *,
        anaphors: list[int] | None = None,
        entities: list[int] | None = None,
    ) -> None:
        self.docs, self.mentions = docs, mentions
        self.anaphors, self.entities = anaphors, entities
        self.layouts = [layout_of(doc) for doc in docs]
        self.word_starts = list(accumulate((len(a.tokens) for a in self.layouts), initial=0))
        self.row_starts = list(accumulate(map(len, mentions), initial=0))

    def resume(self, first_word: int, settled: Sequence[Settled]) -> None:
        """Ask about one Doc from a word on. Before it, only `settled` can be antecedents."""
        [own], earlier = self.mentions, [one.mention for one in settled]
        dropped = sum(mention.start < first_word for mention in own)
        asked = range(len(own)) if self.anaphors is None else self.anaphors
        self.anaphors = [row - dropped + len(earlier) for row in asked if row >= dropped]
        if self.entities is not None:
            ids = {one.mention: one.entity for one in settled}
            keys = [*ids.values(), *(ids.get(own[n], n) for n in self.entities[dropped:])]
            firsts: dict[object, int] = {}
            self.entities = [firsts.setdefault(key, row) for row, key in enumerate(keys)]
        self.first_word, self.settled = first_word, settled
        self.mentions = [[*earlier, *own[dropped:]]]
        self.row_starts = [0, len(self.mentions[0])]

    def rows(self) -> Iterator[tuple[int, Mention]]:
        """Each row's document and mention."""
        return ((number, mention) for number, own in enumerate(self.mentions) for mention in own)

    def row_ranges(self) -> list[range]:
        return [range(start, end) for start, end in pairwise(self.row_starts)]

    def spans(self, mentions: Iterable[Iterable[Mention]], device: torch.device) -> Tensor:
        """Each Doc's mentions as (spans, 2) ranges of the batch's words."""
        ranges = [
            (mention.start + offset, mention.end + offset)
            for own, offset in zip(mentions, self.word_starts, strict=False)
            for mention in own
        ]
        return torch.tensor(ranges, dtype=torch.long, device=device).reshape(-1, 2)

    def with_spans(self, spans: Tensor) -> "Batch":
        """The same Docs, with these ranges of the batch's words as their mentions."""
        mentions: list[list[Mention]] = [[] for _ in self.docs]
        for start, end in spans.tolist():
            number = bisect_right(self.word_starts, start) - 1
            offset = self.word_starts[number]
            mentions[number].append(Mention(start - offset, end - offset))
        return Batch(self.docs, mentions)

    def query(self, device: torch.device) -> Query:
        anaphors, entities = (
            None if values is None else torch.tensor(values, dtype=torch.long, device=device)
            for values in (self.anaphors, self.entities)
        )
        words = word_table(self.layouts, device)
        spans = self.spans(self.mentions, device)
        return Query(words, spans, anaphors, entities, first_word=self.first_word)


def number_entities(
    mentions: Sequence[Sequence[Mention]], dialogues: Sequence[Dialogue]
) -> tuple[list[int], list[dict[str, int]]]:
    """Number each row's entity by that entity's first row. A mention in none is its own.

    Also returns, for each dialogue, the number of each entity id.
    """
    numbers: list[int] = []
    tables = []
    for own, dialogue in zip(mentions, dialogues, strict=True):
        ids = {mention: entity.id for entity in dialogue.entities for mention in entity.mentions}
        table: dict[str, int] = {}
        for mention in own:
            row = len(numbers)
            numbers.append(table.setdefault(ids[mention], row) if mention in ids else row)
        tables.append(table)
    return numbers, tables
