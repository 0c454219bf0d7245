"""Scores equal to those of the Universal Anaphora scorer (Yu et al., 2022), for every track."""

from .bootstrap import difference_intervals, intervals
from .documents import align
from .mode import Mode
from .tracks import (
    ALL,
    CONLL,
    score,
    score_bridging,
    score_deixis,
    score_identity,
    score_markables,
    score_non_referring,
    score_pairs,
)

__all__ = [
    "ALL",
    "CONLL",
    "Mode",
    "align",
    "difference_intervals",
    "intervals",
    "score",
    "score_bridging",
    "score_deixis",
    "score_identity",
    "score_markables",
    "score_non_referring",
    "score_pairs",
]
