"""A dialogue's annotations as values for the MISC column."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ...dialogue import Dialogue, Entity, Mention
from ...errors import warn
from .escapes import escape_field

ENTITY_FIELDS = "eid-etype-head-other"

# By token, then by MISC key.
Marks = dict[int, dict[str, str]]


def mark_annotations(dialogue: Dialogue, numbers: Iterator[int]) -> Marks:
    """`numbers` gives the entity ids, which CorefUD wants to be unique through a whole file."""
    marks: Marks = defaultdict(dict)
    entities = [_writable(entity, dialogue, cut=True) for entity in dialogue.entities]
    chains = [_writable(chain, dialogue, cut=False) for chain in dialogue.deixis_chains]
    labels = _mark_entities(marks, entities, numbers, "Entity", "SplitAnte")
    _mark_entities(marks, chains, numbers, "Deixis", "DeixisSplitAnte")
    _mark_bridges(marks, dialogue, {m: labels[e.id] for e in entities for m in e.mentions})
    return marks


def _writable(entity: Entity, dialogue: Dialogue, *, cut: bool) -> Entity:
    """Readers refuse a mention across sentences, and pair an entity's brackets as nested."""
    kept: list[Mention] = []
    taken: list[tuple[int, int]] = []
    for mention in entity.mentions:
        index = bisect_right(dialogue.utterances, mention.start, key=lambda span: span.start)
        sentence = dialogue.utterances[index - 1]
        parts = tuple(part for part in mention.earlier_parts if part[0] >= sentence.start)
        if cut and (mention.end > sentence.end or parts != mention.earlier_parts):
            _warn(dialogue, mention, "was cut to one sentence")
            mention = replace(mention, end=min(mention.end, sentence.end), earlier_parts=parts)
        if any(a < c < b < d or c < a < d < b for a, b in taken for c, d in _parts(mention)):
            _warn(dialogue, mention, "was left out, as it crosses another of its entity")
        else:
            kept.append(mention)
            taken.extend(part for part in _parts(mention) if part[1] - part[0] > 1)
    return replace(entity, mentions=tuple(kept))


def _warn(dialogue: Dialogue, mention: Mention, what: str) -> None:
    warn(f"CorefUD: in {dialogue.id!r}, the mention {dialogue.text_of(mention)!r} {what}")


def _parts(mention: Mention) -> list[tuple[int, int]]:
    return [*mention.earlier_parts, (mention.start, mention.end)]


def _mark_entities(
    marks: Marks, entities: list[Entity], numbers: Iterator[int], key: str, split_key: str
) -> dict[str, str]:
    labels = {entity.id: f"e{next(numbers)}" for entity in entities if entity.mentions}
    spans = []
    for entity in filter(lambda entity: entity.mentions, entities):
        for mention in entity.mentions:
            fields, parts = _fields(mention, entity, labels[entity.id]), _parts(mention)
            for number, (start, end) in enumerate(parts, 1):
                suffix = f"[{number}/{len(parts)}]" if len(parts) > 1 else ""
                spans.append((start, end, labels[entity.id] + suffix, fields))
        for member in filter(labels.__contains__, entity.members):
            link = f"{labels[member]}<{labels[entity.id]}"
            _append(marks[_parts(entity.mentions[0])[0][0]], split_key, link)
    # Outer brackets open first. Closings go before everything else on their word, inner first.
    for start, end, label, fields in sorted(spans, key=lambda span: (span[0], -span[1])):
        closing = ")" if end - start == 1 else ""
        marks[start][key] = marks[start].get(key, "") + f"({label}-{fields}{closing}"
        if not closing:
            marks[end - 1][key] = f"{label})" + marks[end - 1].get(key, "")
    return labels


def _fields(mention: Mention, entity: Entity, label: str) -> str:
    other: dict[str, object] = {**dict(mention.attributes)}
    kind, head = other.pop("etype", ""), str(other.pop("head", ""))
    if not head.isdecimal() or not 0 < int(head) <= sum(b - a for a, b in _parts(mention)):
        head = "1"
    other |= {"_id": mention.id, "_score": mention.score}
    if mention is entity.mentions[0]:
        other |= {
            "_entity": None if entity.id == label else entity.id,
            "_name": entity.name,
            "_participant": entity.participant,
            "_referring": None if entity.referring else "no",
        }
    pairs = ",".join(
        f"{escape_field(name)}:{escape_field(str(value))}"
        for name, value in other.items()
        if value is not None
    )
    return f"{escape_field(str(kind))}-{head}-{pairs}".rstrip("-")


def _mark_bridges(marks: Marks, dialogue: Dialogue, labels: dict[Mention, str]) -> None:
    for bridge in dialogue.bridges:
        misc = marks[_parts(bridge.anaphor)[0][0]]
        relation = escape_field(bridge.relation or "").replace("%2D", "-")
        anchor, anaphor = labels.get(bridge.anchor), labels.get(bridge.anaphor)
        if anchor and anaphor and anchor != anaphor:
            _append(misc, "Bridge", f"{anchor}<{anaphor}:{relation}".rstrip(":"))
        # `Bridge` links two different entities, so it cannot say which mention is the anchor.
        words = "<".join(f"{m.start + 1}-{m.end}" for m in (bridge.anchor, bridge.anaphor))
        _append(
            misc,
            "ExactBridge",
            f"{words}:{relation}:{'' if bridge.score is None else bridge.score}",
        )


def _append(misc: dict[str, str], key: str, item: str) -> None:
    misc[key] = f"{misc[key]},{item}" if key in misc else item
