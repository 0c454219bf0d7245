"""Training the follow-up head, over vectors that the pipeline has already made."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from ...errors import DialcorefError
from ...follow_ups.chooser import FollowUpHead, Network
from ...follow_ups.talk import Talk
from .chats import Chat
from .examples import Example, examples_of

_COMPONENTS = 96
_HIDDEN = 64
_BATCH = 48
_RATE = 4e-3
_DECAY = 0.1
# The length of a reduced vector, which sets how much it says beside the features.
_SCALE = 4.0


class Reading(NamedTuple):
    """weight: how much each of the chat's turns counts."""

    chat: Chat
    talk: Talk
    weight: float


def fit_head(readings: Sequence[Reading], *, networks: int, epochs: int, seed: int) -> FollowUpHead:
    head = FollowUpHead()
    head.mean, head.axes = _principal_axes(readings)
    examples = [example for reading in readings for example in examples_of(head, *reading)]
    if not examples:
        raise DialcorefError("None of the chats has a follow-up question to learn from.")
    words, opening, candidates = examples[0].slot
    head.sizes = {"vector": head.axes.shape[1], "word": words.shape[1], "opening": len(opening)}
    head.sizes |= {"offer": candidates.shape[1], "hidden": _HIDDEN}
    head.networks = [fit_network(head.sizes, examples, epochs, seed + n) for n in range(networks)]
    # As it will be once it is saved, in half precision.
    return head.from_bytes(head.to_bytes())


def fit_network(sizes: dict[str, int], examples: list[Example], epochs: int, seed: int) -> Network:
    torch.manual_seed(seed)
    network, chance = Network(**sizes), random.Random(seed)
    # An example's weight is its chance of being in an epoch.
    stream = []
    for _ in range(epochs):
        stream += [
            one for one in chance.sample(examples, len(examples)) if chance.random() < one.weight
        ]
    starts = range(0, len(stream), _BATCH)
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    for start in starts:
        optimizer.param_groups[0]["lr"] = _RATE * (1 - start / len(stream))
        optimizer.zero_grad()
        _loss(network, stream[start : start + _BATCH]).backward()
        optimizer.step()
    return network.eval()


def _loss(network: Network, batch: list[Example]) -> Tensor:
    scores = network.choose([example.slot for example in batch])
    wrong = numpy.ones(scores.shape, dtype=bool)
    for row, example in enumerate(batch):
        wrong[row, example.choices] = False
    loss = -scores.masked_fill(torch.from_numpy(wrong), -1e4).logsumexp(1).sum()
    if placed := [example for example in batch if example.place]:
        scores = network.place([one.slot for one in placed], [one.choices[0] - 1 for one in placed])
        words, forms = torch.tensor([example.place for example in placed]).T
        loss -= scores[torch.arange(len(placed)), words, forms].sum()
    return loss / _BATCH


def _principal_axes(readings: Sequence[Reading]) -> tuple[Tensor, Tensor]:
    """The mean of the words' vectors, and the (width, components) map that reduces them."""
    chosen = [reading.talk.vectors for reading in readings if reading.weight >= 1]
    vectors = torch.from_numpy(numpy.concatenate(chosen)).float()
    variances, axes = torch.linalg.eigh(vectors.T.cov())
    variances, axes = variances[-_COMPONENTS:].clamp(min=1e-6), axes[:, -_COMPONENTS:]
    # Half whitened: a few axes of a RoBERTa hold most of its variance, and little of its meaning.
    return vectors.mean(0), axes * variances**-0.25 * _SCALE / variances.sqrt().sum().sqrt()
