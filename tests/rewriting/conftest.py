import pytest

from spacy_dialcoref.rewriting import rewrite
from spacy_dialcoref.training.markup import parse_markup


@pytest.fixture(scope="session")
def parse():
    """Read turns in the bracket notation, separated by " / "."""
    return lambda turns: next(parse_markup("# id = test\n" + turns.replace(" / ", "\n")))


@pytest.fixture(scope="session")
def last_turn(parse):
    return lambda turns, **options: rewrite(parse(turns), **options)[-1].text
