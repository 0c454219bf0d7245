"""Write the real talk that has no labels, and that no validation set comes from."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from spacy_dialcoref.corpora.conversations import CORPORA, read_conversations
from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.errors import DialcorefError
from spacy_dialcoref.files import replacing
from spacy_dialcoref.formats.native import write_json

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path, help="the folder that scripts.fetch filled")
    parser.add_argument("output", type=Path, help="the folder for the files")
    parser.add_argument("--labelled", type=Path, default=Path("data/labelled"), metavar="FOLDER")
    parser.add_argument("--pronouns", type=Path, default=Path("data/pronouns"), metavar="FOLDER")
    options = parser.parse_args()
    try:
        for corpus in CORPORA:
            talk = list(
                unlabelled_talk(options.assets, [options.labelled, options.pronouns], corpus)
            )
            with replacing(options.output / f"{corpus}.jsonl") as draft:
                draft.write_bytes("".join(write_json(talk)).encode())
            words = sum(len(turn.text.split()) for dialogue in talk for turn in dialogue.turns)
            print(f"unlabelled/{corpus}: {len(talk)} dialogue(s), {words:,} words")
    except (DialcorefError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
