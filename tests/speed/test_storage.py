"""A fully trained encoder, saved in eight bits, needs no other file."""

import pickle
from pathlib import Path

import pytest
import spacy
import torch

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.encoder.layer import encoders_of
from tests.pipeline import tiny

# A name that neither a folder nor the Hub can have.
ABSENT = {"components.transformer.model.name": "/no/such/encoder"}
AUTO = {**ABSENT, "components.transformer.model.precision": "auto"}


def vectors(nlp):
    return nlp.get_pipe("transformer").predict([nlp.make_doc(tiny.TEXTS[0])])[0]


@pytest.fixture
def whole(saved, tmp_path):
    nlp = spacy.load(saved)
    encoders_of(nlp)[0].storage_type = torch.int8
    nlp.to_disk(tmp_path / "whole")
    return tmp_path / "whole"


def test_it_is_a_third_of_the_size_and_gives_the_same_links(trained, saved, whole, cache):
    small, large = ((folder / "transformer/model").stat().st_size for folder in (whole, saved))
    assert small < large / 3
    for config in (ABSENT, AUTO, AUTO):
        assert tiny.resolve(spacy.load(whole, config=config)) == tiny.resolve(trained)
    assert len(list(cache.iterdir())) == 1


def test_it_can_be_trained_further_and_still_needs_no_other_file(whole, tmp_path):
    nlp = spacy.load(whole, config=ABSENT)
    before = tiny.snapshot(nlp(tiny.TEXTS[0]))
    tiny.fit(nlp, 2, rate=0.02).to_disk(tmp_path / "tuned")
    after = tiny.snapshot(spacy.load(tmp_path / "tuned")(tiny.TEXTS[0]))
    assert before != after == tiny.snapshot(nlp(tiny.TEXTS[0]))


def test_its_first_load_builds_no_module_and_a_copy_with_one_agrees(whole, cache, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("transformers.AutoModel.from_config", None)
        nlp = spacy.load(whole, config=AUTO)
        expected = vectors(nlp)
    assert (vectors(pickle.loads(pickle.dumps(nlp))) == expected).all()


def test_once_it_has_learnt_it_is_calibrated_anew(whole, cache, tmp_path):
    nlp = tiny.fit(spacy.load(whole, config=ABSENT), 2, rate=0.02)
    nlp.to_disk(tmp_path / "tuned")
    encoders_of(nlp)[0].storage_type = torch.int8
    nlp.to_disk(tmp_path / "rounded")
    before, plain, rounded = (
        encoders_of(spacy.load(folder, config=ABSENT))[0].cfg.get("channels")
        for folder in (whole, tmp_path / "tuned", tmp_path / "rounded")
    )
    assert before and rounded and before != rounded and not plain


def test_a_window_that_it_cannot_read_is_refused(whole, cache):
    with pytest.raises(DialcorefError, match="at most"):
        spacy.load(whole, config={**AUTO, "components.transformer.model.window": 4096})


def test_tune_saves_a_whole_encoder_with_all_that_it_needs(run, saved, tmp_path):
    (key := tmp_path / "key.txt").write_text(tiny.MARKUP)
    arguments = key, "--calibrate-only", "--eight-bit", "-o", tmp_path / "tuned"
    assert run("tune", saved, *arguments)[0] == 0
    doc = spacy.load(tmp_path / "tuned", config=ABSENT)(tiny.TEXTS[0])
    assert ["a van", "it"] in tiny.clusters(doc)


def test_adapters_on_it_are_refused(whole):
    with pytest.raises(DialcorefError, match="saved whole"):
        spacy.load(whole, config={"components.transformer.model.adapter_rank": 2})


def test_an_encoder_of_version_2_still_opens():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("dialogue_transformer", config={"model": tiny.encoder_config("/absent")})
    pipe.model.from_disk(Path(__file__).with_name("encoder-version-2"))
    [vectors] = pipe.predict([nlp.make_doc("It broke.")])
    assert vectors[0, :3].tolist() == pytest.approx([-2.2311, -0.4274, -0.1779], abs=1e-3)
