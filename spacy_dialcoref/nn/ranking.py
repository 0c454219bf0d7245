"""Antecedent ranking, which identity, deixis and bridging share. Only their candidates differ."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .candidates import Candidates, EarlierMentions, RecentUtterances
from .features import FeatureEmbedding
from .spans import SpanEncoder, feed_forward
from .tables import Query, Rows, SpanTable

# Anaphors are ranked this many at a time, so that the pair tensors stay in the processor's cache.
_BLOCK = 256


class Ranking(NamedTuple):
    """Scores of each anaphor's candidates, against 0 for having no antecedent.

    anaphors: (anaphors,), indices of the query's spans.
    antecedents: (antecedents, 2), the word ranges that `candidates` and `pool` index.
    candidates, scores: (anaphors, top_k); an empty place scores -inf.
    pair_logits: (anaphors, top_k, pair_outputs), for what else a component asks about a pair.
    anaphor_logits: (anaphors, 1 + anaphor_outputs). The first, for being anaphoric, is in `scores`.
    pool: all that `candidates` were picked from, in training only.
    """

    anaphors: Tensor
    antecedents: Tensor
    candidates: Tensor
    scores: Tensor
    pair_logits: Tensor
    anaphor_logits: Tensor
    pool: Candidates | None

    def probabilities(self, dummy_score: float = 0.0) -> Tensor:
        """Returns (anaphors, top_k). What a row lacks of 1 is the chance of no antecedent."""
        return nn.functional.pad(self.scores, (1, 0), value=dummy_score).softmax(1)[:, 1:]


class PairScorer(nn.Module):
    """A network over [anaphor, antecedent, their product, features] (Lee et al., 2017)."""

    def __init__(
        self,
        *,
        width: int,
        hidden: int,
        depth: int,
        outputs: int,
        features: Sequence[str],
        feature_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        # The first layer is split, so that the two parts that need no pair run once a span.
        self.anaphor = nn.Linear(width, hidden)
        self.antecedent = nn.Linear(width, hidden, bias=False)
        self.pair = nn.Linear(width + len(features) * feature_width, hidden, bias=False)
        self.features = FeatureEmbedding(names=features, width=feature_width)
        self.output = feed_forward(hidden=hidden, depth=depth, outputs=outputs, dropout=dropout)

    def forward(
        self, anaphors: Tensor, antecedents: Tensor, projected: Tensor, rows: tuple[Rows, Rows]
    ) -> Tensor:
        """Returns (anaphors, candidates, outputs).

        anaphors: (anaphors, width). antecedents: (antecedents, width), for `rows` to index.
        projected: `self.antecedent(antecedents)`.
        """
        indices = rows[1].index
        product = anaphors[:, None] * nn.functional.embedding(indices, antecedents)
        features = self.features(*rows).flatten(2).to(product.dtype)
        hidden = self.pair(torch.cat([product, features], -1)) + self.anaphor(anaphors)[:, None]
        return self.output(hidden + nn.functional.embedding(indices, projected)).float()


class Ranker(nn.Module):
    def __init__(
        self,
        *,
        spans: SpanEncoder,
        antecedent_spans: SpanEncoder | None,
        candidates: EarlierMentions | RecentUtterances,
        pairs: PairScorer,
        anaphor_outputs: int,
    ) -> None:
        super().__init__()
        self.spans, self.antecedent_spans = spans, antecedent_spans
        self.candidates, self.pairs = candidates, pairs
        hidden = pairs.anaphor.out_features
        self.anaphor = nn.Sequential(
            nn.Linear(spans.width, hidden), nn.ReLU(), nn.Linear(hidden, 1 + anaphor_outputs)
        )

    def forward(self, vectors: Tensor, query: Query) -> Ranking:
        """vectors: (words, width). The query must have at least one anaphor."""
        table = antecedent_table = SpanTable(query.words, query.spans, query.entities)
        mentions = antecedents = self.spans(vectors, table)
        ranges = self.candidates.antecedent_spans(query)
        if ranges is not None:
            antecedent_table = SpanTable(query.words, ranges)
            antecedents = (self.antecedent_spans or self.spans)(vectors, antecedent_table)
        anaphors = table.index if query.anaphors is None else query.anaphors
        anaphor_vectors = mentions.index_select(0, anaphors)
        blocks = self.candidates(anaphors, mentions, table, antecedent_table, _BLOCK)
        projected = self.pairs.antecedent(antecedents)
        outputs = []
        for index, block, (kept, _) in zip(
            anaphors.split(_BLOCK), anaphor_vectors.split(_BLOCK), blocks, strict=True
        ):
            rows = Rows(table, index[:, None]), Rows(antecedent_table, kept.indices)
            outputs.append(self.pairs(block, antecedents, projected, rows))
        logits, anaphor_logits = torch.cat(outputs), self.anaphor(anaphor_vectors).float()
        kept = _join([kept for kept, _ in blocks])
        return Ranking(
            anaphors=anaphors,
            antecedents=query.spans if ranges is None else ranges,
            candidates=kept.indices,
            scores=kept.scores + logits[..., 0] + anaphor_logits[:, :1],
            pair_logits=logits[..., 1:],
            anaphor_logits=anaphor_logits,
            pool=_join([pool for _, pool in blocks]) if self.training else None,
        )


def _join(blocks: list[Candidates]) -> Candidates:
    return Candidates(*(torch.cat(column) for column in zip(*blocks, strict=True)))
