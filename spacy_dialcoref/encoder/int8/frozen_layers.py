"""Eight-bit products with the frozen weights, for training on an x86 processor without AMX.

They are most of a step there. The adapters and attention stay in floats.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..adapters import AdaptedLinear
from ..precision import adds_pairs_in_16_bits, multiplies_bytes
from .matmul import multiply_bytes
from .quantisation import TINY, round_rows


class EightBitWeights:
    """A frozen linear layer, rounded once for its outputs and once for its inputs' gradient.

    A few of RoBERTa's channels are many times larger than the rest, so each is first centred and
    scaled by how it behaves in `sample` (SmoothQuant: Xiao et al., 2023).
    """

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        weight, mean = layer.weight.detach(), sample.mean(0)
        spread = (sample - mean).abs().amax(0)
        spread = spread.clamp(min=max(float(spread.median()), TINY)).sqrt()
        self.shift, self.scale = -mean / spread, 1 / spread
        self.bias = weight @ mean + (0 if layer.bias is None else layer.bias.detach())
        self.onward, self.back = _columns(weight * spread), _columns(weight.T)

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Linear.apply(inputs.flatten(0, -2).float(), self).unflatten(0, inputs.shape[:-1])


Rounded = dict[nn.Linear, EightBitWeights]


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: EightBitWeights) -> Tensor:
        context.weights = weights
        smooth = torch.addcmul(weights.shift, inputs, weights.scale)
        return multiply_bytes(smooth, *weights.onward).add_(weights.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return multiply_bytes(gradient, *context.weights.back), None


def _columns(weight: Tensor) -> tuple[Tensor, Tensor]:
    levels, steps = round_rows(weight, in_pairs=adds_pairs_in_16_bits())
    return levels.T.contiguous(), steps


def is_worthwhile(transformer: nn.Module, device: torch.device) -> bool:
    # A layer that is recomputed in the backward pass would be recomputed in float32.
    recomputed = any(getattr(m, "gradient_checkpointing", False) for m in transformer.modules())
    return multiplies_bytes(device) and not recomputed


@torch.no_grad()
def round_frozen_layers(transformer: nn.Module, sample: list[int]) -> Rounded:
    """sample: the pieces of some ordinary text.

    It is read without the adapters, so a run that is stopped and continued rounds the same way.
    """
    rounded: Rounded = {}

    def measure(layer: nn.Linear, inputs: tuple[Tensor, ...]) -> None:
        rounded[layer] = EightBitWeights(layer, inputs[0].flatten(0, -2))

    adapted = {m: m.base.__call__ for m in transformer.modules() if isinstance(m, AdaptedLinear)}
    if adapted:
        was_training = transformer.training
        with ExitStack() as stack, using(adapted):
            for layer in transformer.modules():
                if isinstance(layer, nn.Linear):
                    stack.enter_context(layer.register_forward_pre_hook(measure))
            transformer.eval()(input_ids=torch.tensor([sample]))
        transformer.train(was_training)
    return rounded


@contextmanager
def using(stand_ins: Mapping[Any, Callable[[Tensor], Tensor]]) -> Iterator[None]:
    for layer, forward in stand_ins.items():
        layer.forward = forward
    try:
        yield
    finally:
        for layer in stand_ins:
            del layer.forward
