"""The scores of each track over a corpus, as fractions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ..dialogue import Dialogue
from ..errors import DialcorefError
from .counts import Counts, total
from .documents import Pair, align
from .mode import DEFAULT, Mode
from .tallies import (
    BLANC_HALVES,
    count_bridging,
    count_coreference,
    count_deixis,
    count_markables,
    count_non_referring,
)

CONLL = ("muc", "bcub", "ceafe")
ALL = (*CONLL, "ceafm", "lea", "blanc", "mentions")


def score(
    keys: Iterable[Dialogue],
    responses: Iterable[Dialogue],
    *,
    mode: Mode = DEFAULT,
    allow_mismatch: bool = False,
) -> dict[str, Any]:
    """Every track, with documents matched by id as `align` does it."""
    return score_pairs(align(keys, responses, allow_mismatch=allow_mismatch), mode=mode)


def score_pairs(pairs: Iterable[Pair], *, mode: Mode = DEFAULT) -> dict[str, Any]:
    """Every track, over (key, response) pairs whose ids are not consulted."""
    pairs = list(pairs)
    return {
        "identity": score_identity(pairs, mode=mode),
        "non_referring": score_non_referring(pairs, mode=mode),
        "deixis": score_deixis(pairs, mode=mode),
        "bridging": score_bridging(pairs, mode=mode),
    }


def score_identity(
    pairs: Iterable[Pair], *, metrics: Sequence[str] = ALL, mode: Mode = DEFAULT
) -> dict[str, Any]:
    """The chosen metrics, and "conll" if its three are among them."""
    counts = (count_coreference(k.entities, r.entities, metrics, mode) for k, r in pairs)
    return _coreference_scores(counts, metrics)


def score_deixis(
    pairs: Iterable[Pair], *, metrics: Sequence[str] = ALL, mode: Mode = DEFAULT
) -> dict[str, Any]:
    """The metrics of `score_identity`, with anaphors and utterances alike as mentions."""
    return _coreference_scores((count_deixis(*pair, metrics, mode) for pair in pairs), metrics)


def score_bridging(pairs: Iterable[Pair], *, mode: Mode = DEFAULT) -> dict[str, dict[str, float]]:
    """Anaphors found ("recognition"), and with the right "mention" or "entity" as their anchor."""
    totals = _totals(count_bridging(*pair, mode) for pair in pairs)
    return {name: totals[name].scores() for name in ("recognition", "mention", "entity")}


def score_non_referring(pairs: Iterable[Pair], *, mode: Mode = DEFAULT) -> dict[str, float]:
    return total(count_non_referring(*pair, mode) for pair in pairs).scores()


def score_markables(pairs: Iterable[Pair]) -> dict[str, float]:
    """How well the spans of all entities were found, referring or not."""
    return total(count_markables(*pair) for pair in pairs).scores()


def _totals(documents: Iterable[dict[str, Counts]]) -> dict[str, Counts]:
    totals: dict[str, Counts] = defaultdict(Counts)
    for document in documents:
        for name, counts in document.items():
            totals[name] = total((totals[name], counts))
    return totals


def _coreference_scores(
    documents: Iterable[dict[str, Counts]], metrics: Sequence[str]
) -> dict[str, Any]:
    if unknown := [name for name in metrics if name not in ALL]:
        raise DialcorefError(f"No metric is called {unknown[0]!r}. Choose from {', '.join(ALL)}.")
    totals = _totals(documents)
    scores: dict[str, Any] = {}
    if set(CONLL) <= set(metrics):
        scores["conll"] = sum(totals[name].f1 for name in CONLL) / len(CONLL)
    for name in metrics:
        scores[name] = _blanc(totals) if name == "blanc" else totals[name].scores()
    return scores


def _blanc(totals: dict[str, Counts]) -> dict[str, float]:
    """The mean of the halves that have anything to count, so F1 is no harmonic mean."""
    halves = [totals[half].scores() for half in BLANC_HALVES if any(totals[f"all {half}"])]
    halves = halves or [Counts().scores()]
    return {name: sum(half[name] for half in halves) / len(halves) for name in halves[0]}
