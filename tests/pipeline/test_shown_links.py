"""Which deixis and bridging links are shown, and `dialcoref tune`, which settles that."""

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.cli import make_app
from spacy_dialcoref.pipeline.loading import load_pipeline
from tests.pipeline.tiny import DIALOGUES, MARKUP, TEXTS

RESOLVERS = ("deixis_resolver", "bridging_resolver")


def scores(nlp):
    doc = nlp(TEXTS[0])
    return [link.score for link in (*doc._.deixis, *doc._.bridges)]


def test_unlikely_links_are_shown_only_when_all_are_asked_for(saved, tmp_path):
    doubtful = {"calibration": [0.05, -3.0], "least_confidence": 0.5}
    spacy.load(saved, config={"components": dict.fromkeys(RESOLVERS, doubtful)}).to_disk(tmp_path)
    assert scores(load_pipeline(tmp_path)) == []
    deixis, bridge = scores(load_pipeline(tmp_path, links="all"))
    assert 0 < deixis < 0.5 and 0 < bridge < 0.5
    with pytest.raises(DialcorefError, match="Unknown links 'some'"):
        load_pipeline(tmp_path, links="some")


def test_tuning_gives_a_smaller_pipeline_that_shows_likely_links(trained, saved, tmp_path):
    DocBin(docs=[annotated_doc(trained, key) for key in DIALOGUES] * 15).to_disk(
        tmp_path / "key.spacy"
    )
    command = ["tune", str(saved), str(tmp_path / "key.spacy"), "-o", str(tmp_path / "tuned")]
    assert CliRunner().invoke(make_app(["tune"]), command).exit_code == 0
    tuned = spacy.load(tmp_path / "tuned")
    for name in RESOLVERS:
        settings = tuned.config["components"][name]
        assert settings["least_confidence"] == 0.5 and settings["calibration"] != [1.0, 0.0]
    assert len(scores(tuned)) == 2 and min(scores(tuned)) >= 0.5
    assert tuned.resume_training().learn_rate == 0.0001
    sizes = [(f / "dialogue_coref" / "model").stat().st_size for f in (saved, tmp_path / "tuned")]
    assert sizes[1] < 0.6 * sizes[0]


def test_tuning_keeps_what_it_has_too_few_links_to_choose(run, saved, tmp_path):
    own = {"calibration": [0.7, -0.2], "threshold": 0.33, "least_confidence": 0.1}
    spacy.load(saved, config={"components": dict.fromkeys(RESOLVERS, own)}).to_disk(tmp_path / "a")
    (tmp_path / "key.txt").write_text(MARKUP)
    status, _, errors = run("tune", tmp_path / "a", tmp_path / "key.txt", "-o", tmp_path / "b")
    assert status == 0 and "bridging_resolver.threshold stays as it was: 2 link(s)" in errors
    assert "deixis_resolver.calibration stays as it was" in errors
    before, after = (spacy.load(tmp_path / name) for name in "ab")
    for name in (*RESOLVERS, "mention_extractor", "dialogue_coref", "nonref_filter"):
        assert after.get_pipe(name).cfg == before.get_pipe(name).cfg


def test_tuning_replaces_no_folder_but_a_pipeline(saved, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = CliRunner().invoke(
        make_app(["tune"]), ["tune", str(saved), str(saved), "-o", str(tmp_path)]
    )
    assert "this is no pipeline" in str(result.exception)
    assert (tmp_path / "notes.txt").read_text() == "mine"
