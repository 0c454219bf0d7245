"""Choosing the antecedents worth scoring, at a cost in line with the document's length."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .constraints import OTHER_OWNER_COST, check_reading, conflicts, other_owners
from .features import FeatureEmbedding
from .word_table import Query, Rows, SpanTable

# Adam moves a weight by about one learning rate a step: too little for a logit of its own.
_BIAS_SCALE = 5.0


class Candidates(NamedTuple):
    """Both are (anaphors, candidates). An empty place scores -inf, and its index is arbitrary."""

    indices: Tensor
    scores: Tensor


class EarlierMentions(nn.Module):
    """Coarse-to-fine pruning (Lee et al., 2018): a bilinear score picks `top_k` from a pool.

    reach: the pool is this many mentions back, or all of them if 0;
    far: and beyond those, the last few with the same string, head, or first word of a name.
    nearest: how many are kept whatever they score.
    coarse_width: the rank of the bilinear form, or full rank if 0.
    """

    def __init__(
        self,
        *,
        width: int,
        top_k: int,
        reach: int,
        far: int,
        nearest: int,
        coarse_width: int,
        features: Sequence[str],
        constraints: str,
    ) -> None:
        super().__init__()
        self.top_k, self.reach, self.far, self.nearest = top_k, reach, far, nearest
        self.constraints = check_reading(constraints)
        self.query = nn.Linear(width, coarse_width or width)
        self.key = nn.Linear(width, coarse_width) if coarse_width else nn.Identity()
        self.biases = FeatureEmbedding(names=features, width=1)
        nn.init.zeros_(self.biases.table.weight)
        nn.init.normal_(self.query.weight, std=0.1 / width**0.5)

    def antecedent_spans(self, query: Query) -> Tensor | None:
        """None: antecedents come from the same spans as anaphors."""
        return None

    def forward(
        self, anaphors: Tensor, vectors: Tensor, table: SpanTable, _: SpanTable, block: int
    ) -> list[tuple[Candidates, Candidates]]:
        """The kept candidates and the whole pool, for each block of anaphors.

        anaphors: (anaphors,), ascending indices into `table`. vectors: (spans, width).
        """
        keys = self.key(vectors)
        queries = self.query(vectors.index_select(0, anaphors)) / keys.shape[1] ** 0.25
        longest = int(table.document.bincount().max())
        reach = max(1, min(self.reach or longest, longest - 1))
        far = _far_mentions(table, reach, self.far if reach < longest - 1 else 0)
        blocks = zip(anaphors.split(block), queries.split(block), strict=True)
        pools = [self._pool(rows, queries, keys, table, reach, far) for rows, queries in blocks]
        return [(self._prune(pool), pool) for pool in pools]

    def _pool(
        self, rows: Tensor, queries: Tensor, keys: Tensor, table: SpanTable, reach: int, far: Tensor
    ) -> Candidates:
        near = rows[:, None] - torch.arange(1, reach + 1, device=rows.device)
        indices = torch.cat([near, far[rows]], 1)
        present, indices = indices >= 0, indices.clamp(min=0)
        low, high = max(0, int(rows[0]) - reach), int(rows[-1]) + 1
        near_scores = (queries @ keys[low:high].T).gather(1, indices[:, :reach] - low)
        far_keys = nn.functional.embedding(indices[:, reach:], keys)
        scores = torch.cat([near_scores, (far_keys * queries[:, None]).sum(-1)], 1).float()
        anaphors, antecedents = Rows(table, rows[:, None]), Rows(table, indices)
        scores = scores + _BIAS_SCALE * self.biases(anaphors, antecedents).sum((2, 3))
        if table.mention_score is not None:
            scores = scores + anaphors.mention_score + antecedents.mention_score
        if self.constraints == "dialogue":
            scores = scores - OTHER_OWNER_COST * other_owners(anaphors, antecedents)
        present &= anaphors.document == antecedents.document
        present &= ~conflicts(anaphors, antecedents, reading=self.constraints)
        return Candidates(indices, scores.masked_fill(~present, -torch.inf))

    def _prune(self, pool: Candidates) -> Candidates:
        priority = pool.scores.detach().clone()
        priority[:, : self.nearest] += 1e4
        kept = priority.topk(min(self.top_k, priority.shape[1]), dim=1).indices
        return Candidates(pool.indices.gather(1, kept), pool.scores.gather(1, kept))


class NearestMentions(nn.Module):
    """The `count` mentions before the anaphor, or all of them if 0, with no coarse score."""

    def __init__(self, *, count: int) -> None:
        super().__init__()
        self.count = count

    def antecedent_spans(self, query: Query) -> Tensor | None:
        return None

    def forward(
        self, anaphors: Tensor, _: Tensor, table: SpanTable, __: SpanTable, block: int
    ) -> list[tuple[Candidates, Candidates]]:
        longest = int(table.document.bincount().max())
        count = max(1, min(self.count or longest, longest - 1))
        return _preceding(anaphors, count, anaphors, table, table, block)


class RecentUtterances(nn.Module):
    """The anaphor's own sentence and those before it, nearest first, whole and untrimmed."""

    def __init__(self, *, count: int) -> None:
        super().__init__()
        self.count = count

    def antecedent_spans(self, query: Query) -> Tensor | None:
        starts = (query.words.position == 0).nonzero()[:, 0]
        if query.first_word:
            starts = starts[max(int((starts < query.first_word).sum()) - self.count, 0) :]
        return torch.stack([starts, starts + query.words.remaining[starts]], 1)

    def forward(
        self, anaphors: Tensor, _: Tensor, table: SpanTable, utterances: SpanTable, block: int
    ) -> list[tuple[Candidates, Candidates]]:
        own = torch.searchsorted(utterances.start.contiguous(), table.start[anaphors], right=True)
        return _preceding(own, self.count, anaphors, table, utterances, block)


def _preceding(
    ends: Tensor, count: int, anaphors: Tensor, table: SpanTable, antecedents: SpanTable, block: int
) -> list[tuple[Candidates, Candidates]]:
    """For each anaphor, the `count` rows of `antecedents` before its end, nearest first."""
    indices = ends[:, None] - torch.arange(1, count + 1, device=ends.device)
    present, indices = indices >= 0, indices.clamp(min=0)
    present &= antecedents.document[indices] == table.document[anaphors, None]
    own = 0.0 if table.mention_score is None else table.mention_score[anaphors, None]
    scores = torch.where(present, own, -torch.inf)
    return [(c, c) for c in map(Candidates, indices.split(block), scores.split(block))]


def _far_mentions(table: SpanTable, reach: int, count: int) -> Tensor:
    """Look-alikes beyond the reach. Returns (spans, 3 * count), with -1 where there is none."""
    if not count:
        return table.index.new_empty(len(table.index), 0)
    # One speaker's "I" is like their "me", and unlike anyone else's.
    strings = torch.where(table.group > 0, table.group + 16 * table.speaker, table.string)
    found = _last_with_same(strings, reach, count)
    for keys, wanted in ((table.head, table.width > 0), (table.opening, table.width == 1)):
        more = _last_with_same(keys, reach, count)
        repeated = (more[:, :, None] == found[:, None, :]).any(-1)
        found = torch.cat([found, more.masked_fill(repeated | ~wanted[:, None], -1)], 1)
    return found


def _last_with_same(keys: Tensor, reach: int, count: int) -> Tensor:
    total = len(keys)
    index = torch.arange(total, device=keys.device)
    kinds = keys.unique(return_inverse=True)[1]
    ordered = (kinds * total + index).sort().values
    places = torch.searchsorted(ordered, kinds * total + (index - reach).clamp(min=0))
    places = places[:, None] - torch.arange(1, count + 1, device=keys.device)
    found = ordered[places.clamp(min=0)]
    return torch.where((places >= 0) & (found // total == kinds[:, None]), found % total, -1)
