"""Whom a "you" means: a choice among the speakers around it, or none of them."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .addressee_features import FEATURES, check_features
from .span_vectors import SpanEncoder, Vectors
from .word_table import SpanTable, WordTable


class AddresseeQuery(NamedTuple):
    """spans: (addresses, 2). present: (addresses, candidates), false for an empty place.

    turns: (addresses, candidates, 2, 2), the word ranges of what each said before and after.
    features: by name, (addresses, candidates).
    """

    words: WordTable
    spans: Tensor
    present: Tensor
    turns: Tensor
    features: dict[str, Tensor]


class AddresseeScorer(nn.Module):
    def __init__(
        self, *, width: int, projection: int, hidden: int, features: Sequence[str], dropout: float
    ) -> None:
        super().__init__()
        sizes = {"width": width, "projection": projection, "feature_width": 0, "dropout": dropout}
        self.you = SpanEncoder(parts=["first"], **sizes)  # type: ignore[arg-type]
        self.turn = SpanEncoder(parts=["attention"], **sizes)  # type: ignore[arg-type]
        self.pair = nn.Linear(5 * projection, hidden)
        self.features = nn.ModuleDict(
            {name: nn.Embedding(FEATURES[name].size, hidden) for name in check_features(features)}
        )
        for weight in self.features.parameters():
            nn.init.normal_(weight, std=0.2)
        self.output = nn.Sequential(nn.ReLU(), nn.Linear(hidden, 1))
        self.single = nn.Sequential(nn.Linear(projection, hidden), nn.ReLU(), nn.Linear(hidden, 1))

    def forward(self, vectors: Vectors, query: AddresseeQuery) -> Tensor:
        """Returns (addresses, candidates) scores, against 0 for meaning no one participant."""
        you = self.you(vectors, SpanTable(query.words, query.spans))[:, None]
        # Many addresses share a turn.
        ranges, places = query.turns.flatten(0, 2).unique(dim=0, return_inverse=True)
        turns = self.turn(vectors, SpanTable(query.words, ranges))
        # A range that is the address itself stands for having said nothing.
        spoke = (query.turns != query.spans[:, None, None]).any(-1, keepdim=True)
        before, after = (turns[places.view(query.turns.shape[:3])] * spoke).unbind(2)
        parts = [you.expand_as(before), before, after, you * before, you * after]
        hidden = self.pair(torch.cat(parts, -1))
        for name, table in self.features.items():
            hidden = hidden + table(query.features[name])
        scores = (self.output(hidden) + self.single(you))[..., 0].float()
        return scores.masked_fill(~query.present, -torch.inf)
