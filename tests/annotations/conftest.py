import pytest
import spacy


@pytest.fixture(scope="session")
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("turn_segmenter")
    return nlp
