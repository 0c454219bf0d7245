"""A cached runtime saves loading the encoder, and never changes a result."""

import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import spacy
from transformers import AutoModel

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.encoder.int8 import runtime_cache
from tests.pipeline import tiny


@pytest.fixture
def model(tiny_encoder, tmp_path, cache, monkeypatch):
    """A saved encoder with trained adapters, on the one in the folder `base`."""
    monkeypatch.delenv("DIALCOREF_ENCODER", raising=False)
    base = shutil.copytree(tiny_encoder, tmp_path / "base")
    nlp = tiny.build(base, ["mention_extractor"], adapter_rank=2, precision="auto")
    tiny.fit(nlp, 2, rate=0.05).to_disk(tmp_path / "model")
    return tmp_path / "model"


def vectors(nlp):
    return nlp.get_pipe("transformer").predict([nlp.make_doc("I rented a van. It broke.")])[0]


def fresh(model, **settings):
    config = {f"components.transformer.model.{name}": value for name, value in settings.items()}
    return vectors(spacy.load(model, config=config))


def test_a_second_load_builds_no_torch_encoder(model, cache, monkeypatch):
    expected = fresh(model)
    monkeypatch.setattr(AutoModel, "from_pretrained", lambda *_, **__: pytest.fail("built"))
    nlp = spacy.load(model)
    nlp.to_disk(model.with_name("copy"))
    assert numpy.array_equal(vectors(nlp), expected)
    assert numpy.array_equal(fresh(model.with_name("copy")), expected)
    assert len(list(cache.iterdir())) == 1


def test_a_pipeline_from_the_cache_trains_saves_and_pickles(model, cache):
    before, nlp = fresh(model), spacy.load(model)
    pickled = pickle.dumps(spacy.load(model))
    tiny.fit(nlp, 3, rate=0.05).to_disk(model.with_name("tuned"))
    after = fresh(model.with_name("tuned"))
    assert abs(after - vectors(nlp)).max() < 0.1 < abs(after - before).max()
    assert numpy.array_equal(fresh(model), before)
    shutil.rmtree(cache)
    shutil.rmtree(model.with_name("base"))
    assert numpy.array_equal(vectors(pickle.loads(pickled)), before)


def test_other_settings_or_another_encoder_miss_the_cache(model):
    assert abs(fresh(model) - fresh(model, adapter_scale=0.0)).max() > 0.1
    other = AutoModel.from_pretrained(model.with_name("base"))
    for parameter in other.parameters():
        parameter.data += 0.01
    other.save_pretrained(model.with_name("base"))
    with pytest.raises(DialcorefError, match="not the encoder that this pipeline was trained on"):
        spacy.load(model)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:-9000] + bytes(9000)],
    ids=["empty", "cut", "zeroed"],
)
def test_a_damaged_file_is_replaced(model, cache, damage):
    expected, [file] = fresh(model), cache.iterdir()
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert numpy.array_equal(fresh(model), expected) and file.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_done_without(model, cache, capfd):
    expected = fresh(model)
    shutil.rmtree(cache.parent)
    # Not a read-only folder, which the superuser could write in.
    cache.parent.write_text("a file in the folder's place")
    capfd.readouterr()
    assert numpy.array_equal(fresh(model), expected) and capfd.readouterr() == ("", "")


def test_pipelines_that_start_together_leave_one_whole_file(model, cache):
    pipelines = [spacy.load(model) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(vectors, pipelines))
    [file] = cache.iterdir()
    assert runtime_cache.read_cached(file)
    assert all(numpy.array_equal(own, fresh(model)) for own in found)


def test_the_least_used_files_make_room(model, cache, monkeypatch):
    fresh(model)
    [used] = cache.iterdir()
    fresh(model, adapter_scale=1.0)
    [unused] = set(cache.iterdir()) - {used}
    os.utime(used, (1, 1))
    os.utime(unused, (2, 2))
    monkeypatch.setattr(runtime_cache, "_MOST_BYTES", 2.5 * used.stat().st_size)
    fresh(model)
    fresh(model, adapter_scale=3.0)
    assert used.exists() and not unused.exists() and len(list(cache.iterdir())) == 2


def test_the_runtime_reports_to_no_one(model, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    fresh(model)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
