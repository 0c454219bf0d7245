"""Print a seeded sample of the links shown by default in talk that was never labelled, to judge."""

import random
from collections.abc import Iterator
from pathlib import Path

import srsly
import typer

from spacy_dialcoref import dialogue_doc, to_dialogue
from spacy_dialcoref.corpora.conversations import CORPORA, read_conversations
from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.pipeline.loading import load_pipeline

from .labelling.bridges import in_context, show_bridge

LABELS = Path(__file__).parent.parent / "data"
_TURNS = 120


def unseen(assets: Path, chance: random.Random, most_words: int) -> Iterator[Dialogue]:
    """Conversations with no label of any kind, from the corpora that have any such left."""
    excerpts = (record for path in LABELS.glob("*/*/*.jsonl") for record in srsly.read_jsonl(path))
    labelled = {record["id"].rpartition(":")[0] for record in excerpts}  # type: ignore[index]
    for corpus in CORPORA:
        rest = [one for one in read_conversations(assets, corpus) if one.id not in labelled]
        words = 0
        for one in chance.sample(rest, len(rest)):
            start = chance.randrange(max(1, len(one.turns) - _TURNS))
            turns = one.turns[start : start + _TURNS]
            yield Dialogue(one.id, turns)
            if (words := words + sum(len(t.text.split()) for t in turns)) > most_words:
                break


def main(
    model: str, assets: Path = Path("assets"), count: int = 100, seed: int = 0, words: int = 16_000
) -> None:
    nlp, chance = load_pipeline(model), random.Random(seed)
    docs = nlp.pipe(dialogue_doc(nlp, one) for one in unseen(assets, chance, words))
    found: dict[str, list[str]] = {"deixis": [], "bridging": []}
    for one in map(to_dialogue, docs):
        for link in one.deixis:
            said = " ".join(map(one.text_of, link.antecedents))
            found["deixis"].append(f"{one.id}: {in_context(one, link.anaphor)}\n    -> {said}")
        for bridge in one.bridges:
            found["bridging"].append(show_bridge(one, bridge))
    for layer, links in found.items():
        print(f"# {layer}: {len(links)} links")
        for number, text in enumerate(chance.sample(links, min(count, len(links))), 1):
            print(number, text)


if __name__ == "__main__":
    typer.run(main)
