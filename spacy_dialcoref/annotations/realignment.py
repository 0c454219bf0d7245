"""Repairing our span groups after a Doc was retokenised.

spaCy leaves a group's token offsets as they were, so its spans read the wrong words, or raise.
"""

import struct
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from . import keys

# A serialised span. That is the only way to its character offsets, which are still right.
_SPAN = struct.Struct(">QQQllll")
# A span's id, knowledge base id, label, first character and end.
_Place = tuple[int, int, int, int, int]


def realign_spans(doc: Doc) -> None:
    if any(keys.is_ours(key) and _is_stale(doc, group) for key, group in doc.spans.items()):
        copy_groups(doc, doc)


def copy_groups(source: Doc, target: Doc) -> None:
    """Put our groups on the tokens of a Doc with the same text.

    A turn or a given span that starts or ends inside a token grows to hold all of it. A resolved
    mention is dropped instead: "her bicycle" is no mention of the owner that "her" stood for.
    """
    starts, ends = {token.idx for token in target}, {token.idx + len(token) for token in target}
    groups = {key: group for key, group in source.spans.items() if keys.is_ours(key)}
    for key in filter(keys.is_ours, list(target.spans)):
        del target.spans[key]
    for key, group in groups.items():
        if "entity" in group.attrs:
            continue  # A cluster, which is made anew from its entity.
        places, attrs = list(_places(group)), group.attrs
        if key != keys.TURNS and attrs:
            attrs = deepcopy(attrs)
            places = [place for place in places if place[3] in starts and place[4] in ends]
            _drop_swallowed(attrs, starts, ends)
        spans = _spans(target, places)
        target.spans[key] = SpanGroup(target, name=key, spans=spans, attrs=attrs)
    if keys.MENTIONS in groups and "entities" in groups[keys.MENTIONS].attrs:
        rebuild_clusters(target)


def clear_clusters(doc: Doc) -> None:
    for key in [key for key in doc.spans if key.startswith(keys.CLUSTER_PREFIX)]:
        del doc.spans[key]


def rebuild_clusters(doc: Doc) -> None:
    clear_clusters(doc)
    linked = (e for e in doc.spans[keys.MENTIONS].attrs["entities"] if len(e["mentions"]) > 1)
    for number, entity in enumerate(linked, 1):
        key = f"{keys.CLUSTER_PREFIX}{number}"
        spans = _spans(doc, ((0, 0, 0, first, end) for first, end, *_ in entity["mentions"]))
        doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"entity": entity["id"]})


def _places(group: SpanGroup) -> Iterator[_Place]:
    stored: Any = srsly.msgpack_loads(group.to_bytes())
    for id_, kb_id, label, _, _, first, last in map(_SPAN.unpack, stored["spans"]):
        yield id_, kb_id, label, first, last


def _spans(doc: Doc, places: Iterable[_Place]) -> list[Span]:
    return [
        Span(doc, now.start, now.end, label, kb_id=kb_id, span_id=id_)
        for id_, kb_id, label, first, last in places
        if (now := doc.char_span(first, last, alignment_mode="expand"))
    ]


def _drop_swallowed(attrs: dict[str, Any], starts: set[int], ends: set[int]) -> None:
    def is_whole(mention: list[Any]) -> bool:
        return mention[0] in starts and mention[1] in ends

    for name in attrs.keys() & {"scores", "removed"}:
        attrs[name] = list(filter(is_whole, attrs[name]))
    if "links" in attrs:
        attrs["links"] = [
            link
            for link in attrs["links"]
            if is_whole(link["anaphor"]) and is_whole(link["anchor"])
        ]
    for name in attrs.keys() & {"entities", "chains"}:
        for entity in attrs[name]:
            # A chain of deixis opens with its utterance, which may grow.
            kept = int(name == "chains" and not entity["members"])
            mentions = entity["mentions"]
            entity["mentions"] = [*mentions[:kept], *filter(is_whole, mentions[kept:])]
            for _, candidates in entity.get("candidates", ()):
                candidates[:] = filter(is_whole, candidates)
        attrs[name] = [entity for entity in attrs[name] if entity["mentions"]]
        ids = {entity["id"] for entity in attrs[name]}
        for entity in attrs[name]:
            # Part of a set is not the set.
            entity["members"] = entity["members"] if ids.issuperset(entity["members"]) else []


def _is_stale(doc: Doc, group: SpanGroup) -> bool:
    try:
        for span in filter(len, group):
            first, last = doc[span.start], doc[span.end - 1]
            if (span.start_char, span.end_char) != (first.idx, last.idx + len(last)):
                return True
    except IndexError:
        return True
    return False
