import pytest

from spacy_dialcoref import dialogue_doc


@pytest.fixture
def resolve(nlp):
    """Resolve `Name: text` turns that are separated by " / "."""
    return lambda turns: nlp(turns.replace(" / ", "\n"))


@pytest.fixture
def resolve_pairs(nlp):
    return lambda pairs: nlp(dialogue_doc(nlp, pairs))
