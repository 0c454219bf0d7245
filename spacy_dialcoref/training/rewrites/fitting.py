"""Training the follow-up head, over vectors that the pipeline has already made."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...errors import DialcorefError
from ...follow_ups.chooser import FollowUpHead, Network
from ...follow_ups.dependence import Classifier, Rows, rows_of
from .examples import Example, Reading, examples_of

_HIDDEN = 64
_BATCH = 48
_RATE = 4e-3
_DECAY = 0.1
# The components of a reduced vector, and its length, which sets how much it says beside features.
_NARROW, _WIDE = (96, 4.0), (256, 7.0)

T = TypeVar("T")
N = TypeVar("N", bound=torch.nn.Module)


def fit_head(
    head: FollowUpHead, readings: Sequence[Reading], *, networks: int, epochs: int, seed: int
) -> None:
    chosen = [reading for reading in readings if reading.teaches_need]
    head.mean, head.axes, head.wide_axes = _principal_axes(chosen)
    examples = [example for reading in readings for example in examples_of(head, reading)]
    if not examples:
        raise DialcorefError("None of the chats has a follow-up question to learn from.")
    words, opening, candidates = examples[0].slot
    head.sizes = {"vector": head.axes.shape[1], "word": words.shape[1], "opening": len(opening)}
    head.sizes |= {"offer": candidates.shape[1], "hidden": _HIDDEN}
    turns = [
        (rows_of(talk, turn, head.features, head.mean, head.wide_axes), line.needs_history)
        for chat, talk, _, first, _ in chosen
        for turn, line in enumerate(chat)
        if turn >= max(first, 1) and line.rewrite
    ]
    words, whole = turns[0][0]
    head.classifier_sizes = {"word": words.shape[1], "turn": len(whole), "hidden": _HIDDEN}
    head.networks, head.classifiers = [], []
    for number in range(seed, seed + networks):
        torch.manual_seed(number)
        chance = random.Random(number)
        # An example's weight is its chance of being in an epoch.
        stream = [one for one in _epochs(examples, epochs, chance) if chance.random() < one.weight]
        head.networks.append(_fit(Network(**head.sizes), _loss, stream))
        # A classifier has more weights and fewer examples, and soon learns them by heart.
        labelled = _epochs(turns, epochs // 2, chance)
        head.classifiers.append(
            _fit(Classifier(**head.classifier_sizes), _dependence_loss, labelled)
        )
    # As it will be once it is saved, in half precision.
    head.from_bytes(head.to_bytes())


def _epochs(examples: list[T], count: int, chance: random.Random) -> list[T]:
    return [one for _ in range(count) for one in chance.sample(examples, len(examples))]


def _fit(network: N, loss: Callable[[N, list[T]], Tensor], stream: list[T]) -> N:
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    for start in range(0, len(stream), _BATCH):
        optimizer.param_groups[0]["lr"] = _RATE * (1 - start / len(stream))
        optimizer.zero_grad()
        loss(network, stream[start : start + _BATCH]).backward()
        optimizer.step()
    return network


def _dependence_loss(classifier: Classifier, batch: list[tuple[Rows, bool]]) -> Tensor:
    turns, labels = zip(*batch, strict=True)
    return binary_cross_entropy_with_logits(classifier(turns), torch.tensor(labels).float())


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


def _principal_axes(readings: Sequence[Reading]) -> tuple[Tensor, Tensor, Tensor]:
    """The mean of the words' vectors, and the two (width, components) maps that reduce them."""
    # With the turn before, which is often an answer.
    parts = [r.talk.vectors[r.talk.span(max(r.first - 1, 0)).start :] for r in readings]
    vectors = torch.from_numpy(numpy.concatenate(parts)).float()
    all_variances, axes = torch.linalg.eigh(vectors.T.cov())

    def reduction(count: int, scale: float) -> Tensor:
        variances = all_variances[-count:].clamp(min=1e-6)
        # Half whitened: a few axes of a RoBERTa hold most of its variance, and little meaning.
        return axes[:, -count:] * variances**-0.25 * scale / variances.sqrt().sum().sqrt()

    return vectors.mean(0), reduction(*_NARROW), reduction(*_WIDE)
