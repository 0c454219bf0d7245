"""Writing our own JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from ...dialogue import (
    Bridge,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Resolved,
    Turn,
    dialogue_of,
    is_checked,
)

VERSION = 1
# Gives a mention's turn, offsets and text.
Place = Callable[[Mention], dict[str, Any]]

# JSON allows these raw, but they drive terminals, end lines for some readers, or are not UTF-8.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def write_json(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    return (json_line(to_json(dialogue)) for dialogue in dialogues)


def json_line(data: Any) -> str:
    line = json.dumps(data, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match.group()):04x}", line) + "\n"


def to_json(dialogue: Resolved) -> dict[str, Any]:
    """A Doc or a Dialogue as the plain data of one line of our JSON."""
    dialogue = dialogue_of(dialogue)
    return {
        "id": dialogue.id,
        "turns": [_turn(turn) for turn in dialogue.turns],
        **links_to_json(
            partial(_span, dialogue), dialogue.entities, dialogue.deixis, dialogue.bridges
        ),
        "layers": sorted(dialogue.layers),
        **_known(scheme=dialogue.scheme),
        "version": VERSION,
    }


def links_to_json(
    span: Place, entities: Sequence[Entity], deixis: Iterable[Deixis], bridges: Iterable[Bridge]
) -> dict[str, Any]:
    """The annotations of a whole conversation, or of one turn."""
    return {
        "entities": [_entity(span, entity) for entity in entities if entity.referring],
        "non_referring": [
            {**span(mention), "score": mention.score, "id": entity.id}
            for entity in entities
            if not entity.referring
            for mention in entity.mentions
        ],
        "deixis": [
            {
                "anaphor": span(link.anaphor),
                "antecedents": [span(mention) for mention in link.antecedents],
                "score": link.score,
            }
            for link in deixis
        ],
        "bridging": [
            {
                "anaphor": span(link.anaphor),
                "anchor": span(link.anchor),
                "relation": link.relation,
                "score": link.score,
            }
            for link in bridges
        ],
    }


def _turn(turn: Turn) -> dict[str, Any]:
    cues = [cue._asdict() for cue in turn.cues] or None
    known = _known(start=turn.start, end=turn.end, id=turn.id, cues=cues)
    return {"speaker": turn.speaker, "text": turn.text, **known}


def _entity(span: Place, entity: Entity) -> dict[str, Any]:
    return {
        "id": entity.id,
        "name": entity.name,
        "participant": entity.participant,
        "mentions": [_mention(span, mention) for mention in entity.mentions],
        "members": list(entity.members),
    }


def _mention(span: Place, mention: Mention) -> dict[str, Any]:
    candidates = [{**span(Mention(c.start, c.end)), "score": c.score} for c in mention.candidates]
    known = _known(candidates=candidates or None, checked=None if is_checked(mention) else False)
    return {**span(mention), "score": mention.score, **known}


def _span(dialogue: Dialogue, mention: Mention) -> dict[str, Any]:
    turn, start, end = dialogue.locate(mention)
    text = dialogue.turns[turn].text[start:end]
    span: dict[str, Any] = {"turn": turn, "start": start, "end": end, "text": text}
    # Only corpora have mentions that run past their turn, or are in several parts.
    if mention.end > dialogue.turn_starts[turn + 1]:
        last = dialogue.locate(Mention(mention.end - 1, mention.end))
        span["continues_to"] = {"turn": last.turn, "end": last.end}
    if mention.earlier_parts:
        span["earlier_parts"] = [_span(dialogue, Mention(*part)) for part in mention.earlier_parts]
    return span


def _known(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
