"""Finding mentions among all the spans of a sentence, and classifying those that were found."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .span_vectors import SpanEncoder, Vectors, feed_forward, join_blocks
from .word_table import Query, SpanTable, WordTable

# Spans are scored this many at a time, so that memory does not grow with the document.
_BLOCK = 4096
# For the same reason, prediction takes only the words of this many spans at a time.
_LARGE_BLOCK = 8 * _BLOCK


class SpanScores(NamedTuple):
    """spans: (spans, 2), in opening order. logits: (spans,)."""

    spans: Tensor
    logits: Tensor


def enumerate_spans(words: WordTable, max_width: int | None, first: int = 0) -> Tensor:
    """Every span inside a sentence, and so inside a turn, in opening order. Returns (spans, 2)."""
    remaining = words.remaining[first:]
    counts = remaining.clamp(max=max_width) if max_width else remaining
    starts = torch.repeat_interleave(counts)
    widths = counts.cumsum(0)[starts] - torch.arange(len(starts), device=starts.device)
    return torch.stack([starts, starts + widths], 1) + first


class MentionScorer(nn.Module):
    """Scores a span by its first word, last word and width, with no pruning.

    With no `max_width`, spans are of any width, and the width is no part of the score.
    """

    def __init__(
        self, *, width: int, hidden: int, depth: int, max_width: int | None, dropout: float
    ) -> None:
        super().__init__()
        self.max_width = max_width

        def boundary() -> nn.Sequential:
            # Layers beyond the first run per word, not per span, where they cost 30 times less.
            layers: list[nn.Module] = [nn.Linear(width, hidden)]
            for _ in range(depth - 1):
                layers += [nn.GELU(), nn.Linear(hidden, hidden)]
            return nn.Sequential(*layers)

        self.dropout = nn.Dropout(dropout)
        self.first, self.last = boundary(), boundary()
        self.widths = nn.Embedding(max_width or 1, hidden)
        self.output = nn.Linear(hidden, 1)
        nn.init.normal_(self.widths.weight, std=0.1)
        # Few spans are mentions. Starting from that keeps the first steps small.
        nn.init.constant_(self.output.bias, -3.0)

    def forward(self, vectors: Vectors, query: Query) -> SpanScores:
        spans = enumerate_spans(query.words, self.max_width, query.first_word)
        if self.training:
            return SpanScores(spans, self._score(self.dropout(vectors[:]), spans))
        # Filled in place: small results kept between large temporaries fragment the heap.
        logits = torch.empty(len(spans), device=spans.device)
        for block, own in zip(spans.split(_LARGE_BLOCK), logits.split(_LARGE_BLOCK), strict=True):
            low, high = int(block[0, 0]), int(block[:, 1].max())
            own[:] = self._score_quickly(vectors[low:high], block - low)
        return SpanScores(spans, logits)

    def _score(self, vectors: Tensor, spans: Tensor) -> Tensor:
        first, last = self.first(vectors), self.last(vectors)
        logits = []
        for block in spans.split(_BLOCK) if spans.is_cpu else [spans]:
            starts, ends = block.unbind(1)
            hidden = first.index_select(0, starts).add_(last.index_select(0, ends - 1))
            widths = self.widths((ends - starts - 1) * bool(self.max_width))
            logits.append(self.output(hidden.add_(widths).relu_())[:, 0])
        return torch.cat(logits).float()

    def _score_quickly(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """The same, with a span's three parts gathered and summed in one pass."""
        parts = torch.cat([self.first(vectors), self.last(vectors), self.widths.weight])
        starts, ends = spans.unbind(1)
        widths = (ends - starts - 1) * bool(self.max_width)
        rows = torch.stack([starts, len(vectors) + ends - 1, 2 * len(vectors) + widths], 1)
        blocks = (nn.functional.embedding_bag(own, parts, mode="sum") for own in rows.split(_BLOCK))
        return torch.cat([self.output(hidden.relu_())[:, 0] for hidden in blocks]).float()


class MentionClassifier(nn.Module):
    """One logit for each of the given spans."""

    def __init__(self, *, spans: SpanEncoder, hidden: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.spans = spans
        self.hidden = nn.Linear(spans.width, hidden)
        self.output = feed_forward(hidden=hidden, depth=depth, outputs=1, dropout=dropout)

    def forward(self, vectors: Vectors, query: Query) -> SpanScores:
        blocks = self.spans.blocks(vectors, SpanTable(query.words, query.spans))
        logits = join_blocks(map(self.output, map(self.hidden, blocks)), len(query.spans))
        return SpanScores(query.spans, logits[:, 0].float())
