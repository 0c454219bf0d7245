"""A vector for each word, from a transformer that reads windows of word pieces."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from .int8 import frozen_layers
from .precision import has_bfloat16
from .word_pieces import PieceTokenizer

# Not cuDNN's, which is compiled anew for each shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class Window(NamedTuple):
    """Word pieces, and the positions of those that stand for this window's share of the words."""

    pieces: list[int]
    outputs: list[int]


class WindowEncoder(nn.Module):
    """sample: the pieces of some ordinary text, from which int8 takes its scales.

    fingerprint: a few of the pretrained weights.
    """

    def __init__(
        self,
        *,
        transformer: Any,
        tokenizer: PieceTokenizer,
        sample: list[int],
        fingerprint: list[float],
        batch_pieces: int,
    ) -> None:
        super().__init__()
        self.transformer, self.tokenizer = transformer, tokenizer
        self.sample, self.fingerprint = sample, fingerprint
        self.batch_pieces = batch_pieces
        self.is_learning = False
        self._rounded: frozen_layers.Rounded | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_rounded": None}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, windows: Sequence[Window], precision: str) -> Tensor:
        """For training. Returns (words, width), in float32, in the order of the windows."""
        rounded = self._rounded_layers(precision)
        half = precision == "bfloat16" or (precision != "float32" and has_bfloat16(self.device))
        dtype = torch.bfloat16 if half else torch.float32
        vectors: dict[int, Tensor] = {}
        for batch in batch_by_length(windows, self.batch_pieces):
            rows = [windows[index].pieces for index in batch]
            with frozen_layers.using(rounded), _attention(self.transformer, half and bool(rounded)):
                hidden = padded_pass(self.transformer, rows, self.tokenizer.padding, dtype)
            for index, row in zip(batch, hidden, strict=True):
                outputs = torch.tensor(windows[index].outputs, device=row.device)
                vectors[index] = row.index_select(0, outputs).float()
        return torch.cat([vectors[index] for index in range(len(windows))])

    def _rounded_layers(self, precision: str) -> frozen_layers.Rounded:
        worthwhile = frozen_layers.is_worthwhile(self.transformer, self.device)
        if precision in ("float32", "bfloat16") or not worthwhile:
            return {}
        if self._rounded is None:
            self._rounded = frozen_layers.round_frozen_layers(self.transformer, self.sample)
        return self._rounded


@contextmanager
def _attention(transformer: Any, eager: bool) -> Iterator[None]:
    """On a CPU, two plain bfloat16 products take a quarter off a step, against the fused kernel."""
    usual = transformer.config._attn_implementation
    transformer.config._attn_implementation = "eager" if eager else usual
    try:
        yield
    finally:
        transformer.config._attn_implementation = usual


def padded_pass(
    transformer: nn.Module, rows: list[list[int]], padding: int, dtype: torch.dtype
) -> Tensor:
    """rows: the longest first. Returns (rows, pieces, width)."""
    device, lengths = next(transformer.parameters()).device, [len(row) for row in rows]
    padded = [row + [padding] * (lengths[0] - len(row)) for row in rows]
    mask = torch.arange(lengths[0]) < torch.tensor(lengths)[:, None]
    half = dtype != torch.float32
    # A layer that is recomputed in the backward pass must pick the same kernel out there.
    recomputed = transformer.training and any(
        getattr(module, "gradient_checkpointing", False) for module in transformer.modules()
    )
    with (
        sdpa_kernel(_ATTENTION) if device.type == "cuda" and not recomputed else nullcontext(),
        torch.autocast(device.type, dtype if half else torch.bfloat16, enabled=half),
    ):
        return transformer(
            input_ids=torch.tensor(padded, device=device),
            attention_mask=mask.long().to(device),
        ).last_hidden_state


def output_places(batch: Sequence[Window], length: int) -> Tensor:
    """The windows' outputs, counted through a batch whose rows have this length."""
    return torch.tensor([row * length + n for row, own in enumerate(batch) for n in own.outputs])


def first_position(transformer: Any) -> int:
    """RoBERTa counts positions from just after its padding's id."""
    padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else padding + 1


def batch_by_length(windows: Sequence[Window], most_pieces: int) -> Iterator[list[int]]:
    """Indices of windows, longest first, in batches that padding does not take past the limit."""
    batch: list[int] = []
    for index in sorted(range(len(windows)), key=lambda index: -len(windows[index].pieces)):
        if batch and (len(batch) + 1) * len(windows[batch[0]].pieces) > most_pieces:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
