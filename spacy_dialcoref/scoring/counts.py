"""What a metric counts in one document. Counts are summed first and divided last."""

from collections.abc import Iterable
from typing import NamedTuple


class Counts(NamedTuple):
    recalled: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0

    @property
    def recall(self) -> float:
        return self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    def scores(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def set_counts(key: set, response: set) -> Counts:
    shared = len(key & response)
    return Counts(shared, len(key), shared, len(response))
