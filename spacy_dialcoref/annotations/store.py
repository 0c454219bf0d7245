"""Reading and writing each layer of annotation on a Doc, in a Dialogue's terms.

A group that a component filled is marked `predicted`. Any other is *given*, by the user or by a
corpus, and its spans are respected.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..dialogue import (
    PRONOUN_LAYER,
    VERDICT_LAYER,
    Bridge,
    Dialogue,
    Entity,
    Mention,
    opening_order,
)
from ..english import Claim
from ..errors import DialcorefError
from . import keys
from .concatenation import file_spare
from .plain_data import (
    dump_bridge,
    dump_entity,
    dump_mention,
    load_bridge,
    load_entity,
    load_mention,
)
from .realignment import clear_clusters
from .token_map import Layout, layout_of

# Each layer's group, and what the group's attrs must hold if its spans do not say everything.
_LAYERS = {
    "mentions": (keys.MENTIONS, None),
    "identity": (keys.MENTIONS, "entities"),
    "non_referring": (keys.NON_REFERRING, None),
    "deixis": (keys.DEIXIS_ANAPHORS, "chains"),
    "bridging": (keys.BRIDGING_ANAPHORS, "links"),
    PRONOUN_LAYER: (keys.MENTIONS, PRONOUN_LAYER),
    VERDICT_LAYER: (keys.BRIDGING_ANAPHORS, VERDICT_LAYER),
}


def is_given(doc: Doc, key: str) -> bool:
    return key in doc.spans and not doc.spans[key].attrs.get("predicted", False)


def write_spans(doc: Doc, key: str, mentions: Iterable[Mention], **attrs: Any) -> None:
    spans = layout_of(doc).spans(doc, sorted(set(mentions), key=opening_order))
    # A second run then leaves the keys in the same order, and the Doc with the same bytes.
    doc.spans.pop(key, None)
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)
    file_spare(doc)


def read_spans(doc: Doc, key: str, layout: Layout | None = None) -> list[Mention]:
    """The spans of a group as mentions in opening order, with their scores if they have any."""
    layout = layout or layout_of(doc)
    group = doc.spans[key]
    scores = {(start, end): score for start, end, score in group.attrs.get("scores", ())}
    mentions = set()
    for span in group:
        characters = span.start_char, span.end_char
        start, end = layout.words(*characters)
        if start >= end:
            raise DialcorefError(
                f'doc.spans["{key}"] holds {span.text!r}, which is no part of what a speaker said.'
            )
        mentions.add(Mention(start, end, None, scores.get(characters)))
    return sorted(mentions, key=opening_order)


def write_mentions(doc: Doc, mentions: Sequence[Mention], *, predicted: bool) -> None:
    """Replace the mentions, and with them the entities that were made of the old ones."""
    layout = layout_of(doc)
    scores = [dump_mention(mention, layout)[:3] for mention in mentions]
    clear_clusters(doc)
    write_spans(doc, keys.MENTIONS, mentions, predicted=predicted, scores=scores)


def filter_mentions(doc: Doc, kept: Sequence[Mention], removed: Sequence[Mention]) -> None:
    """Leave only `kept` among the mentions, remembering the others for a second run."""
    layout = layout_of(doc)
    attrs = doc.spans[keys.MENTIONS].attrs
    removed_records = [dump_mention(mention, layout)[:3] for mention in removed]
    # On a second run there are entities whichever component came first.
    linked_first = attrs.get("linked_first", "entities" in attrs)
    changes = {"removed": removed_records, "linked_first": linked_first}
    write_spans(doc, keys.MENTIONS, kept, **{**attrs, **changes})


def unfiltered_mentions(doc: Doc) -> list[Mention]:
    """The mentions as they were before `filter_mentions`."""
    layout = layout_of(doc)
    removed = [load_mention(r, layout) for r in doc.spans[keys.MENTIONS].attrs.get("removed", ())]
    return sorted({*read_spans(doc, keys.MENTIONS), *removed}, key=opening_order)


def mentions_to_link(doc: Doc) -> list[Mention]:
    """The mentions that entities are made from: on a second run, the same as on the first."""
    if doc.spans[keys.MENTIONS].attrs.get("linked_first"):
        return unfiltered_mentions(doc)
    return read_spans(doc, keys.MENTIONS)


def write_addressees(doc: Doc, claims: Mapping[Mention, Claim]) -> None:
    layout = layout_of(doc)
    records = [[*layout.characters(m.start, m.end), list(claim[:2])] for m, claim in claims.items()]
    doc.spans[keys.MENTIONS].attrs["addressees"] = records


def read_addressees(doc: Doc) -> dict[Mention, Claim]:
    layout, records = layout_of(doc), doc.spans[keys.MENTIONS].attrs.get("addressees", ())
    return {Mention(*layout.words(start, end)): Claim(*claim) for start, end, claim in records}


def write_entities(doc: Doc, entities: Sequence[Entity]) -> None:
    layout = layout_of(doc)
    doc.spans[keys.MENTIONS].attrs["entities"] = [dump_entity(e, layout) for e in entities]
    clear_clusters(doc)
    linked = (entity for entity in entities if len(entity.mentions) > 1)
    for number, entity in enumerate(linked, 1):
        key = f"{keys.CLUSTER_PREFIX}{number}"
        spans = layout.spans(doc, entity.mentions)
        doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"entity": entity.id})


def has_entities(doc: Doc) -> bool:
    return keys.MENTIONS in doc.spans and "entities" in doc.spans[keys.MENTIONS].attrs


def read_entities(doc: Doc, layout: Layout | None = None) -> list[Entity]:
    """The referring entities. Mentions that nothing has linked yet are one entity each."""
    layout = layout or layout_of(doc)
    if has_entities(doc):
        return [load_entity(record, layout) for record in _stored(doc, keys.MENTIONS, "entities")]
    mentions = read_spans(doc, keys.MENTIONS, layout) if keys.MENTIONS in doc.spans else []
    return [Entity(str(number), (mention,)) for number, mention in enumerate(mentions, 1)]


def write_non_referring(doc: Doc, entities: Sequence[Entity]) -> None:
    layout = layout_of(doc)
    mentions = (mention for entity in entities for mention in entity.mentions)
    records = [dump_entity(entity, layout) for entity in entities]
    write_spans(doc, keys.NON_REFERRING, mentions, entities=records)


def read_non_referring(doc: Doc, layout: Layout) -> list[Entity]:
    if keys.NON_REFERRING in doc.spans and "entities" not in doc.spans[keys.NON_REFERRING].attrs:
        spans = enumerate(read_spans(doc, keys.NON_REFERRING, layout), 1)
        return [Entity(f"n{number}-Pseudo", (span,), referring=False) for number, span in spans]
    records = _stored(doc, keys.NON_REFERRING, "entities")
    return [load_entity(record, layout, referring=False) for record in records]


def write_deixis(doc: Doc, chains: tuple[Entity, ...], *, predicted: bool) -> None:
    layout = layout_of(doc)
    anaphors = [link.anaphor for link in Dialogue("", (), deixis_chains=chains).deixis]
    records = [dump_entity(chain, layout) for chain in chains]
    _write_anaphors(doc, keys.DEIXIS_ANAPHORS, anaphors, predicted=predicted, chains=records)


def read_deixis(doc: Doc, layout: Layout) -> tuple[Entity, ...]:
    return tuple(load_entity(r, layout) for r in _stored(doc, keys.DEIXIS_ANAPHORS, "chains"))


def write_bridges(doc: Doc, bridges: Sequence[Bridge], *, predicted: bool) -> None:
    layout = layout_of(doc)
    anaphors = [bridge.anaphor for bridge in bridges]
    records = [dump_bridge(bridge, layout) for bridge in bridges]
    _write_anaphors(doc, keys.BRIDGING_ANAPHORS, anaphors, predicted=predicted, links=records)


def read_bridges(doc: Doc, layout: Layout) -> tuple[Bridge, ...]:
    return tuple(load_bridge(r, layout) for r in _stored(doc, keys.BRIDGING_ANAPHORS, "links"))


def read_layers(doc: Doc) -> frozenset[str]:
    """The layers that are annotated in full. Given anaphors, with no links yet, are not."""
    layers = set()
    for layer, (key, content) in _LAYERS.items():
        if key in doc.spans and (content is None or content in doc.spans[key].attrs):
            layers.add(layer)
    return frozenset(
        layer for layer in layers if layer not in _stored(doc, _LAYERS[layer][0], "partial")
    )


def mark_partial(doc: Doc, layers: Iterable[str]) -> None:
    """Record that these layers hold some annotations, and that the rest is not known."""
    for layer in sorted(layers):
        doc.spans[_LAYERS[layer][0]].attrs.setdefault("partial", []).append(layer)


def _write_anaphors(
    doc: Doc, key: str, anaphors: list[Mention], *, predicted: bool, **attrs: Any
) -> None:
    if not predicted and key in doc.spans:
        # A given anaphor with nothing before it has no link, and is still given.
        anaphors = anaphors + read_spans(doc, key)
    write_spans(doc, key, anaphors, predicted=predicted, **attrs)


def _stored(doc: Doc, key: str, name: str) -> list[Any]:
    return doc.spans[key].attrs.get(name, []) if key in doc.spans else []
