"""Each preset is a whole pipeline of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

import en_dialcoref
from spacy_dialcoref import DialcorefError

TEXT = "Mara: The printer jammed.\nInes: I fixed it."


@pytest.fixture
def resolve_offline(tmp_path):
    """Run `dialcoref resolve` with an empty cache and no network."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "DIALCOREF_"))}
    environment.update(HF_HOME=str(tmp_path), HF_HUB_OFFLINE="1")
    command = [sys.executable, "-m", "spacy_dialcoref", "resolve", "-", "--to", "json"]
    return lambda *options: subprocess.run(
        [*command, *options], input=TEXT, capture_output=True, text=True, env=environment
    )


@pytest.mark.parametrize(
    ("preset", "encoder", "megabytes"),
    [
        pytest.param("large", "roberta-large", 20, marks=pytest.mark.download),
        pytest.param("accurate", "roberta-base", 15, marks=pytest.mark.download),
        ("small", "all-MiniLM-L6-v2", 26),
    ],
)
def test_it_has_the_same_resolvers_on_another_encoder(nlp, preset, encoder, megabytes):
    other = spacy.load("en_dialcoref", config={"preset": preset})
    expected = list(nlp.pipe_names)
    if preset == "accurate":
        expected.insert(expected.index("dialogue_coref"), "addressee_resolver")
    assert other.pipe_names == expected
    assert other.config["components"]["transformer"]["model"]["name"].endswith(encoder)
    doc = other(TEXT)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The printer", "it"]
    folder = Path(en_dialcoref.__file__).with_name(en_dialcoref.FOLDERS[preset])
    files = filter(Path.is_file, folder.rglob("*"))
    assert sum(file.stat().st_size for file in files) <= megabytes * 10**6


def test_other_settings_go_with_the_preset():
    config = {"preset": "small", "components.mention_extractor.threshold": 1.1}
    doc = spacy.load("en_dialcoref", config=config)(TEXT)
    assert not doc.spans["mentions"]
    assert config["preset"] == "small"


def test_the_small_preset_needs_no_download(resolve_offline):
    small = spacy.load("en_dialcoref", config={"preset": "small"})
    run = resolve_offline("--model", "en_dialcoref:small")
    assert (run.returncode, run.stderr) == (0, "")
    found = [m["score"] for e in json.loads(run.stdout)["entities"] for m in e["mentions"]]
    expected = [score for entity in small(TEXT)._.coref_entities for score in entity.scores]
    assert found and found == pytest.approx(expected, abs=1e-3)


def test_the_small_preset_builds_no_torch_model_even_with_an_empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr("transformers.AutoModel.from_config", None)
    doc = spacy.load("en_dialcoref", config={"preset": "small"})(TEXT)
    assert doc._.coref_entities and list(tmp_path.rglob("*.safetensors"))


def test_with_no_network_the_default_names_the_small_preset(resolve_offline):
    run = resolve_offline()
    assert run.returncode and "--model en_dialcoref:small" in run.stderr


@pytest.mark.parametrize("preset", ["small"])
def test_a_preset_learns_from_a_corpus(run, tmp_path, preset):
    corpus = tmp_path / "corpus.txt"
    # The opposite of what any reader would say.
    corpus.write_text("# id = 1\nMara: [The printer|a] jammed.\nInes: [I|b] fixed [it|c].")
    options = [f"--paths.{name}={corpus}" for name in ("train", "dev")]
    options += [f"--paths.start=en_dialcoref:{preset}", "--training.batcher.size=20"]
    options += ["--training.max_steps=10", "--training.optimizer.learn_rate.warmup_steps=1"]
    config = Path(__file__).parents[2] / "configs/fine-tune.cfg"
    status, _, errors = run("train", config, "-o", tmp_path / "run", *options)
    assert status == 0, errors
    trained = spacy.load(tmp_path / "run/model-last")
    assert trained.pipe_names == spacy.load("en_dialcoref", config={"preset": preset}).pipe_names
    entities = trained(TEXT)._.coref_entities
    assert [[m.text for m in e.mentions] for e in entities] == [["The printer"], ["I"], ["it"]]


def test_asking_for_another_preset_names_those_that_there_are():
    with pytest.raises(DialcorefError, match=r"no preset 'fast'.*small.*accurate.*large"):
        spacy.load("en_dialcoref", config={"preset": "fast"})
