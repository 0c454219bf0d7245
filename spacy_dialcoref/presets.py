"""Naming one of the package's pipelines where only a name can be given."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

PREFIX = "en_dialcoref:"


def load_pipeline(name: str | Path) -> Language:
    """`spacy.load`, which also takes a name such as `en_dialcoref:fast`."""
    import spacy

    if isinstance(name, str) and name.startswith(PREFIX):
        return spacy.load("en_dialcoref", config={"preset": name.removeprefix(PREFIX)})
    return spacy.load(name)
