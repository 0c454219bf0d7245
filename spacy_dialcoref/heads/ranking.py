"""Antecedent ranking, which identity, deixis and bridging share. Only their candidates differ."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .candidates import Candidates, EarlierMentions, NearestMentions, RecentUtterances
from .pairs import PairScorer
from .span_vectors import SpanEncoder, Vectors, join_blocks
from .word_table import Query, Rows, SpanTable

# Anaphors are ranked this many at a time, so that the pair tensors stay in the processor's cache.
# On a GPU, what costs time is the number of calls.
_BLOCK, _GPU_BLOCK = 256, 4096


class Ranking(NamedTuple):
    """Scores of each anaphor's candidates, against 0 for having no antecedent.

    anaphors: (anaphors,), indices of the query's spans.
    antecedents: (antecedents, 2), the word ranges that `candidates` and `pool` index.
    candidates, scores: (anaphors, top_k); an empty place scores -inf.
    pair_logits: (anaphors, top_k, pair_outputs), for what else a component asks about a pair.
    anaphor_logits: (anaphors, 1 + anaphor_outputs). The first is the "anaphor" term of `scores`.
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


class Ranker(nn.Module):
    def __init__(
        self,
        *,
        spans: SpanEncoder,
        antecedent_spans: SpanEncoder | None,
        candidates: EarlierMentions | NearestMentions | RecentUtterances,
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

    def forward(self, vectors: Vectors, query: Query) -> Ranking:
        """vectors: (words, width). The query must have at least one anaphor."""
        table = antecedent_table = SpanTable(
            query.words, query.spans, query.entities, query.mention_scores
        )
        mentions = antecedents = self.spans(vectors, table)
        ranges = self.candidates.antecedent_spans(query)
        if ranges is not None:
            antecedent_table = SpanTable(query.words, ranges)
            antecedents = (self.antecedent_spans or self.spans)(vectors, antecedent_table)
        anaphors = table.index if query.anaphors is None else query.anaphors
        anaphor_vectors = mentions.index_select(0, anaphors)
        size = _BLOCK if anaphors.is_cpu else _GPU_BLOCK
        blocks = self.candidates(anaphors, mentions, table, antecedent_table, size)
        projected = self.pairs.antecedent(antecedents)
        terms = self.pairs.terms

        def score(index: Tensor, block: Tensor, found: tuple[Candidates, Candidates]) -> Tensor:
            rows = Rows(table, index[:, None]), Rows(antecedent_table, found[0].indices)
            sentences = self._sentences(vectors, rows[0]) if "sentence" in terms else None
            return self.pairs(block, antecedents, projected, rows, sentences)

        scored = map(score, anaphors.split(size), anaphor_vectors.split(size), blocks)
        logits = join_blocks(scored, len(anaphors))
        anaphor_logits = self.anaphor(anaphor_vectors).float()
        kept = _join([kept for kept, _ in blocks])
        return Ranking(
            anaphors=anaphors,
            antecedents=query.spans if ranges is None else ranges,
            candidates=kept.indices,
            scores=kept.scores + logits[..., 0] + anaphor_logits[:, :1] * ("anaphor" in terms),
            pair_logits=logits[..., 1:],
            anaphor_logits=anaphor_logits,
            pool=_join([pool for _, pool in blocks]) if self.training else None,
        )

    def _sentences(self, vectors: Vectors, anaphors: Rows) -> Tensor:
        ends = anaphors.start - anaphors.position, anaphors.start + anaphors.remaining
        table = SpanTable(anaphors.words, torch.cat(ends, 1))
        return (self.antecedent_spans or self.spans)(vectors, table)


def _join(blocks: list[Candidates]) -> Candidates:
    return Candidates(*(torch.cat(column) for column in zip(*blocks, strict=True)))
