"""MuDoCo and MMC: conversations with identity links by people, to measure on and never train on."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..annotations.sentences import find_sentences
from ..dialogue import Dialogue, Entity, Mention, Sentence, Turn, opening_order
from ..formats.tokens import spaced_tokens

_BRACKET = re.compile(r"(\()?(\d+)(\))?")


def read_mudoco(lines: Iterable[str], source: str) -> Iterator[Dialogue]:
    for record in map(json.loads, lines):
        spoken = zip(record["speakers"], record["sentences"], strict=True)
        turns = [_turn(speakers[0], words) for speakers, words in spoken if words]
        clusters = [[Mention(first, last + 1) for first, last in c] for c in record["clusters"]]
        yield _dialogue(record["doc_key"], turns, clusters)


def read_mmc(lines: Iterable[str], source: str) -> Iterator[Dialogue]:
    """Laid out as CoNLL-2012, but a few brackets are never closed or opened: those are dropped."""
    for scene in "".join(lines).split("#begin document")[1:]:
        body = scene.partition("\n")[2].partition("#end document")[0]
        rows = [line.split() for line in body.splitlines() if line.strip()]
        clusters: dict[str, list[Mention]] = {}
        opened: dict[str, list[int]] = {}
        for index, row in enumerate(rows):
            for opens, id_, closes in _BRACKET.findall(row[-1]):
                if opens:
                    opened.setdefault(id_, []).append(index)
                if closes and opened.get(id_):
                    clusters.setdefault(id_, []).append(Mention(opened[id_].pop(), index + 1))
        spoken = groupby(rows, key=lambda row: " ".join(row[9:-4]).replace("_", " "))
        turns = [_turn(speaker, [row[3] for row in own]) for speaker, own in spoken]
        if rows:
            yield _dialogue(rows[0][0], turns, clusters.values())


def _turn(speaker: str, words: Sequence[str]) -> Turn:
    text, tokens = " ".join(words), spaced_tokens(words)
    sentences = tuple(map(Sentence, find_sentences(text, tokens)))
    return Turn(speaker, text, tokens=tokens, sentences=sentences)


def _dialogue(id_: str, turns: list[Turn], clusters: Iterable[list[Mention]]) -> Dialogue:
    ordered = [tuple(sorted(set(cluster), key=opening_order)) for cluster in clusters if cluster]
    ordered.sort(key=lambda mentions: opening_order(mentions[0]))
    entities = tuple(Entity(str(number), own) for number, own in enumerate(ordered, 1))
    return Dialogue(id_, tuple(turns), entities, layers=frozenset({"identity"}))
