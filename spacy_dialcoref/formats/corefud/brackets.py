"""Reading the bracket notation of `Entity=`, which `Deixis=` shares."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from ...errors import InputError
from ..source import quote
from .conllu import Document, Node

_CHUNK = re.compile(r"\([^()]+\)?|[^()]+\)")
_PART = re.compile(r"(.+)\[([0-9]{1,9})/([0-9]{1,9})\]")
_NEVER_EMPTY = ("_entity", "_id", "_score", "_referring")


@dataclass(slots=True)
class Bracketed:
    """A mention as the file gives it. A part that covers only empty nodes has no tokens."""

    entity: str
    fields: dict[str, str]
    line: int
    part_count: int
    parts: list[tuple[int, int]] = field(default_factory=list)


def positions(document: Document) -> Iterator[tuple[Node, int]]:
    """Every node, with the number of words that come before it in the document."""
    count = 0
    for block in document.blocks:
        for node in block.nodes:
            yield node, count
            count += node.is_word


def read_brackets(document: Document, key: str) -> list[Bracketed]:
    """The mentions under one MISC key, in the order they open."""
    mentions: list[Bracketed] = []
    # Both by the label that a bracket carries: `e1`, or `e1[2/3]` for a part.
    unclosed: dict[str, list[tuple[Bracketed, int]]] = defaultdict(list)
    awaited: dict[str, list[Bracketed]] = defaultdict(list)
    for node, position in positions(document):
        place = document.source, node.line
        for chunk in _chunks(node, key, document):
            label = chunk.strip("()")
            if chunk.startswith("("):
                label, fields = _fields(label, document, node)
                entity, number, count = _part(label)
                if number == 1:
                    mentions.append(Bracketed(entity, fields, node.line, count))
                elif not awaited[label]:
                    raise InputError(f"{label} does not follow the part before it", *place)
                mention = mentions[-1] if number == 1 else awaited[label].pop()
                unclosed[label].append((mention, position))
            if chunk.endswith(")"):
                if not unclosed[label]:
                    raise InputError(f"a mention of {label} is closed but was not opened", *place)
                mention, start = unclosed[label].pop()
                mention.parts.append((start, position + node.is_word))
                following = f"{mention.entity}[{len(mention.parts) + 1}/{mention.part_count}]"
                if len(mention.parts) < mention.part_count:
                    awaited[following].append(mention)
    for mention in mentions:
        if len(mention.parts) != mention.part_count:
            cause = f"a mention of {mention.entity} is opened but never finished"
            raise InputError(cause, document.source, mention.line)
    return mentions


def _chunks(node: Node, key: str, document: Document) -> list[str]:
    value = node.misc.get(key, "")
    chunks, position = [], 0
    # A search would start again from each character of a value with no bracket.
    while position < len(value):
        if not (match := _CHUNK.match(value, position)):
            cause = f"{key} has misplaced brackets: {quote(value)}"
            raise InputError(cause, document.source, node.line)
        chunks.append(match[0])
        position = match.end()
    if chunks and not document.entity_fields:
        cause = f"{key} is used, but no '# global.Entity' line says what its fields are"
        raise InputError(cause, document.source, node.line)
    return chunks


def _fields(opening: str, document: Document, node: Node) -> tuple[str, dict[str, str]]:
    names, place = document.entity_fields, (document.source, node.line)
    label, fields = "", {}
    for name, value in zip(names, opening.split("-", len(names) - 1), strict=False):
        if name in ("eid", "GRP"):
            label = value
        elif name == "other":
            pairs = (item.partition(":") for item in value.split(",") if item)
            fields.update({unquote(key): unquote(text) for key, _, text in pairs})
        # The first word is the head by default, so saying so adds nothing.
        elif value and (name, value) != ("head", "1"):
            fields[name] = unquote(value)
    if not label:
        raise InputError(f"the mention {quote(opening)} has no entity id", *place)
    for name in _NEVER_EMPTY:
        if fields.get(name) == "":
            raise InputError(f"{name} has no value in the mention {quote(opening)}", *place)
    return label, fields


def _part(label: str) -> tuple[str, int, int]:
    match = _PART.fullmatch(label)
    return (match[1], int(match[2]), int(match[3])) if match else (label, 1, 1)
