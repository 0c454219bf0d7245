"""Each preset is a whole pipeline of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

import en_dialcoref
from spacy_dialcoref import DialcorefError

TEXT = "Mara: The printer jammed.\nInes: I fixed it."


def test_fast_has_the_same_resolvers_on_a_smaller_encoder(nlp, fast):
    later = ("sentence_splitter", "follow_up_head")
    assert fast.pipe_names == [name for name in nlp.pipe_names if name not in later]
    assert fast.config["components"]["transformer"]["model"]["name"].endswith("distilroberta-base")
    doc = fast(TEXT)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The printer", "it"]


def test_large_has_the_same_components_in_20_megabytes(nlp):
    large = spacy.load("en_dialcoref", config={"preset": "large"})
    assert large.pipe_names == nlp.pipe_names
    assert large.config["components"]["transformer"]["model"]["name"].endswith("roberta-large")
    doc = large(TEXT)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The printer", "it"]
    files = filter(Path.is_file, Path(en_dialcoref.__file__).with_name("large").rglob("*"))
    assert sum(file.stat().st_size for file in files) <= 20 * 10**6


def test_other_settings_go_with_the_preset():
    config = {"preset": "fast", "components.mention_extractor.threshold": 1.1}
    doc = spacy.load("en_dialcoref", config=config)(TEXT)
    assert not doc.spans["mentions"]
    assert config["preset"] == "fast"


def test_the_command_line_names_a_preset(fast):
    command = [sys.executable, "-m", "spacy_dialcoref", "resolve", "-", "--to", "json"]
    command += ["--model", "en_dialcoref:fast"]
    run = subprocess.run(command, input=TEXT, capture_output=True, text=True, check=True)
    found = [m["score"] for e in json.loads(run.stdout)["entities"] for m in e["mentions"]]
    expected = [score for entity in fast(TEXT)._.coref_entities for score in entity.scores]
    assert found == pytest.approx(expected, abs=1e-3)


def test_an_unknown_preset_is_refused():
    with pytest.raises(DialcorefError, match="Unknown preset 'quick'"):
        spacy.load("en_dialcoref", config={"preset": "quick"})
