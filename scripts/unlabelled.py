"""Write the real talk that has no labels, and that no validation set comes from."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from spacy_dialcoref.corpora.conversations import CORPORA, read_conversations
from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.files import write_file
from spacy_dialcoref.formats.native import write_json

from .command import run

# Meetings whose names start with the same letters have the same people and the same subject.
_SERIES_LETTERS = {"ami": len("ami/ES2010"), "icsi": len("icsi/Bdb")}


def unlabelled_talk(assets: Path, labels: list[Path], corpus: str) -> Iterator[Dialogue]:
    letters = _SERIES_LETTERS.get(corpus)
    held_out = {name[:letters] for name, _ in _excerpts(labels, "validation", corpus)}
    taken = sorted(_excerpts(labels, "train", corpus))
    for conversation in read_conversations(assets, corpus):
        name, turns = conversation.id, conversation.turns
        if name[:letters] not in held_out:
            edges = [0, *(edge for own, pair in taken if own == name for edge in pair), len(turns)]
            for start, end in zip(edges[::2], edges[1::2], strict=True):
                if end - start > 1:
                    yield Dialogue(f"{name}:{start}-{end}", turns[start:end])


def _excerpts(labels: list[Path], split: str, corpus: str) -> Iterator[tuple[str, list[int]]]:
    """Each labelled excerpt's conversation, and its range of turns."""
    files = filter(Path.is_file, (folder / split / f"{corpus}.jsonl" for folder in labels))
    for line in (line for file in files for line in file.read_text("utf-8").splitlines()):
        name, _, turns = json.loads(line)["id"].rpartition(":")
        yield name, list(map(int, turns.split("-")))


def main(
    assets: Annotated[Path, typer.Argument(help="The folder that scripts.fetch filled.")],
    output: Annotated[Path, typer.Argument(help="The folder for the files.")],
    labelled: Path = Path("data/labelled"),
    pronouns: Path = Path("data/pronouns"),
) -> None:
    for corpus in CORPORA:
        talk = list(unlabelled_talk(assets, [labelled, pronouns], corpus))
        write_file(output / f"{corpus}.jsonl", "".join(write_json(talk)))
        words = sum(len(turn.text.split()) for dialogue in talk for turn in dialogue.turns)
        print(f"unlabelled/{corpus}: {len(talk)} dialogue(s), {words:,} words")


if __name__ == "__main__":
    run(main)
