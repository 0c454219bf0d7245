"""Annotations, from a Dialogue to a Doc on disk and back."""

import os
from dataclasses import astuple, replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_dialcoref import DialcorefError, Mention, dialogue_doc, read, to_dialogue
from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.dialogue import LAYERS
from spacy_dialcoref.scoring import score_pairs
from tests.pipeline.tiny import DIALOGUES

CORPORA = sorted(Path(os.environ.get("DIALCOREF_DATA", "absent")).glob("codi-crac22/*.CONLLUA"))


def through_docbin(nlp, dialogues):
    data = DocBin(docs=[annotated_doc(nlp, dialogue) for dialogue in dialogues]).to_bytes()
    return [to_dialogue(doc) for doc in DocBin().from_bytes(data).get_docs(Vocab())]


def test_every_layer_and_detail_comes_back(blank):
    van = DIALOGUES[0]
    *others, last = van.entities
    details = {"id": "m1", "earlier_parts": ((0, 1),), "attributes": (("Min", "3"),)}
    last = replace(last, mentions=(replace(last.mentions[0], **details), *last.mentions[1:]))
    dialogue = replace(van, entities=(*others, last), scheme="other")
    [back] = through_docbin(blank, [dialogue])
    # As tuples, since mentions are equal whatever their details.
    assert astuple(back) == astuple(dialogue)


@pytest.mark.parametrize("layer", sorted(LAYERS))
def test_a_layer_is_annotated_only_if_the_dialogue_says_so(layer, blank):
    empty = replace(DIALOGUES[0].without_annotations(), layers=frozenset({layer}))
    partial = replace(DIALOGUES[0], layers=LAYERS - {layer})
    assert through_docbin(blank, [empty, partial]) == [empty, partial]


def test_plain_spans_are_read_as_far_as_they_go(blank):
    doc = blank("It rained on the van")
    doc.spans["mentions"], doc.spans["non_referring"] = [doc[3:]], [doc[:1]]
    doc.spans["deixis_anaphors"] = doc.spans["bridging_anaphors"] = [doc[3:]]
    dialogue = to_dialogue(doc)
    assert dialogue.layers == {"mentions", "non_referring"}
    assert [(entity.mentions, entity.referring) for entity in dialogue.entities] == [
        ((Mention(0, 1),), False),
        ((Mention(3, 5),), True),
    ]


def test_a_doc_with_no_annotations_has_empty_attributes(blank):
    doc = blank.make_doc("Mara: Hi")
    assert (doc._.coref_entities, doc._.deixis, doc._.bridges) == ([], [], [])
    assert (doc[:1]._.coref_entity, doc[2]._.speaker, doc._.resolved_text) == (None, None, doc.text)


def test_a_doc_of_a_later_release_is_refused(blank):
    doc = blank("Hi")
    doc.spans["turns"].attrs["version"] += 1
    with pytest.raises(DialcorefError, match="Upgrade"):
        to_dialogue(doc)


@pytest.mark.skipif(not CORPORA, reason="needs the corpora, in DIALCOREF_DATA")
@pytest.mark.parametrize("path", CORPORA, ids=lambda path: path.stem)
def test_a_corpus_scores_through_a_docbin_as_against_itself(path, blank):
    keys = list(read(path))
    backs = through_docbin(blank, keys)
    # Only ids and numbers are compared in the open, so that a failure prints no test data.
    changed = [key.id for key, back in zip(keys, backs, strict=True) if key != back]
    scores, expected = (score_pairs(zip(keys, other, strict=True)) for other in (backs, keys))
    assert changed == []
    assert scores == expected
    assert scores["identity"]["conll"] > 0.99


def test_a_long_run_of_punctuation_is_one_token():
    run = "&!" * 20_000
    doc = dialogue_doc(spacy.blank("en"), [("Mara", f"Look: {run} it broke."), ("Ines", "Oh.")])
    assert to_dialogue(doc).words == ("Look", ":", run, "it", "broke", ".", "Oh", ".")
