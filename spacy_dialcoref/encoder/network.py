"""A vector for each word, from a transformer that reads windows of word pieces."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from .int8 import frozen_layers
from .precision import has_bfloat16, trains_in_int8
from .word_pieces import PieceTokenizer

# Not cuDNN's, which is compiled anew for each shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Batch = list[int]  # Indices of windows.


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
        self._quantised: dict | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_quantised": None}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def forward(self, windows: Sequence[Window], precision: str) -> Tensor:
        """For training. Returns (words, width), in float32, in the order of the windows."""
        int8 = self._int8_layers(precision)
        half = precision == "bfloat16" or (precision != "float32" and has_bfloat16(self.device))
        dtype = torch.bfloat16 if half else torch.float32
        vectors: dict[int, Tensor] = {}
        for batch in batch_by_length(windows, self.batch_pieces):
            rows = [windows[index].pieces for index in batch]
            with frozen_layers.using(int8), _attention(self.transformer, half and bool(int8)):
                hidden = padded_pass(self.transformer, rows, self.tokenizer.padding, dtype)
            for index, row in zip(batch, hidden, strict=True):
                outputs = torch.tensor(windows[index].outputs, device=row.device)
                vectors[index] = row.index_select(0, outputs).float()
        return torch.cat([vectors[index] for index in range(len(windows))])

    def _int8_layers(self, precision: str) -> dict:
        wanted = precision in ("auto", "int8") and trains_in_int8(self.device)
        # A layer that is recomputed in the backward pass would be recomputed in float32.
        if not wanted or _is_checkpointed(self.transformer):
            return {}
        if self._quantised is None:
            self._quantised = frozen_layers.quantise_frozen(self.transformer, self.sample)
        return self._quantised


def _is_checkpointed(transformer: nn.Module) -> bool:
    return any(getattr(part, "gradient_checkpointing", False) for part in transformer.modules())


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
    recomputed = transformer.training and _is_checkpointed(transformer)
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


def batch_by_length(windows: Sequence[Window], most_pieces: int) -> Iterator[Batch]:
    """The longest first, in batches that padding does not take past the limit."""
    batch: Batch = []
    for index in sorted(range(len(windows)), key=lambda index: -len(windows[index].pieces)):
        if batch and (len(batch) + 1) * len(windows[batch[0]].pieces) > most_pieces:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
