"""The `._.` attributes. All are getters over plain data, since a stored Span cannot be saved."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..dialogue import Dialogue
from . import keys, store
from .conversion import checked_layout, to_dialogue
from .plain_data import load_entity
from .token_map import layout_of
from .turns import ensure_turns


@dataclass(frozen=True)
class CorefEntity:
    """`scores[i]` is the confidence that `mentions[i]` belongs here; None if that was given."""

    id: str
    mentions: list[Span] = field(hash=False)
    name: str | None
    participant: str | None
    scores: list[float | None] = field(compare=False, repr=False)
    members: list["CorefEntity"] = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class DeixisLink:
    anaphor: Span
    antecedents: list[Span] = field(hash=False)
    score: float | None


@dataclass(frozen=True)
class BridgingLink:
    anaphor: Span
    anchor: Span
    relation: str | None
    score: float | None


def get_speaker(token: Token) -> str | None:
    if keys.TURNS not in token.doc.spans:
        return _assigned(token.doc, "speaker", token.idx)
    turns = ensure_turns(token.doc)["turns"]
    index = bisect_right(turns, token.idx, key=lambda turn: turn["characters"][0]) - 1
    inside = index >= 0 and token.idx < turns[index]["characters"][1]
    return turns[index]["speaker"] if inside else None


def get_entities(doc: Doc) -> list[CorefEntity]:
    records = _entity_records(doc)
    return _views(doc, records, records)


def get_entity(span: Span) -> CorefEntity | None:
    start, end = span.start_char, span.end_char
    records = _entity_records(span.doc)
    for record in records:
        for mention in record["mentions"]:
            if mention[0] == start and mention[1] == end:
                return _views(span.doc, [record], records)[0]
    return None


def get_deixis(doc: Doc) -> list[DeixisLink]:
    if keys.DEIXIS_ANAPHORS not in doc.spans:
        return []
    layout = checked_layout(doc)
    links = []
    for link in Dialogue("", (), deixis_chains=store.read_deixis(doc, layout)).deixis:
        anaphor, *antecedents = layout.spans(doc, (link.anaphor, *link.antecedents))
        links.append(DeixisLink(anaphor, antecedents, link.score))
    return links


def get_bridges(doc: Doc) -> list[BridgingLink]:
    if keys.BRIDGING_ANAPHORS not in doc.spans:
        return []
    layout = checked_layout(doc)
    links = []
    for link in store.read_bridges(doc, layout):
        anaphor, anchor = layout.spans(doc, (link.anaphor, link.anchor))
        links.append(BridgingLink(anaphor, anchor, link.relation, link.score))
    return links


def get_resolved_text(doc: Doc) -> str:
    from ..rewriting import rewrite

    text = doc.text
    if not _has_entities(doc):
        return _assigned(doc, "resolved_text") or text
    pieces, position = [], 0
    for record, turn in zip(ensure_turns(doc)["turns"], rewrite(to_dialogue(doc)), strict=True):
        start, end = record["characters"]
        pieces += [text[position:start], turn.text]
        position = end
    return "".join(pieces) + text[position:]


def install_extensions(*, force: bool = False) -> None:
    """Any spaCy program imports this module, so a name in use is only taken over by `force`."""
    getters: list[tuple[Any, str, Callable]] = [
        (Token, "speaker", get_speaker),
        (Span, "coref_entity", get_entity),
        (Doc, "coref_entities", get_entities),
        (Doc, "deixis", get_deixis),
        (Doc, "bridges", get_bridges),
        (Doc, "resolved_text", get_resolved_text),
    ]
    for owner, name, getter in getters:
        if force or not owner.has_extension(name):
            owner.set_extension(name, getter=getter, force=True)


def _assigned(doc: Doc, name: str, start: int | None = None) -> Any:
    """What other code has assigned to a name that it shares with us, as fastcoref does."""
    key: Any = ("._.", name, start, None)
    return doc.user_data.get(key)


def _has_entities(doc: Doc) -> bool:
    if keys.TURNS in doc.spans and keys.MENTIONS in doc.spans:
        checked_layout(doc)
    return store.has_entities(doc)


def _entity_records(doc: Doc) -> list[dict]:
    return doc.spans[keys.MENTIONS].attrs["entities"] if _has_entities(doc) else []


def _views(doc: Doc, wanted: list[dict], records: list[dict]) -> list[CorefEntity]:
    if not wanted:
        return []
    layout = layout_of(doc)
    by_id = {record["id"]: record for record in records}
    views: dict[str, CorefEntity] = {}

    def view(record: dict) -> CorefEntity:
        if record["id"] not in views:
            entity = load_entity(record, layout)
            spans, scores = layout.spans(doc, entity.mentions), [m.score for m in entity.mentions]
            made = CorefEntity(entity.id, spans, entity.name, entity.participant, scores)
            views[entity.id] = made
            made.members.extend(view(by_id[id_]) for id_ in entity.members if id_ in by_id)
        return views[record["id"]]

    return [view(record) for record in wanted]
