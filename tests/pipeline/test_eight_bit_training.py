"""Training with eight-bit products follows the same gradient as float32."""

import pytest
import torch

from spacy_dialcoref.encoder.layer import encoders_of
from spacy_dialcoref.encoder.network import Window
from spacy_dialcoref.encoder.precision import trains_in_int8
from tests.pipeline import tiny


def gradient(encoder, precision):
    vectors = encoder([Window(encoder.sample[:40], list(range(40)))], precision)
    target = torch.randn(vectors.shape, generator=torch.Generator().manual_seed(0))
    trained = [parameter for parameter in encoder.parameters() if parameter.requires_grad]
    return torch.cat([g.flatten() for g in torch.autograd.grad((vectors * target).sum(), trained)])


def test_the_gradient_is_nearly_the_same(tiny_encoder):
    encoder = encoders_of(tiny.build(tiny_encoder, ["mention_extractor"], adapter_rank=4))[0].module
    if not trains_in_int8(encoder.device):
        pytest.skip("this processor is not x86, or has AMX")
    exact, quantised = gradient(encoder, "float32"), gradient(encoder, "auto")
    assert not torch.equal(exact, quantised)
    assert torch.cosine_similarity(exact, quantised, 0) > 0.99
    assert torch.equal(gradient(encoder, "float32"), exact)
