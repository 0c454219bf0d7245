"""`dialcoref.Tokenizer.v1` takes any text, however the pipeline got to its process."""

import pickle

import pytest
import spacy

from spacy_dialcoref import DialcorefError, dialogue_doc

RUN = "=" * 15_000
TEXT = f"Ann: we- stop it(now)\nBo: {RUN} Don't."
# spaCy's own tokenizer makes 15,000 tokens of the run, in quadratic time.
WORDS = [
    "Ann",
    ":",
    "we",
    "-",
    "stop",
    "it",
    "(",
    "now",
    ")",
    "\n",
    "Bo",
    ":",
    RUN,
    "Do",
    "n't",
    ".",
]


def blank():
    return spacy.blank("en", config={"nlp.tokenizer": {"@tokenizers": "dialcoref.Tokenizer.v1"}})


@pytest.fixture(params=["new", "pickle", "disk", "bytes"])
def nlp(request, tmp_path):
    blank().to_disk(tmp_path)
    return {
        "new": blank,
        "pickle": lambda: pickle.loads(pickle.dumps(blank())),
        "disk": lambda: spacy.load(tmp_path),
        "bytes": lambda: blank().from_bytes(blank().to_bytes()),
    }[request.param]()


def test_a_long_run_is_one_token_and_half_an_emoji_is_named(nlp):
    for doc in (nlp(TEXT), *nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)):
        assert [token.text for token in doc] == WORDS and doc.text == TEXT
    for text in ("Hi.\nSo \ud83d", f"Hi.\n{RUN}\ud83d"):
        with pytest.raises(DialcorefError, match=r"Line 2 holds half of a character \(U\+D83D\)"):
            nlp(text)


@pytest.mark.parametrize("first", ["Hi", ["Hi"]])
def test_dialogue_doc_keeps_a_long_run_whole_with_any_tokenizer(first):
    doc = dialogue_doc(spacy.blank("en"), [("Ann", first), ("Bo", f"{RUN} ok")])
    assert [token.text for token in doc if not token.is_space] == ["Hi", RUN, "ok"]


@pytest.mark.parametrize("turn", [("Bo", "So \ud83d"), ("Bo", ["So", "\ud83d"]), ("\ud83d", "So")])
def test_dialogue_doc_names_the_turn_with_half_an_emoji(turn):
    with pytest.raises(DialcorefError, match="Turn 2 holds half of a character"):
        dialogue_doc(blank(), [("Ann", "Hi.\nAll well?"), turn])
