"""Print a seeded sample of the links shown by default in talk that was never labelled, to judge."""

import random
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_dialcoref import dialogue_doc, to_dialogue
from spacy_dialcoref.corpora.conversations import CORPORA, read_conversations
from spacy_dialcoref.corpora.full_labels import read_labels
from spacy_dialcoref.dialogue import Dialogue, Mention
from spacy_dialcoref.pipeline.loading import load_pipeline

LABELS = Path(__file__).parent.parent / "data" / "labelled"
_WORDS_OF_EACH_CORPUS, _TURNS, _CONTEXT = 8000, 120, 14


def unseen(assets: Path, chance: random.Random) -> Iterator[Dialogue]:
    excerpts = (one for path in LABELS.glob("*/*.jsonl") for one in read_labels(path, assets))
    labelled = {one.id.rpartition(":")[0] for one in excerpts}
    for corpus in CORPORA:
        rest = [one for one in read_conversations(assets, corpus) if one.id not in labelled]
        words = 0
        for one in chance.sample(rest, len(rest)):
            start = chance.randrange(max(1, len(one.turns) - _TURNS))
            turns = one.turns[start : start + _TURNS]
            yield Dialogue(one.id, turns)
            if (words := words + sum(len(t.text.split()) for t in turns)) > _WORDS_OF_EACH_CORPUS:
                break


def in_context(dialogue: Dialogue, mention: Mention) -> str:
    before = dialogue.words[max(0, mention.start - _CONTEXT) : mention.start]
    after = dialogue.words[mention.end : mention.end + _CONTEXT // 2]
    return " ".join([*before, f"[{dialogue.text_of(mention)}]", *after])


def main(model: str, assets: Path = Path("assets"), count: int = 100, seed: int = 0) -> None:
    nlp, chance = load_pipeline(model), random.Random(seed)
    docs = nlp.pipe(dialogue_doc(nlp, one) for one in unseen(assets, chance))
    found: dict[str, list[str]] = {"deixis": [], "bridging": []}
    for one in map(to_dialogue, docs):
        for link in one.deixis:
            said = " ".join(map(one.text_of, link.antecedents))
            found["deixis"].append(f"{one.id}: {in_context(one, link.anaphor)}\n    -> {said}")
        for bridge in one.bridges:
            ends = (in_context(one, mention) for mention in (bridge.anaphor, bridge.anchor))
            found["bridging"].append(f"{one.id}: " + "\n    -> ".join(ends))
    for layer, links in found.items():
        print(f"# {layer}: {len(links)} links")
        for number, text in enumerate(chance.sample(links, min(count, len(links))), 1):
            print(number, text)


if __name__ == "__main__":
    typer.run(main)
