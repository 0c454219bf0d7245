import pytest


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a one-layer random encoder."""
    from scripts.tiny_encoder import write_tiny_encoder

    return str(write_tiny_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(scope="session")
def nlp():
    """The shipped pipeline. Tests must not change it."""
    import spacy

    return spacy.load("en_dialcoref")
