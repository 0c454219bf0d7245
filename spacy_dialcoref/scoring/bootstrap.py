"""How much a score depends on which documents happen to be in the key."""

from collections.abc import Iterable, Sequence

from ..errors import DialcorefError
from .counts import Counts
from .documents import Pair
from .mode import DEFAULT, Mode
from .tallies import count_bridging, count_coreference, count_deixis
from .tracks import CONLL

Intervals = dict[str, dict[str, float]]
# A track's score is the mean F1 of these places in a document's list of counts.
_TRACKS = {"identity": slice(0, 3), "deixis": slice(3, 6), "bridging": slice(6, 7)}


def intervals(
    pairs: Iterable[Pair], *, samples: int = 1000, seed: int = 0, mode: Mode = DEFAULT
) -> Intervals:
    """95% percentile intervals, from drawing documents with replacement.

    Gives {"value", "low", "high"} for "identity" and "deixis" (CoNLL) and "bridging" (entity F1).
    """
    return _bootstrap([(1, list(pairs))], samples, seed, mode)


def difference_intervals(
    pairs: Iterable[Pair],
    baseline: Iterable[Pair],
    *,
    samples: int = 1000,
    seed: int = 0,
    mode: Mode = DEFAULT,
) -> Intervals:
    """`intervals` for the score of `pairs` less that of `baseline`, on the same draws."""
    pairs, baseline = list(pairs), list(baseline)
    if [key.words for key, _ in pairs] != [key.words for key, _ in baseline]:
        raise DialcorefError("Both responses must be paired with the same keys, in the same order.")
    return _bootstrap([(1, pairs), (-1, baseline)], samples, seed, mode)


def _bootstrap(
    systems: Sequence[tuple[int, list[Pair]]], samples: int, seed: int, mode: Mode
) -> Intervals:
    import numpy  # Plain scoring starts faster without it.

    size = len(systems[0][1])
    if not size or samples < 1:
        raise DialcorefError("An interval needs at least one document and one sample.")
    # Each is (documents, counts, 4).
    tables = [(sign, numpy.array([_counts(p, mode) for p in pairs])) for sign, pairs in systems]

    def evaluate(documents: numpy.ndarray) -> numpy.ndarray:
        totals = ((sign, table[documents].sum(axis=0).tolist()) for sign, table in tables)
        return numpy.sum([sign * numpy.array(_scores(rows)) for sign, rows in totals], axis=0)

    generator = numpy.random.default_rng(seed)
    draws = [evaluate(generator.integers(size, size=size)) for _ in range(samples)]
    lows, highs = numpy.percentile(draws, [2.5, 97.5], axis=0).tolist()
    values = evaluate(numpy.arange(size)).tolist()
    return {
        track: {"value": value, "low": low, "high": high}
        for track, value, low, high in zip(_TRACKS, values, lows, highs, strict=True)
    }


def _counts(pair: Pair, mode: Mode) -> list[Counts]:
    key, response = pair
    return [
        *count_coreference(key.entities, response.entities, CONLL, mode).values(),
        *count_deixis(key, response, CONLL, mode).values(),
        count_bridging(key, response, mode)["entity"],
    ]


def _scores(rows: list[list[float]]) -> list[float]:
    f1s = [Counts(*row).f1 for row in rows]
    return [sum(f1s[places]) / len(f1s[places]) for places in _TRACKS.values()]
