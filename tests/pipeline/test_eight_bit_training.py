"""Training with eight-bit products follows the same gradient as float32."""

import pytest
import torch

from spacy_dialcoref.encoder.int8 import frozen_layers
from spacy_dialcoref.encoder.layer import encoders_of
from spacy_dialcoref.encoder.network import Window
from tests.pipeline import tiny


def gradient(encoder, precision):
    vectors = encoder([Window(encoder.sample[:40], list(range(40)))], precision)
    target = torch.randn(vectors.shape, generator=torch.Generator().manual_seed(0))
    trained = [parameter for parameter in encoder.parameters() if parameter.requires_grad]
    return torch.cat([g.flatten() for g in torch.autograd.grad((vectors * target).sum(), trained)])


def test_the_gradient_is_nearly_the_same(tiny_encoder):
    encoder = encoders_of(tiny.build(tiny_encoder, ["mention_extractor"], adapter_rank=4))[0].module
    if not frozen_layers.is_worthwhile(encoder.eval(), encoder.device):
        pytest.skip("this processor is not x86, or has AMX")
    exact, rounded = gradient(encoder, "float32"), gradient(encoder, "auto")
    assert not torch.equal(exact, rounded)
    assert torch.cosine_similarity(exact, rounded, 0) > 0.99
    assert torch.equal(gradient(encoder, "float32"), exact)
