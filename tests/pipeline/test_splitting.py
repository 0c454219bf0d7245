"""Sentences in speech that has no punctuation."""

import pytest

from spacy_dialcoref import dialogue_doc
from spacy_dialcoref.training.editing import in_asr_style
from tests.pipeline import tiny

HEARD = [in_asr_style(dialogue) for dialogue in tiny.DIALOGUES]


@pytest.fixture(scope="module")
def splitter(tiny_encoder):
    nlp = tiny.build(tiny_encoder, ["sentence_splitter"])
    optimizer = tiny.Adam(0.01, use_averages=False)
    for _ in range(40):
        nlp.update(tiny.examples(nlp, HEARD), sgd=optimizer)
    return nlp


def sentences(doc):
    return [sentence.text for sentence in doc.sents]


def test_it_learns_where_sentences_start_and_finds_the_same_again(splitter):
    doc = splitter(dialogue_doc(splitter, [(turn.speaker, turn.text) for turn in HEARD[0].turns]))
    found = sentences(doc)
    assert [text.split()[-1] for text in found] == ["sister", "early", "wise", "it"]
    assert sentences(splitter(doc)) == found


def test_punctuation_is_left_to_decide(splitter):
    assert len(sentences(splitter(f"Mara: {HEARD[0].turns[0].text}."))) == 1


def test_no_sentence_is_endless(splitter):
    doc = splitter(dialogue_doc(splitter, [("Mara", "van " * 500)]))
    assert max(map(len, doc.sents)) <= 62
