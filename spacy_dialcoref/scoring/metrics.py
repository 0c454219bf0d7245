"""The coreference metrics, extended to split antecedents (Paun et al., 2023).

An aligned set mention counts as found to the degree that its members are. Link counts come from
tallies, never from a loop over pairs: a meeting's "I" has thousands of mentions.
"""

from collections import Counter
from collections.abc import Callable

from .assignment import Weights, best_total
from .clusters import Side
from .comparison import Comparison, Metric, Partners
from .counts import Counts

# For each aligned key cluster: its partner in the response, and the weight of its set mention.
Aligned = dict[int, tuple[int, float]]


def _both_ways(recall: Callable[[Comparison, Aligned], tuple[float, float]]) -> Metric:
    def metric(comparison: Comparison, partners: Partners) -> Counts:
        forward = {key: (other, c.recall) for key, (other, c) in partners.items() if c.recall}
        backward = {other: (key, c.precision) for key, (other, c) in partners.items() if c.correct}
        return Counts(*recall(comparison, forward), *recall(comparison.swapped, backward))

    return metric


@_both_ways
def muc(comparison: Comparison, aligned: Aligned) -> tuple[float, float]:
    """Vilain et al. (1995). Among the members of a set, singletons count too."""
    found, links = 0.0, 0
    for index, tally in enumerate(comparison.tallies):
        size = comparison.key.clusters[index].size
        if size == 1 and comparison.of_members:
            found += _is_singleton(tally, comparison.response)
            links += 1
            continue
        found += sum(tally.values()) - len(tally)
        links += size - 1
        if index in aligned and aligned[index][0] in tally:
            found += aligned[index][1]
    return found, links


@_both_ways
def b_cubed(comparison: Comparison, aligned: Aligned) -> tuple[float, float]:
    """Bagga and Baldwin (1998)."""
    found = 0.0
    for index, tally in enumerate(comparison.tallies):
        counts = _with_set(tally, aligned.get(index)).values()
        found += sum(count * count for count in counts) / comparison.key.clusters[index].size
    return found, comparison.key.size


def ceaf_mentions(comparison: Comparison, partners: Partners) -> Counts:
    """Luo (2005), with the similarity phi-3."""
    similarity = best_total(_overlaps(comparison, partners))
    return Counts(similarity, comparison.key.size, similarity, comparison.response.size)


def ceaf_entities(comparison: Comparison, partners: Partners) -> Counts:
    """Luo (2005), with the similarity phi-4."""
    key, response = comparison.key.clusters, comparison.response.clusters
    weights = {
        row: {i: 2 * count / (key[row].size + response[i].size) for i, count in overlap.items()}
        for row, overlap in _overlaps(comparison, partners).items()
    }
    similarity = best_total(weights)
    return Counts(similarity, len(key), similarity, len(response))


@_both_ways
def lea(comparison: Comparison, aligned: Aligned) -> tuple[float, float]:
    """Moosavi and Strube (2016)."""
    found = 0.0
    for index, tally in enumerate(comparison.tallies):
        cluster = comparison.key.clusters[index]
        if cluster.size == 1:
            found += _is_singleton(tally, comparison.response)
            continue
        links = _links(tally)
        if resolved := _resolve_set(comparison, aligned, index):
            target, weight = resolved
            # The official scorer also discounts each link that passes over the set mention.
            before = comparison.tally(cluster.spans[: cluster.position])
            passing = sum(count * (tally[other] - count) for other, count in before.items())
            links += weight * (passing + tally.get(target, 0)) - passing
        found += cluster.size * links / _pairs(cluster.size)
    return found, comparison.key.size


def blanc_links(comparison: Comparison, partners: Partners) -> Counts:
    """The coreference half of BLANC (Luo et al., 2014)."""
    aligned = _weighted_by_f1(partners)
    found = 0.0
    for index, tally in enumerate(comparison.tallies):
        found += _links(tally)
        if resolved := _resolve_set(comparison, aligned, index):
            spans, _, position = comparison.key.clusters[index]
            found += resolved[1] * comparison.tally(spans[position:]).get(resolved[0], 0)
            # For the mentions before a set mention, the official scorer forgets the alignment.
            if (identical := comparison.identical_set(index)) is not None:
                found += comparison.tally(spans[:position]).get(identical, 0)
    return Counts(found, _all_links(comparison.key), found, _all_links(comparison.response))


def blanc_non_links(comparison: Comparison, partners: Partners) -> Counts:
    """The non-coreference half of BLANC: pairs of mentions that are apart on both sides."""
    aligned = _weighted_by_f1(partners)
    found = earlier = 0.0
    earlier_in: Counter[int] = Counter()
    for index, tally in enumerate(comparison.tallies):
        tally = _with_set(tally, _resolve_set(comparison, aligned, index))
        found += sum(count * (earlier - earlier_in[other]) for other, count in tally.items())
        earlier += sum(tally.values())
        earlier_in.update(tally)
    key, response = (
        _pairs(side.size) - _all_links(side) for side in (comparison.key, comparison.response)
    )
    return Counts(found, key, found, response)


def _weighted_by_f1(partners: Partners) -> Aligned:
    return {key: (other, counts.f1) for key, (other, counts) in partners.items() if counts.f1}


def _overlaps(comparison: Comparison, partners: Partners) -> Weights:
    aligned = _weighted_by_f1(partners)
    return {row: _with_set(tally, aligned.get(row)) for row, tally in comparison.overlaps.items()}


def _resolve_set(comparison: Comparison, aligned: Aligned, index: int) -> tuple[int, float] | None:
    if index in aligned or not comparison.key.clusters[index].members:
        return aligned.get(index)
    identical = comparison.identical_set(index)
    return None if identical is None else (identical, 1.0)


def _with_set(tally: dict[int, float], resolved: tuple[int, float] | None) -> dict[int, float]:
    if resolved is None:
        return tally
    target, weight = resolved
    return {**tally, target: tally.get(target, 0) + weight}


def _is_singleton(tally: dict[int, float], other_side: Side) -> bool:
    return any(other_side.clusters[index].size == 1 for index in tally)


def _pairs(count: float) -> float:
    return count * (count - 1) / 2


def _links(tally: dict[int, float]) -> float:
    return sum(map(_pairs, tally.values()))


def _all_links(side: Side) -> float:
    return sum(_pairs(cluster.size) for cluster in side.clusters)
