"""From CorefUD documents to dialogues."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from urllib.parse import unquote

from ...dialogue import KNOWN_LAYERS, Bridge, Dialogue, Entity, Mention, opening_order
from ...errors import InputError, warn
from ..source import Skip, quote, refuse
from .brackets import Bracketed, positions, read_brackets
from .conllu import Document, Node, read_documents, read_number
from .speaker_turns import read_turns

_LINK = re.compile(r"([^<:]+)<([^<:]+)(?::(.*))?")
_EXACT_BRIDGE = re.compile(r"(N)-(N)<(N)-(N):([^:]*):([^:]*)".replace("N", "[0-9]{1,9}"))

# By the file's id. None stands for an entity that is mentioned only by empty nodes.
_Entities = dict[str, Entity | None]


def read_corefud(lines: Iterable[str], source: str, skip: Skip = refuse) -> Iterator[Dialogue]:
    """One dialogue for each document. `source` names the file in errors."""
    for document in read_documents(lines, source, skip):
        try:
            dialogue = document_dialogue(document)
        except InputError as error:
            skip(error)
        else:
            yield dialogue


def document_dialogue(document: Document) -> Dialogue:
    entities = _entities(document, "Entity", "SplitAnte")
    chains = _entities(document, "Deixis", "DeixisSplitAnte")
    bridges = sorted(_bridges(document, entities), key=lambda link: opening_order(link.anaphor))
    comments = document.blocks[0].comments
    if "layers" in comments:
        layers, scheme = set(comments["layers"].split()), comments.get("scheme") or None
        if unknown := ", ".join(sorted(layers - KNOWN_LAYERS)):
            raise InputError(f"unknown layers: {unknown}", document.source, document.blocks[0].line)
    elif document.entity_fields:
        layers, scheme = {"mentions", "identity", *(["bridging"] if bridges else [])}, "corefud"
    else:
        layers, scheme = set(), None
    return Dialogue(
        document.id,
        read_turns(document),
        entities=_in_order(entities),
        deixis_chains=_in_order(chains),
        bridges=tuple(bridges),
        layers=frozenset(layers),
        scheme=scheme,
    )


def _in_order(entities: _Entities) -> tuple[Entity, ...]:
    present = filter(None, entities.values())
    return tuple(sorted(present, key=lambda entity: opening_order(entity.mentions[0])))


def _entities(document: Document, key: str, split_key: str) -> _Entities:
    groups: dict[str, list[Bracketed]] = {}
    empty = 0
    for bracketed in read_brackets(document, key):
        bracketed.parts = [(start, end) for start, end in bracketed.parts if start < end]
        groups.setdefault(bracketed.entity, []).extend([bracketed] if bracketed.parts else [])
        empty += not bracketed.parts
    if empty:
        warn(
            f"{document.source}: left out {empty} mention(s) of {document.id!r} that have only "
            "empty nodes, and any links that need them"
        )
    entities = {id_: _entity(group, document.source) for id_, group in groups.items()}
    seen = set()
    for label, entity in entities.items():
        if entity and entity.id in seen:
            cause = f"two entities have the id {quote(entity.id)}"
            raise InputError(cause, document.source, groups[label][0].line)
        seen.add(entity and entity.id)
    _add_members(entities, document, split_key)
    return entities


def _entity(group: list[Bracketed], source: str) -> Entity | None:
    if not group:
        return None
    fields = {name: value for bracketed in group for name, value in bracketed.fields.items()}
    return Entity(
        fields.get("_entity", group[0].entity),
        tuple(sorted((_mention(bracketed, source) for bracketed in group), key=opening_order)),
        name=fields.get("_name"),
        participant=fields.get("_participant"),
        referring=fields.get("_referring") != "no",
    )


def _mention(bracketed: Bracketed, source: str) -> Mention:
    fields = bracketed.fields
    return Mention(
        *bracketed.parts[-1],
        id=fields.get("_id"),
        score=_score(fields.get("_score", ""), source, bracketed.line),
        earlier_parts=tuple(bracketed.parts[:-1]),
        attributes=tuple(item for item in fields.items() if not item[0].startswith("_")),
    )


def _score(text: str, source: str, line: int) -> float | None:
    return read_number(text, "the score", source, line) if text else None


def _add_members(entities: _Entities, document: Document, key: str) -> None:
    lines = {}
    for node, _ in positions(document):
        for member, whole, label, _ in _links(node, key, entities, document.source):
            entities[label] = replace(whole, members=(*whole.members, member.id))
            lines[whole.id] = node.line
    graph = {entity.id: entity.members for entity in entities.values() if entity}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        id_ = error.args[1][0]
        cause = f"{key} has a cycle: entity {id_} is a member of itself"
        raise InputError(cause, document.source, lines[id_]) from None


def _links(
    node: Node, key: str, entities: _Entities, source: str
) -> Iterator[tuple[Entity, Entity, str, str | None]]:
    """For each `earlier<later:relation`: both entities, the later one's key, and the relation."""
    for item in filter(None, node.misc.get(key, "").split(",")):
        match = _LINK.fullmatch(item)
        if not match:
            raise InputError(
                f"{key} has {quote(item)}, not a link such as 'e1<e2'", source, node.line
            )
        for id_ in match.group(1, 2):
            if id_ not in entities:
                raise InputError(f"{key} names {id_}, which has no mention", source, node.line)
        earlier, later = entities[match[1]], entities[match[2]]
        if earlier and later:
            yield earlier, later, match[2], unquote(match[3] or "") or None


def _bridges(document: Document, entities: _Entities) -> Iterator[Bridge]:
    known = {mention: mention for entity in _in_order(entities) for mention in entity.mentions}
    length = sum(len(block.words) for block in document.blocks)
    for node, position in positions(document):
        if "ExactBridge" in node.misc:
            yield from _exact_bridges(node, known, length, document.source)
            continue
        for anchors, entity, label, relation in _links(node, "Bridge", entities, document.source):
            # The last to open here, which is the one that udapi takes.
            opening = [m for m in entity.mentions if position in (m.start, *dict(m.earlier_parts))]
            if opening:
                earlier = [mention for mention in anchors.mentions if mention.start <= position]
                outside = [mention for mention in earlier if mention.end <= position]
                anchor = (outside or earlier or anchors.mentions[:1])[-1]
                yield Bridge(opening[-1], anchor, relation)
            elif node.is_word:
                cause = f"Bridge starts from {label}, which has no mention that opens here"
                raise InputError(cause, document.source, node.line)


def _exact_bridges(
    node: Node, known: dict[Mention, Mention], length: int, source: str
) -> Iterator[Bridge]:
    for item in node.misc["ExactBridge"].split(","):
        match = _EXACT_BRIDGE.fullmatch(item)
        spans = [Mention(int(match[i]) - 1, int(match[i + 1])) for i in (1, 3)] if match else []
        if not match or not all(0 <= span.start < span.end <= length for span in spans):
            cause = f"ExactBridge has {quote(item)}, not a link between words of this document"
            raise InputError(cause, source, node.line)
        anchor, anaphor = (known.get(span, span) for span in spans)
        score = _score(unquote(match[6]), source, node.line)
        yield Bridge(anaphor, anchor, unquote(match[5]) or None, score)
