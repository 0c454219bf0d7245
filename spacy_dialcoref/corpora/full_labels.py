"""Our labels of every layer, as JSON Lines that hold no text: one line for each excerpt."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from ..annotations.tokenizer import tokenise
from ..dialogue import Bridge, Deixis, Dialogue, Entity, Mention, Sentence, chain_deixis
from .excerpts import Positions, read_excerpts, start_record


def dump_labels(dialogue: Dialogue) -> str:
    offsets = Positions(dialogue).turn_starts

    def span(mention: Mention) -> list[Any]:
        turn, start, end = dialogue.locate(mention)
        return [offsets[turn] + start, offsets[turn] + end, *dict(mention.attributes).values()]

    numbers = {entity.id: number for number, entity in enumerate(dialogue.entities)}
    record = start_record(dialogue) | {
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
    return json.dumps(record, separators=(",", ":")) + "\n"


def read_labels(path: Path, assets: Path) -> Iterator[Dialogue]:
    """The labelled excerpts of the corpus that the file is named after."""
    return starmap(_labelled, read_excerpts(path, assets))


def _labelled(bare: Dialogue, record: dict[str, Any]) -> Dialogue:
    spans = [span for entity in record["entities"] for span in entity]
    edges = sorted({*record["sentences"], *(edge for span in spans for edge in span[:2])})
    sentence_starts = set(record["sentences"])
    turns, starts = [], []
    for turn, offset in zip(bare.turns, Positions(bare).turn_starts, strict=False):
        inside = edges[bisect_left(edges, offset) : bisect_right(edges, offset + len(turn.text))]
        tokens = tokenise(turn.text, [edge - offset for edge in inside])
        own = [offset + start for start, _ in tokens]
        sentences = tuple(Sentence(i) for i, start in enumerate(own) if start in sentence_starts)
        turns.append(replace(turn, tokens=tuple(tokens), sentences=sentences))
        starts += own

    def mention(span: list[Any]) -> Mention:
        you = tuple(("you", audience) for audience in span[2:])
        return Mention(bisect_left(starts, span[0]), bisect_left(starts, span[1]), attributes=you)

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
        bare.id, tuple(turns), tuple(entities), chain_deixis(deixis), tuple(bridges), layers
    )
