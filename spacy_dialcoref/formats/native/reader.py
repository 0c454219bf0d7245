"""Reading our own JSON, as we write it or as a user does to supply mentions."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ...dialogue import (
    KNOWN_LAYERS,
    Bridge,
    Cue,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Turn,
    chain_deixis,
    opening_order,
)
from ...errors import InputError
from ..source import Source, quote
from .fields import Fields
from .spans import SpanIndex
from .writer import VERSION

_LAYERS_OF_LIST = {
    "entities": ("mentions", "identity"),
    "non_referring": ("non_referring",),
    "deixis": ("deixis",),
    "bridging": ("bridging",),
}


def is_native(data: dict[str, Any]) -> bool:
    return "turns" in data and (
        type(data.get("version")) is int or any(key in data for key in _LAYERS_OF_LIST)
    )


def from_json(data: dict[str, Any], default_id: str, source: Source, line: int) -> Dialogue:
    try:
        return _dialogue(Fields(data), default_id)
    except InputError as error:
        raise source.error(error.cause, line) from None


def _dialogue(root: Fields, default_id: str) -> Dialogue:
    if (version := root.get("version", int)) not in (None, VERSION):
        raise InputError(
            f"this is version {version} of the JSON format, and this release reads version "
            f"{VERSION}; upgrade en-dialcoref"
        )
    id_ = root.name("id")
    turns = tuple(map(_turn, root.children("turns")))
    deixis, bridges = root.children("deixis"), root.children("bridging")
    spans = [
        *(span for entity in root.children("entities") for span in entity.children("mentions")),
        *root.children("non_referring"),
        *(span for link in deixis for span in link.children("antecedents")),
        *(link.child("anaphor") for link in (*deixis, *bridges)),
        *(link.child("anchor") for link in bridges),
    ]
    layers = _layers(root)
    index = SpanIndex(turns if spans or layers else (), spans)
    return Dialogue(
        default_id if id_ is None else id_,
        index.turns or turns,
        _entities(root, index),
        chain_deixis(_deixis(link, index) for link in deixis),
        tuple(_bridge(link, index) for link in bridges),
        layers,
        root.get("scheme", str),
    )


def _turn(turn: Fields) -> Turn:
    times = turn.get("start", float), turn.get("end", float)
    cues = [
        Cue(cue.require("offset", int), cue.get("start", float), cue.get("end", float))
        for cue in turn.children("cues")
    ]
    cues.sort(key=lambda cue: cue.offset)
    text = turn.require("text", str)
    return Turn(turn.name("speaker"), text, *times, turn.name("id"), cues=tuple(cues))


def _layers(root: Fields) -> frozenset[str]:
    layers = frozenset(root.names("layers"))
    if unknown := layers - KNOWN_LAYERS:
        known = sorted(KNOWN_LAYERS)
        raise InputError(f"layers has {quote(min(unknown))}, which is none of {known}")
    # Someone who adds spans to the output of `convert` need not also list their layers.
    return layers or frozenset(
        layer for key, names in _LAYERS_OF_LIST.items() if root.data.get(key) for layer in names
    )


def _entities(root: Fields, index: SpanIndex) -> tuple[Entity, ...]:
    entities = [
        Entity(
            entity.name("id") or f"entity-{number}",
            _in_order(list(map(index.mention, entity.children("mentions", required=True)))),
            entity.names("members"),
            entity.get("name", str),
            entity.name("participant"),
        )
        for number, entity in enumerate(root.children("entities"), 1)
    ]
    non_referring: dict[str, list[Mention]] = {}
    for number, span in enumerate(root.children("non_referring"), 1):
        id_ = span.name("id") or f"non-referring-{number}"
        non_referring.setdefault(id_, []).append(index.mention(span))
    entities += [Entity(id_, _in_order(m), referring=False) for id_, m in non_referring.items()]
    _check_ids(entities)
    return tuple(sorted(entities, key=lambda entity: opening_order(entity.mentions[0])))


def _check_ids(entities: list[Entity]) -> None:
    counts = Counter(entity.id for entity in entities)
    for entity in entities:
        if counts[entity.id] > 1:
            raise InputError(f"two entities have the id {quote(entity.id)}")
        for member in entity.members:
            if member not in counts:
                raise InputError(f"entity {quote(entity.id)} has an unknown member {quote(member)}")
    try:
        TopologicalSorter({entity.id: entity.members for entity in entities}).prepare()
    except CycleError as error:
        raise InputError(f"entity {quote(error.args[1][0])} is among its own members") from None


def _in_order(mentions: list[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(mentions, key=opening_order))


def _deixis(link: Fields, index: SpanIndex) -> Deixis:
    antecedents = tuple(map(index.mention, link.children("antecedents", required=True)))
    return Deixis(index.mention(link.child("anaphor")), antecedents, link.get("score", float))


def _bridge(link: Fields, index: SpanIndex) -> Bridge:
    anaphor, anchor = index.mention(link.child("anaphor")), index.mention(link.child("anchor"))
    return Bridge(anaphor, anchor, link.get("relation", str), link.get("score", float))
