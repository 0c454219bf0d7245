"""The compiled encoder computes what the plain one does, whatever happens to the pipeline."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy
import onnx
import pytest
import spacy
import torch
from transformers import AutoConfig, AutoModel

from spacy_dialcoref import DialcorefError, dialogue_doc
from spacy_dialcoref.encoder import precision as precision_module
from spacy_dialcoref.encoder.int8.export import export_graph
from spacy_dialcoref.encoder.int8.export_weights import ExportWeights
from spacy_dialcoref.encoder.int8.runtime import Runtime
from spacy_dialcoref.encoder.layer import encoders_of
from spacy_dialcoref.evaluation.benchmark.texts import Texts
from tests.pipeline import tiny

pytestmark = pytest.mark.usefixtures("cache")
COMPILED = ["bfloat16", "int8"]
CHATS = Texts.bundled().chats[:5]


def load(folder, precision):
    return spacy.load(folder, config={"components.transformer.model.precision": precision})


def vectors(nlp, chats=CHATS):
    docs = [dialogue_doc(nlp, chat) for chat in chats]
    return numpy.concatenate(nlp.get_pipe("transformer").predict(docs))


def distance(found, expected):
    """The worst word's error, as a share of a vector's length."""
    return (
        numpy.linalg.norm(found - expected, axis=1).max()
        / numpy.linalg.norm(expected, axis=1).max()
    )


def plain_vectors(nlp):
    [encoder] = encoders_of(nlp)
    precision, encoder.precision = encoder.precision, "float32"
    try:
        return vectors(nlp)
    finally:
        encoder.precision = precision


def disturb(nlp, seed=0):
    """Change the trained weights as an optimizer might, leaving no trace in their versions."""
    generator = torch.Generator().manual_seed(seed)
    for parameter in encoders_of(nlp)[0].module.parameters():
        if parameter.requires_grad:
            parameter.data.add_(0.1 * torch.randn(parameter.shape, generator=generator))


def write_encoder(tiny_encoder, folder, kind):
    """The tiny tokenizer with two layers of another kind, in which two channels are outliers."""
    shutil.copytree(tiny_encoder, folder)
    config = AutoConfig.for_model(
        kind,
        vocab_size=AutoConfig.from_pretrained(tiny_encoder).vocab_size,
        **{"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2},
        **{"num_attention_heads": 2, "max_position_embeddings": 130, "initializer_range": 0.08},
        **{"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3},
        **{"cls_token_id": 2, "sep_token_id": 3},
    )
    torch.manual_seed(0)
    model = AutoModel.from_config(config)
    if kind == "roberta":
        layer = model.encoder.layer[0]
        layer.attention.output.LayerNorm.bias.data[:2] = 300.0
        layer.intermediate.dense.weight.data[:, :2] = 0.001
        layer.output.dense.bias.data[:2] = -300.0
    model.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("precision", COMPILED)
@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert"])
def test_compiled_vectors_are_close_to_plain_ones(tiny_encoder, tmp_path, kind, precision):
    folder = write_encoder(tiny_encoder, tmp_path / kind, kind)
    nlp = tiny.build(folder, [], window=128, context=32, adapter_rank=4, precision=precision)
    if (kind, precision) == ("modernbert", "int8"):
        with pytest.raises(DialcorefError, match="needs a BERT or RoBERTa encoder"):
            vectors(nlp)
        return
    before = vectors(nlp)
    disturb(nlp)
    expected = plain_vectors(nlp)
    assert distance(before, expected) > 0.3
    assert 0 < distance(vectors(nlp), expected) < {"int8": 0.04, "bfloat16": 0.2}[precision]


@pytest.mark.parametrize("bfloat16", [True, False])
def test_auto_is_the_same_on_every_processor(folder, monkeypatch, bfloat16):
    monkeypatch.setattr(precision_module, "has_bfloat16", lambda device: bfloat16)
    assert encoders_of(load(folder, "auto"))[0].prediction_type == torch.int8


def test_no_two_products_overflow_on_a_processor_without_vnni(folder, monkeypatch):
    def largest_sum(nlp):
        module = encoders_of(nlp)[0].module
        graph = onnx.load_from_string(export_graph(ExportWeights.of(module))).graph
        arrays = map(onnx.numpy_helper.to_array, graph.initializer)
        values = [array.astype(int) for array in arrays if array.dtype == "int8" and array.ndim]
        return 255 * max(abs(own[::2] + own[1::2]).max() for own in values)

    nlp = load(folder, "int8")
    monkeypatch.setattr(precision_module, "adds_pairs_in_16_bits", lambda: False)
    assert largest_sum(nlp) >= 2**15
    monkeypatch.setattr(precision_module, "adds_pairs_in_16_bits", lambda: True)
    assert largest_sum(nlp) < 2**15
    assert distance(vectors(nlp), plain_vectors(nlp)) < 0.04


def test_another_kind_of_encoder_still_gets_merged_adapters(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(precision_module, "has_bfloat16", lambda device: False)
    folder = write_encoder(tiny_encoder, tmp_path / "other", "modernbert")
    nlp = tiny.build(folder, [], window=128, context=32, adapter_rank=4, precision="auto")
    disturb(nlp)
    assert 0 < distance(vectors(nlp), plain_vectors(nlp)) < 1e-3


@pytest.mark.parametrize("precision", COMPILED)
def test_the_links_are_those_of_float32(fitted, folder, precision):
    assert tiny.resolve(load(folder, precision)) == tiny.resolve(fitted)


@pytest.mark.parametrize("precision", COMPILED)
def test_predicting_changes_nothing_that_is_saved(tiny_encoder, precision):
    nlp = tiny.build(tiny_encoder, [], adapter_rank=4, precision=precision)
    disturb(nlp)
    pipe = nlp.get_pipe("transformer")
    saved, expected = pipe.model.to_bytes(), vectors(nlp)
    assert pipe.model.to_bytes() == saved
    assert numpy.array_equal(vectors(pickle.loads(pickle.dumps(nlp))), expected)


def test_training_compiles_again_only_for_a_large_batch(tiny_encoder, monkeypatch):
    nlp = tiny.build(tiny_encoder, adapter_rank=4, precision="int8")
    before = vectors(nlp)
    tiny.fit(nlp, 5, rate=0.05)
    expected, compiled, compile_ = plain_vectors(nlp), [], Runtime.compile
    monkeypatch.setattr(Runtime, "compile", lambda *given: compiled.append(1) or compile_(*given))
    assert distance(before, expected) > 0.2
    assert distance(vectors(nlp), expected) < 0.05 and not compiled
    for _ in range(2):
        assert distance(vectors(nlp, CHATS * 4)[: len(expected)], expected) < 0.05
    assert len(compiled) == 1


@pytest.mark.parametrize("precision", ["float32", *COMPILED])
def test_threads_processes_and_batches_agree(folder, precision):
    nlp = load(folder, precision)
    texts = tiny.TEXTS * 3
    with ThreadPoolExecutor(4) as pool:
        threaded = list(map(tiny.snapshot, pool.map(nlp, texts)))
    assert threaded == [tiny.snapshot(nlp(text)) for text in texts]
    assert threaded == list(map(tiny.snapshot, nlp.pipe(texts, n_process=2, batch_size=1)))
    # Twice over, so that windows of one length are read together.
    alone = numpy.concatenate([vectors(nlp, [chat]) for chat in CHATS] * 2)
    assert numpy.array_equal(vectors(nlp, CHATS * 2), alone)


def test_int8_vectors_do_not_depend_on_the_number_of_threads(folder):
    nlp, before, found = load(folder, "int8"), torch.get_num_threads(), []
    try:
        for threads in (1, 2, 3):
            torch.set_num_threads(threads)
            with ThreadPoolExecutor(
                2, initializer=torch.set_num_threads, initargs=[threads]
            ) as pool:
                found += pool.map(vectors, [nlp] * 4)
    finally:
        torch.set_num_threads(before)
    assert all(numpy.array_equal(own, found[0]) for own in found)


def test_an_unknown_precision_is_refused(folder):
    with pytest.raises(DialcorefError, match="Unknown precision 'int4'"):
        load(folder, "int4")


def test_a_window_beyond_the_positions_is_refused(tiny_encoder, tmp_path):
    folder = write_encoder(tiny_encoder, tmp_path / "roberta", "roberta")
    with pytest.raises(DialcorefError, match=r"window is 130 pieces, .* reads 129 at most"):
        tiny.build(folder, [], window=130)


@pytest.mark.parametrize("rank", [0, 4])
def test_checkpointing_gives_the_same_training(tiny_encoder, rank):
    found, calls = [], []
    for checkpointing in (False, True):
        nlp = tiny.build(tiny_encoder, adapter_rank=rank, gradient_checkpointing=checkpointing)
        layer, seen = encoders_of(nlp)[0].module.transformer.encoder.layer[0], []
        hook = layer.attention.register_forward_pre_hook(lambda *_, seen=seen: seen.append(1))
        found.append(vectors(tiny.fit(nlp, 2), CHATS[:1]))
        calls.append(len(seen))
        hook.remove()
        pickle.dumps(encoders_of(nlp)[0])
    assert calls[1] == calls[0] + 2
    assert distance(*found) < 1e-4
