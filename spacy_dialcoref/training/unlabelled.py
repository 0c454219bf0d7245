"""Transcripts with no annotations, for a distiller's teacher to label."""

from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from ..annotations import dialogue_doc
from ..annotations.token_map import layout_of
from ..annotations.turns import splittable_turns
from ..dialogue import Dialogue
from ..errors import InputError
from ..formats import read


def load_unlabelled(nlp: Language, path: Path | str | list[Path]) -> list[Dialogue]:
    """The conversations in files or folders, tokenised. Any annotations are dropped."""
    if isinstance(path, list):
        return [dialogue for one in path for dialogue in load_unlabelled(nlp, one)]
    path = Path(path)
    if "distiller" not in nlp.pipe_factories.values():
        raise InputError('only a pipeline with a "distiller" can learn from unlabelled talk', path)
    if not path.exists():
        raise InputError("no such corpus; `spacy project run unlabelled` makes ours", path)
    files = sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]
    dialogues = [_tokenised(nlp, dialogue) for file in files for dialogue in read(file)]
    if not (spoken := [dialogue for dialogue in dialogues if dialogue.words]):
        raise InputError("holds no conversation", path)
    return spoken


def _tokenised(nlp: Language, dialogue: Dialogue) -> Dialogue:
    doc = dialogue_doc(nlp, dialogue)
    bare, splittable = layout_of(doc).dialogue, set(splittable_turns(doc))
    # The teacher finds the sentences of a turn that has no punctuation.
    turns = (replace(t, sentences=()) if n in splittable else t for n, t in enumerate(bare.turns))
    return replace(bare, turns=tuple(turns))
