"""The counts of each track in one document."""

from collections.abc import Callable, Iterable, Sequence

from ..dialogue import Dialogue, Entity, Mention
from . import metrics
from .clusters import build_side
from .comparison import Comparison, Metric
from .counts import Counts, set_counts
from .mode import Mode
from .span_matching import Matcher, Span, exact_span

METRICS: dict[str, Metric] = {
    "muc": metrics.muc,
    "bcub": metrics.b_cubed,
    "ceafe": metrics.ceaf_entities,
    "ceafm": metrics.ceaf_mentions,
    "lea": metrics.lea,
}
BLANC_HALVES: dict[str, Metric] = {
    "links": metrics.blanc_links,
    "non-links": metrics.blanc_non_links,
}


def count_coreference(
    key: Sequence[Entity], response: Sequence[Entity], names: Iterable[str], mode: Mode
) -> dict[str, Counts]:
    """The counts of each metric. BLANC has two for each half: as scored, and over all clusters."""
    matcher = Matcher(use_min=mode.use_min)
    sides = build_side(key, matcher.span, mode), build_side(response, exact_span, mode)
    comparison = Comparison(*sides, matcher)
    count = comparison.count_sets if mode.only_split_antecedents else comparison.count
    counts = {}
    for name in names:
        if name == "mentions":
            counts[name] = set_counts(*(set(side.cluster_of) for side in sides))
        elif name == "blanc":
            for half, metric in BLANC_HALVES.items():
                counts[half] = count(metric)
                whole = metric(comparison, {}) if mode.only_split_antecedents else counts[half]
                counts[f"all {half}"] = whole
        else:
            counts[name] = count(METRICS[name])
    return counts


def count_deixis(
    key: Dialogue, response: Dialogue, names: Iterable[str], mode: Mode
) -> dict[str, Counts]:
    mode = Mode(use_min=mode.use_min)
    return count_coreference(key.deixis_chains, response.deixis_chains, names, mode)


def count_markables(key: Dialogue, response: Dialogue) -> Counts:
    spans = (
        {mention for entity in dialogue.entities for mention in entity.mentions}
        for dialogue in (key, response)
    )
    return set_counts(*spans)


def count_non_referring(key: Dialogue, response: Dialogue, mode: Mode) -> Counts:
    matcher = Matcher(use_min=mode.use_min)
    expected = [set(matcher.matches(matcher.span(mention))) for mention in _non_referring(key)]
    given = list(map(exact_span, _non_referring(response)))
    all_given, acceptable = set(given), set().union(*expected)
    found = sum(not matches.isdisjoint(all_given) for matches in expected)
    spurious = sum(span not in acceptable for span in given)
    return Counts(found, len(expected), found, found + spurious)


def count_bridging(key: Dialogue, response: Dialogue, mode: Mode) -> dict[str, Counts]:
    matcher = Matcher(use_min=mode.use_min)
    expected, given = _anchors(key, matcher.span), _anchors(response, exact_span)
    shared = expected.keys() & given.keys()
    cluster_of = build_side(key.entities, matcher.span, mode).cluster_of if shared else {}
    found = {"recognition": len(shared), "mention": 0, "entity": 0}
    for anaphor in shared:
        right, chosen = expected[anaphor], given[anaphor]
        same_mention = chosen in matcher.matches(right)
        same_entity = right in cluster_of and cluster_of[right] == cluster_of.get(chosen)
        found["mention"] += same_mention
        found["entity"] += same_mention or same_entity
    return {name: Counts(count, len(expected), count, len(given)) for name, count in found.items()}


def _non_referring(dialogue: Dialogue) -> list[Mention]:
    entities = (entity for entity in dialogue.entities if not entity.referring)
    return [mention for entity in entities for mention in entity.mentions[:1]]


def _anchors(dialogue: Dialogue, span: Callable[[Mention], Span]) -> dict[Span, Span]:
    """Of several links from one anaphor, the last counts."""
    return {span(link.anaphor): span(link.anchor) for link in dialogue.bridges}
