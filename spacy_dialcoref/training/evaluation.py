"""Resolving annotated dialogues with their annotations withheld, to score the result."""

from collections.abc import Sequence

from spacy.language import Language

from ..annotations import to_dialogue
from ..dialogue import Dialogue
from .corpus import input_doc


def resolve_keys(
    nlp: Language, keys: Sequence[Dialogue], *, given: str = "nothing"
) -> list[Dialogue]:
    """The pipeline's response to each key, on the key's own tokens and sentences."""
    return [to_dialogue(doc) for doc in nlp.pipe(input_doc(nlp, key, given) for key in keys)]
