"""New heads over a frozen encoder, and further training from the pipeline that this gives."""

from itertools import islice
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.cli import main
from spacy_dialcoref.training.corpus import create_mixture
from tests.pipeline import tiny

CONFIG = Path(__file__).parents[2] / "configs" / "heads.cfg"
RESOLVERS = ["deixis_resolver", "bridging_resolver"]


@pytest.fixture(scope="module")
def folder(saved, tmp_path_factory):
    """Holds a corpus, and in `run` a run of the config that starts from `saved`."""
    folder = tmp_path_factory.mktemp("heads")
    (folder / "corpus.txt").write_text(tiny.MARKUP)
    start = spacy.load(saved)
    addressee = start.add_pipe("addressee_resolver", before="dialogue_coref")
    start.get_pipe("transformer").find_listeners(addressee)
    addressee.initialize(lambda: tiny.examples(start), nlp=start)
    start.to_disk(folder / "start")
    overrides = {
        **{f"paths.{name}": folder / "corpus.txt" for name in ("train", "dev", "invented")},
        "paths.start": folder / "start",
        "corpora.train.words": 300,
        "training.batcher.size": 60,
        "training.max_steps": 60,
        "training.optimizer.learn_rate.warmup_steps": 5,
        "components.deixis_resolver.model.spans.dropout": 0.0,
        "components.bridging_resolver.model.spans.dropout": 0.0,
    }
    options = [f"--{name}={value}" for name, value in overrides.items()]
    with pytest.raises(SystemExit) as exit:
        main(["train", str(CONFIG), "-o", str(folder / "run"), *options])
    assert not exit.value.code
    return folder


def weights(nlp, name):
    return nlp.get_pipe(name).model.shims[0].to_bytes()


def encoded(nlp, folder, words):
    mixture = create_mixture({"all": {"path": folder / "corpus.txt"}}, stammered=1.0)
    return spacy.registry.readers.get("dialcoref.Encoded.v1")(mixture, words)(nlp)


def test_the_new_heads_learn_and_the_frozen_parts_stay(folder, trained):
    before, after = trained, spacy.load(folder / "run" / "model-last")
    names = ["transformer", *tiny.HEADS]
    changed = [name for name in names if weights(before, name) != weights(after, name)]
    assert changed == RESOLVERS
    for found, key in zip(tiny.resolve(after), tiny.DIALOGUES, strict=True):
        assert [link.anaphor for link in found.deixis] == [key.deixis[0].anaphor]
        assert [link.anaphor for link in found.bridges] == [key.bridges[0].anaphor]


def test_the_same_examples_come_again_with_their_own_vectors(folder, saved):
    nlp = spacy.load(saved, config={"training.frozen_components": ["transformer"]})
    drawn = list(islice(encoded(nlp, folder, 200), 60))
    kept = list({id(example): example for example in drawn}.values())
    assert sum(map(len, kept[:-1])) < 200 <= sum(map(len, kept))
    assert len({example.text for example in kept}) > len(tiny.DIALOGUES)
    for example in kept:
        [vectors] = nlp.get_pipe("transformer").predict([example.predicted])
        assert (example.predicted._.trf_data.tensors[0][0] == vectors).all()


def test_vectors_are_not_kept_for_an_encoder_that_learns(folder, trained):
    with pytest.raises(DialcorefError, match="frozen_components"):
        next(encoded(trained, folder, 200))


@pytest.mark.parametrize("way", ["start from", "distil"])
def test_default_heads_can_go_on_from_the_small_ones(way, folder, tiny_encoder, tmp_path):
    small, nlp = folder / "run" / "model-last", tiny.build(tiny_encoder)
    if way == "distil":
        nlp.add_pipe("distiller", before="doc_cleaner", config={"teacher": str(small)})
        nlp.initialize(lambda: tiny.examples(nlp))
    else:
        spacy.registry.callbacks.get("dialcoref.StartFrom.v1")(small)(nlp)
    source = spacy.load(small)
    assert all(weights(nlp, name) == weights(source, name) for name in tiny.HEADS)
    assert nlp.get_pipe_config("deixis_resolver")["model"]["rate_scale"] == 1
    assert nlp.get_pipe("transformer").listening_components[:5] == list(tiny.HEADS)
    tiny.fit(nlp, 2, rate=1e-4).to_disk(tmp_path)
    assert all(weights(nlp, name) != weights(source, name) for name in RESOLVERS)
    assert tiny.resolve(spacy.load(tmp_path)) == tiny.resolve(nlp)
