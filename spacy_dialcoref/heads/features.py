"""Features of an anaphor and a candidate antecedent. A config picks them by name."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..errors import DialcorefError
from .word_table import Group, Rows, look_up

# The buckets of Lee et al. (2017) are 0, 1, 2, 3, 4, 5-7, 8-15, 16-31, 32-63 and 64+.
_BUCKETS = torch.bucketize(
    torch.arange(257), torch.tensor([1, 2, 3, 4, 5, 8, 16, 32, 64, 128, 256]), right=True
)


class Feature(NamedTuple):
    """`compute` takes (anaphors, 1) and (anaphors, candidates) rows, and stays under `size`."""

    size: int
    compute: Callable[[Rows, Rows], Tensor]


def bucket(distance: Tensor, count: int = 10) -> Tensor:
    table = _BUCKETS.to(distance.device).clamp(max=count - 1)
    return look_up(table, distance.clamp(0, len(table) - 1))


def _bits(*flags: Tensor) -> Tensor:
    value = flags[0].long()
    for flag in flags[1:]:
        value = value * 2 + flag
    return value


def _speakers(anaphor: Rows, antecedent: Rows) -> Tensor:
    """The same speaker (3), a reply to the other (2), the other way round (1), or neither (0)."""
    replies = anaphor.previous_speaker == antecedent.speaker
    answered = antecedent.next_speaker == anaphor.speaker
    adjacent = torch.where(replies, 2, answered.long())
    return torch.where(anaphor.speaker == antecedent.speaker, 3, adjacent)


def _pronouns(anaphor: Rows, antecedent: Rows) -> Tensor:
    return (anaphor.group * len(Group) + antecedent.group) * 4 + _speakers(anaphor, antecedent)


def _names(anaphor: Rows, antecedent: Rows) -> Tensor:
    known = antecedent.named >= 0
    addressed = (antecedent.named == anaphor.next_speaker) | (
        antecedent.named == anaphor.previous_speaker
    )
    return _bits(
        anaphor.named == antecedent.speaker,
        antecedent.named == anaphor.speaker,
        known & addressed,
        known & (antecedent.named == anaphor.named),
    )


def _strings(anaphor: Rows, antecedent: Rows) -> Tensor:
    same_string, same_head = anaphor.string == antecedent.string, anaphor.head == antecedent.head
    return _bits(anaphor.group > 0, same_string, same_head)


FEATURES: dict[str, Feature] = {
    "mention_distance": Feature(10, lambda a, b: bucket(a.index - b.index)),
    "long_mention_distance": Feature(12, lambda a, b: bucket(a.index - b.index, 12)),
    "word_distance": Feature(12, lambda a, b: bucket(a.start - b.end, 12)),
    "sentence_distance": Feature(10, lambda a, b: bucket(a.sentence - b.sentence)),
    "content_distance": Feature(10, lambda a, b: bucket(a.content_sentence - b.content_sentence)),
    "turn_distance": Feature(10, lambda a, b: bucket(a.turn - b.turn)),
    "same_speaker": Feature(2, lambda a, b: _bits(a.speaker == b.speaker)),
    "speakers": Feature(8, lambda a, b: a.crowded * 4 + _speakers(a, b)),
    "pronouns": Feature(len(Group) ** 2 * 4, _pronouns),
    "names": Feature(16, _names),
    "quotation": Feature(4, lambda a, b: _bits(a.quoted, b.quoted)),
    "strings": Feature(8, _strings),
    "openings": Feature(8, lambda a, b: _bits(a.opening == b.opening, a.width == 1, b.width == 1)),
    "nesting": Feature(4, lambda a, b: _bits(b.end > a.start, b.end == a.end)),
    "anaphor_position": Feature(8, lambda a, b: bucket(a.position, 8)),
    "antecedent_width": Feature(10, lambda a, b: bucket(b.width)),
    "antecedent_entity_size": Feature(8, lambda a, b: bucket(b.entity_size, 8)),
}


class FeatureEmbedding(nn.Module):
    """One embedding table for several features."""

    offsets: Tensor

    def __init__(self, *, names: Sequence[str], width: int) -> None:
        super().__init__()
        if unknown := [name for name in names if name not in FEATURES]:
            raise DialcorefError(f"Unknown features {unknown}. Choose from {sorted(FEATURES)}.")
        self.names = list(names)
        *offsets, total = accumulate((FEATURES[name].size for name in names), initial=0)
        self.register_buffer("offsets", torch.tensor(offsets, dtype=torch.long), persistent=False)
        self.table = nn.Embedding(total, width)

    def forward(self, anaphors: Rows, antecedents: Rows) -> Tensor:
        """Returns (anaphors, candidates, features, width)."""
        indices = self.indices(anaphors, antecedents)
        if self.table.embedding_dim == 1 and not self.training:
            return look_up(self.table.weight[:, 0], indices)[..., None]
        return self.table(indices)

    def indices(self, anaphors: Rows, antecedents: Rows) -> Tensor:
        shape = antecedents.index.shape
        values = [FEATURES[n].compute(anaphors, antecedents).expand(shape) for n in self.names]
        indices = torch.stack(values, -1) if values else self.offsets.expand(*shape, 0)
        return indices + self.offsets

    def project(self, anaphors: Rows, antecedents: Rows, weight: Tensor) -> Tensor:
        """A linear layer over the embeddings, applied to the table and not to every pair.

        weight: (outputs, features * width). Returns (anaphors * candidates, outputs).
        """
        tables = self.table.weight.split([FEATURES[name].size for name in self.names])
        parts = zip(tables, weight.split(self.table.embedding_dim, 1), strict=True)
        projected = torch.cat([table @ part.T for table, part in parts])
        indices = self.indices(anaphors, antecedents).flatten(0, 1)
        return nn.functional.embedding_bag(indices, projected, mode="sum")
