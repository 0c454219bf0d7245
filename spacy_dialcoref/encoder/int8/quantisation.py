"""Rounding a linear layer to eight bits, so that its outputs change as little as they can.

A row's largest value sets its step, and a few of RoBERTa's channels are many times larger than the
rest. So each channel is centred and scaled (SmoothQuant: Xiao et al., 2023), and what still stands
out is spread over its block by a rotation (QuaRot: Ashkboos et al., 2024), which halves the error.
"""

from math import gcd
from typing import NamedTuple

import torch
from torch import Tensor

from .. import precision

TINY = 1e-12
_BLOCK = 64
_PRIOR = 0.6


class RoundedLinear(NamedTuple):
    """About `inputs @ levels * steps + bias`. levels: (inputs, outputs), in int8."""

    levels: Tensor
    steps: Tensor
    bias: Tensor


def round_rows(weight: Tensor, *, in_pairs: bool = False) -> tuple[Tensor, Tensor]:
    """Levels in int8, and the step between them in each row.

    in_pairs: keep the sum of each two levels within 128 too, so that 255 times it fits 16 bits.
    """
    largest = weight.abs().amax(1)
    if in_pairs:
        sums = weight[:, :-1:2] + weight[:, 1::2]
        largest = torch.maximum(largest, sums.abs().amax(1))
    steps = largest.clamp_(min=TINY) / 127
    return (weight / steps[:, None]).round_().to(torch.int8), steps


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
    """A scale for each input channel, which shares its size evenly with the weights that read it.

    variance: of each channel, in a sample of ordinary text.
    """
    # A channel that is quiet in the sample may not be so in other talk.
    spread = (variance + _PRIOR * variance.median()).sqrt().clamp(min=TINY)
    reach = weight.square().mean(0).sqrt()
    return (reach.clamp(min=max(float(reach.median()) / 100, TINY)) / spread).sqrt()


def deal(scale: Tensor) -> tuple[Tensor, Tensor]:
    """An order of the channels that gives each block the same scales, nearly, and those scales.

    They can then be part of the blocks' rotation, and cost no time.
    """
    places = scale.argsort().reshape(len(rotation(len(scale))), -1)
    return places.T.flatten(), scale[places].log().mean(1).exp()


def round_linear(weight: Tensor, bias: Tensor, mean: Tensor | None = None) -> RoundedLinear:
    """For inputs that have been rotated. The rounding costs nothing at their unrotated `mean`."""
    levels, steps = round_rows(rotate(weight), in_pairs=precision.adds_pairs_in_16_bits())
    if mean is not None:
        bias = bias + weight @ mean - levels.float() @ rotate(mean) * steps
    return RoundedLinear(levels.T, steps, bias)
