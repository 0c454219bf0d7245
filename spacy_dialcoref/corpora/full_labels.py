"""Our labels of every layer, as JSON Lines that hold no text: one line for each excerpt."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from ..annotations.tokenizer import tokenise
from ..dialogue import Bridge, Deixis, Dialogue, Entity, Mention, chain_deixis
from ..formats.tokens import tokenised
from .excerpts import Positions, dump_record, read_excerpts


def dump_labels(dialogue: Dialogue) -> str:
    positions = Positions(dialogue)

    def span(mention: Mention) -> list[Any]:
        return [*positions.span(dialogue.locate(mention)), *dict(mention.attributes).values()]

    numbers = {entity.id: number for number, entity in enumerate(dialogue.entities)}
    record = {
        "layers": sorted(dialogue.layers),
        "sentences": [span(utterance)[0] for utterance in dialogue.utterances],
        "entities": [list(map(span, entity.mentions)) for entity in dialogue.entities],
        "non_referring": [numbers[e.id] for e in dialogue.entities if not e.referring],
        "participants": {e.participant: numbers[e.id] for e in dialogue.entities if e.participant},
        "members": {
            numbers[e.id]: [numbers[id_] for id_ in e.members]
            for e in dialogue.entities
            if e.members
        },
        "deixis": [list(map(span, (d.anaphor, *d.antecedents))) for d in dialogue.deixis],
        "bridges": [[span(b.anaphor), span(b.anchor), b.relation] for b in dialogue.bridges],
    }
    return dump_record(dialogue, record)


def read_labels(path: Path, assets: Path) -> Iterator[Dialogue]:
    """The labelled excerpts of the corpus that the file is named after."""
    return starmap(_labelled, read_excerpts(path, assets))


def _labelled(bare: Dialogue, record: dict[str, Any]) -> Dialogue:
    place = Positions(bare).place
    spans = [place(*span[:2]) for entity in record["entities"] for span in entity]
    sentences = [place(start, start) for start in record["sentences"]]
    dialogue = tokenised(bare, tokenise, [*spans, *sentences], sentences)

    def mention(span: list[Any]) -> Mention:
        you = tuple(("you", audience) for audience in span[2:])
        return replace(dialogue.mention_at(place(*span[:2])), attributes=you)

    participants = {number: who for who, number in record["participants"].items()}
    entities = (
        Entity(
            str(number + 1),
            tuple(map(mention, own)),
            tuple(str(member + 1) for member in record["members"].get(str(number), ())),
            participant=participants.get(number),
            referring=number not in record["non_referring"],
        )
        for number, own in enumerate(record["entities"])
    )
    deixis = (Deixis(mention(own), tuple(map(mention, rest))) for own, *rest in record["deixis"])
    bridges = (Bridge(mention(a), mention(b), relation) for a, b, relation in record["bridges"])
    layers = frozenset(record["layers"])
    return Dialogue(
        bare.id, dialogue.turns, tuple(entities), chain_deixis(deixis), tuple(bridges), layers
    )
