"""What the first release saved must keep opening. Never write version-1/ again."""

from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_dialcoref import to_dialogue
from spacy_dialcoref.dialogue import LAYERS

FOLDER = Path(__file__).with_name("version-1")


def check(doc):
    assert [turn.label_ for turn in doc.spans["turns"]] == ["Mara", "Ines"]
    entities = {entity.mentions[0].text: entity for entity in doc._.coref_entities}
    assert [mention.text for mention in entities["I"].mentions] == ["I", "my", "you"]
    assert [mention.text for mention in doc.spans["coref_clusters_2"]] == ["a van", "it"]
    assert entities["I"].participant == "Mara"
    assert entities["we"].members == [entities["I"], entities["my sister"]]
    assert [span.text for span in doc.spans["non_referring"]] == ["It"]
    [deixis], [bridge] = doc._.deixis, doc._.bridges
    assert deixis.anaphor.text == "That"
    assert [span.text for span in deixis.antecedents] == ["It was raining, so we left early."]
    assert (bridge.anaphor.text, bridge.anchor.text) == ("the engine", "a van")
    assert bridge.relation == "poss"
    assert to_dialogue(doc).layers == LAYERS


def stored_docs():
    return DocBin().from_disk(FOLDER / "docs.spacy").get_docs(Vocab())


def test_a_gold_and_a_predicted_doc_open():
    gold, predicted = stored_docs()
    check(gold)
    check(predicted)


def test_a_pipeline_loads_and_predicts_as_it_did(monkeypatch):
    monkeypatch.setenv("DIALCOREF_ENCODER", str(FOLDER / "encoder"))
    _, predicted = stored_docs()
    check(spacy.load(FOLDER / "pipeline")(predicted.text))
