"""Quantising a linear layer to int8, so that its outputs change as little as they can.

A row's largest value sets its scale, and a few of RoBERTa's channels are many times as large as the
rest. So each channel is centred and scaled (SmoothQuant: Xiao et al., 2023), and what still stands
out is spread over its block by a rotation (QuaRot: Ashkboos et al., 2024), which halves the error.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from math import gcd
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .. import precision

TINY = 1e-12
_BLOCK = 64
_PRIOR = 0.6

# For each linear layer, by name: the mean and the variance of each of its inputs, as two rows.
Statistics = dict[str, Tensor]


class QuantisedLinear(NamedTuple):
    """About `inputs @ values * scales + bias`. values: (inputs, outputs), in int8."""

    values: Tensor
    scales: Tensor
    bias: Tensor


@torch.no_grad()
def calibrate(model: nn.Module, sample: list[int], layers: Mapping[str, nn.Module]) -> Statistics:
    """sample: the pieces of some ordinary text."""
    statistics: Statistics = {}

    def record(name: str, layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].flatten(0, -2).cpu()
        statistics[name] = torch.stack([rows.mean(0), rows.var(0)])

    with ExitStack() as stack:
        for name, layer in layers.items():
            stack.enter_context(layer.register_forward_pre_hook(partial(record, name)))
        stack.callback(model.train, model.training)
        model.eval()(input_ids=torch.tensor([sample], device=next(model.parameters()).device))
    return statistics


def quantise_rows(weight: Tensor, *, in_pairs: bool = False) -> tuple[Tensor, Tensor]:
    """Values in int8, and a scale for each row.

    in_pairs: keep the sum of each two values within 128 too, so that 255 times it fits 16 bits.
    """
    largest = weight.abs().amax(1)
    if in_pairs:
        sums = weight[:, :-1:2] + weight[:, 1::2]
        largest = torch.maximum(largest, sums.abs().amax(1))
    scales = largest.clamp_(min=TINY) / 127
    return (weight / scales[:, None]).round_().to(torch.int8), scales


def rotation(width: int) -> Tensor:
    """A Hadamard matrix, for blocks of a vector of that width."""
    matrix, pair = torch.ones(1, 1), torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5
    while len(matrix) < gcd(width, _BLOCK):
        matrix = torch.kron(matrix, pair)
    # Rudin and Shapiro's signs. Without them, a block's mean would all go to its first channel.
    signs = [(-1.0) ** (row & row >> 1).bit_count() for row in range(len(matrix))]
    return torch.tensor(signs)[:, None] * matrix


def rotate(rows: Tensor) -> Tensor:
    matrix = rotation(rows.shape[-1])
    return (rows.reshape(-1, len(matrix)) @ matrix).reshape(rows.shape)


def smoothing(weight: Tensor, variance: Tensor) -> Tensor:
    """A scale for each input channel, which shares its size evenly with the weights on it."""
    # A channel that is quiet in the sample may not be so in other talk.
    spread = (variance + _PRIOR * variance.median()).sqrt().clamp(min=TINY)
    reach = weight.square().mean(0).sqrt()
    return (reach.clamp(min=max(float(reach.median()) / 100, TINY)) / spread).sqrt()


def block_permutation(scale: Tensor) -> tuple[Tensor, Tensor]:
    """A permutation of the channels that gives each block nearly the same scales, and those.

    They can then be part of the blocks' rotation, and cost no time.
    """
    places = scale.argsort().reshape(len(rotation(len(scale))), -1)
    return places.T.flatten(), scale[places].log().mean(1).exp()


def quantise_linear(weight: Tensor, bias: Tensor, mean: Tensor | None = None) -> QuantisedLinear:
    """For inputs that have been rotated. The result is exact at their unrotated `mean`."""
    values, scales = quantise_rows(rotate(weight), in_pairs=precision.adds_pairs_in_16_bits())
    if mean is not None:
        bias = bias + weight @ mean - values.float() @ rotate(mean) * scales
    return QuantisedLinear(values.T, scales, bias)
