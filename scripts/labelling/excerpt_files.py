"""Finding the excerpts to label, and adding their labels to a file."""

from collections.abc import Sequence
from pathlib import Path

from spacy_dialcoref.corpora.conversations import read_conversations
from spacy_dialcoref.corpora.excerpts import cut_excerpt
from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.files import write_file


def find_excerpts(ids: Sequence[str], assets: Path) -> dict[str, Dialogue]:
    corpora = {id_.partition("/")[0] for id_ in ids}
    known = {one.id: one for corpus in corpora for one in read_conversations(assets, corpus)}
    return {id_: cut_excerpt(known[id_.rpartition(":")[0]], id_) for id_ in ids}


def add_labels(file: Path, lines: str) -> None:
    write_file(file, (file.read_text(encoding="utf-8") if file.exists() else "") + lines)
