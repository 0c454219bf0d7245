"""Each head learns, and its gradient reaches the encoder, whatever the other heads do."""

from dataclasses import replace

import numpy
import pytest
import spacy
from spacy.training import Example
from thinc.api import SGD, fix_random_seed

from spacy_dialcoref import DialcorefError, dialogue_doc
from spacy_dialcoref.dialogue import LAYERS
from spacy_dialcoref.training.corpus import input_doc, make_example
from spacy_dialcoref.training.markup import parse_markup
from tests.pipeline import tiny
from tests.pipeline.tiny import DIALOGUES, HEADS, TEXTS

SCORES = {
    "mention_extractor": "mentions_f",
    "dialogue_coref": "identity_conll",
    "nonref_filter": "non_referring_f",
    "deixis_resolver": "deixis_conll",
    "bridging_resolver": "bridging_f",
}
STOCK_LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}


def weights(nlp, name="transformer"):
    return nlp.get_pipe(name).to_bytes(exclude=["vocab"])


def vectors(nlp):
    return nlp.get_pipe("transformer").predict([dialogue_doc(nlp, DIALOGUES[0])])[0]


def plain_steps():
    return SGD(0.001, L2=0.0, grad_clip=0.0, use_averages=False)


def step(nlp, *batches, exclude=()):
    """One step as `spacy train` takes it, with a batch for each part of `accumulate_gradient`."""
    losses, optimizer = {}, plain_steps()
    for batch in batches:
        nlp.update(batch, sgd=False, exclude=exclude, losses=losses)
    for name, pipe in nlp.pipeline:
        if name not in exclude and hasattr(pipe, "finish_update"):
            pipe.finish_update(optimizer)
    return losses


def without(layer, dialogue):
    return replace(dialogue, layers=LAYERS - {layer})


def score_alone(nlp, head):
    """On the gold mentions; only the filter is meant to be given the non-referring ones."""
    keys = DIALOGUES
    if head == "dialogue_coref":
        keys = [replace(d, entities=tuple(e for e in d.entities if e.referring)) for d in keys]
    given = "nothing" if head == "mention_extractor" else "mentions"
    return nlp.evaluate([make_example(nlp, key, given) for key in keys])[SCORES[head]]


def test_five_listening_heads_overfit_and_reload(trained, saved):
    scores = trained.evaluate(tiny.examples(trained))
    assert {name: scores[name] for name in SCORES.values()} == dict.fromkeys(SCORES.values(), 1.0)
    reloaded = spacy.load(saved)
    for text in TEXTS:
        assert tiny.snapshot(reloaded(text)) == tiny.snapshot(trained(text))


@pytest.mark.parametrize("head", HEADS)
def test_a_head_with_its_own_encoder_overfits_and_reloads(head, tiny_encoder, tmp_path):
    nlp = tiny.build(tiny_encoder, [head], tok2vec=tiny.encoder_config(tiny_encoder))
    assert score_alone(nlp, head) < 1.0
    tiny.fit(nlp, 40)
    assert score_alone(nlp, head) == 1.0
    nlp.to_disk(tmp_path)
    reloaded = spacy.load(tmp_path)
    given = "nothing" if head == "mention_extractor" else "mentions"
    before, after = (one(input_doc(one, DIALOGUES[0], given)) for one in (nlp, reloaded))
    assert tiny.snapshot(before) == tiny.snapshot(after)


def test_adapters_alone_are_saved_and_give_the_same_vectors(tiny_encoder, trained, tmp_path):
    nlp = tiny.build(tiny_encoder, ["mention_extractor"], adapter_rank=2)
    untrained = vectors(nlp)
    tiny.fit(nlp, 3).to_disk(tmp_path)
    assert not numpy.allclose(vectors(nlp), untrained)
    assert numpy.array_equal(vectors(spacy.load(tmp_path)), vectors(nlp))
    assert len(weights(nlp)) < len(weights(trained)) / 10


@pytest.mark.parametrize("reason", ["frozen", "no labels"])
@pytest.mark.parametrize("head", HEADS)
def test_each_head_alone_moves_the_shared_encoder(head, reason, tiny_encoder):
    nlp = tiny.build(tiny_encoder)
    before = {name: weights(nlp, name) for name in ["transformer", *HEADS]}
    if reason == "frozen":
        step(nlp, tiny.examples(nlp), exclude=[other for other in HEADS if other != head])
    else:
        keys = [replace(dialogue, layers=frozenset({HEADS[head]})) for dialogue in DIALOGUES]
        step(nlp, tiny.examples(nlp, keys))
    assert {name for name in before if weights(nlp, name) != before[name]} == {"transformer", head}


@pytest.fixture
def no_dropout(monkeypatch):
    """Take the chance out of a step, so that two ways of taking it can be compared."""
    monkeypatch.setattr("torch.nn.functional.dropout", lambda values, *_, **__: values)
    monkeypatch.setattr("random.sample", lambda values, count: list(values)[:count])


def test_the_encoder_gets_the_sum_of_the_heads_gradients(tiny_encoder, no_dropout):
    def gradient(heads):
        nlp, found = tiny.build(tiny_encoder), []

        def record(key, values, gradient, **_):
            found.append(gradient.copy())
            return values, gradient

        nlp.update(tiny.examples(nlp), sgd=False, exclude=set(HEADS) - set(heads))
        nlp.get_pipe("transformer").finish_update(record)
        return found[0]

    parts = sum(gradient([head]) for head in HEADS)
    numpy.testing.assert_allclose(gradient(HEADS), parts, atol=1e-3)


def test_accumulated_gradients_equal_one_batch(tiny_encoder, no_dropout):
    whole, parts = tiny.build(tiny_encoder), tiny.build(tiny_encoder)
    start = vectors(whole)
    step(whole, tiny.examples(whole))
    step(parts, *([example] for example in tiny.examples(parts)))
    assert abs(vectors(whole) - start).max() > 0.01
    numpy.testing.assert_allclose(vectors(parts), vectors(whole), atol=1e-4)


@pytest.mark.parametrize("steps", [1, 3])
def test_update_with_an_optimizer_steps_the_encoder_on_time(steps, tiny_encoder):
    expected = tiny.build(tiny_encoder)
    for _ in range(steps):
        step(expected, tiny.examples(expected))
    nlp = tiny.build(tiny_encoder)
    for _ in range(steps):
        nlp.update(tiny.examples(nlp), sgd=plain_steps())
    assert weights(nlp) == weights(expected)


@pytest.mark.parametrize("head", HEADS)
def test_an_unannotated_layer_is_not_learned_as_none(head, tiny_encoder, no_dropout):
    nlp = tiny.build(tiny_encoder, [head])

    def loss(*dialogues):
        return nlp.update(tiny.examples(nlp, dialogues), sgd=False)[head]

    first, second = DIALOGUES
    assert loss(without(HEADS[head], second)) == 0
    assert loss(first, without(HEADS[head], second)) == pytest.approx(loss(first), rel=1e-4)
    assert loss(first, second) > loss(first) * 1.1


def test_a_batch_with_no_words_is_harmless(tiny_encoder):
    nlp = tiny.build(tiny_encoder)
    before = weights(nlp)
    losses = step(nlp, [Example(nlp.make_doc(""), nlp.make_doc(""))])
    assert set(losses.values()) == {0.0} and weights(nlp) == before


def test_a_frozen_encoder_must_be_annotating(tiny_encoder):
    nlp = tiny.build(tiny_encoder, ["mention_extractor"])
    before = weights(nlp), weights(nlp, "mention_extractor")
    with pytest.raises(DialcorefError, match="annotating"):
        nlp.update(tiny.examples(nlp), exclude=["transformer"])
    nlp.update(tiny.examples(nlp), exclude=["transformer"], annotates=["transformer"])
    assert weights(nlp) == before[0] and weights(nlp, "mention_extractor") != before[1]


def stock_pipeline(folder, listener):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": folder}})
    nlp.add_pipe("mention_extractor", config={"model": {"tok2vec": listener}})
    nlp.initialize(lambda: tiny.examples(nlp))
    return nlp


def test_the_stock_transformer_and_listener_serve_as_tok2vec(tiny_encoder, tmp_path):
    nlp = stock_pipeline(tiny_encoder, STOCK_LISTENER)
    before = nlp(TEXTS[0])._.trf_data.tensors[0]
    tiny.fit(nlp, 40).to_disk(tmp_path)
    assert not numpy.allclose(nlp(TEXTS[0])._.trf_data.tensors[0], before)
    assert score_alone(nlp, "mention_extractor") == 1.0
    assert tiny.resolve(spacy.load(tmp_path)) == tiny.resolve(nlp)


def test_the_stock_listener_hears_our_encoder(tiny_encoder):
    nlp = tiny.build(tiny_encoder, [])
    config = {"model": {"tok2vec": STOCK_LISTENER}}
    nlp.add_pipe("mention_extractor", before="doc_cleaner", config=config)
    nlp.initialize(lambda: tiny.examples(nlp))
    before = weights(nlp)
    assert score_alone(tiny.fit(nlp, 40), "mention_extractor") == 1.0
    assert weights(nlp) != before


def test_our_listener_refuses_the_word_pieces_of_a_stock_transformer(tiny_encoder):
    nlp = stock_pipeline(tiny_encoder, {"@architectures": "dialcoref.Listener.v1"})
    with pytest.raises(DialcorefError, match="TransformerListener"):
        nlp(TEXTS[0])


def test_a_stock_listener_with_no_vectors_raises(tiny_encoder):
    nlp = stock_pipeline(tiny_encoder, STOCK_LISTENER)
    with pytest.raises(DialcorefError, match="no vectors"):
        nlp(TEXTS[0], disable=["transformer"])


@pytest.mark.parametrize(("word", "counted"), [("it", True), ("this", False)])
def test_pronoun_weight_counts_only_third_person_pronouns(tiny_encoder, word, counted):
    nlp = tiny.build(tiny_encoder, ["mention_extractor", "dialogue_coref"])
    dialogues = list(parse_markup(f"# id = 1\nMara: [I] rented [a van|a]. [I] like [{word}|a]."))
    losses = []
    for weight in 0.0, 2.0:
        nlp.get_pipe("dialogue_coref").cfg["pronoun_weight"] = weight
        fix_random_seed(0)
        losses.append(nlp.update(tiny.examples(nlp, dialogues), sgd=False)["dialogue_coref"])
    assert losses[1] > losses[0] if counted else losses[1] == losses[0]
