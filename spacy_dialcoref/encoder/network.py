"""A vector for each word, from a transformer that reads windows of word pieces."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from .int8 import frozen_layers
from .precision import has_bfloat16, trains_in_int8
from .word_pieces import PieceTokenizer

# Not cuDNN's, which is compiled anew for each shape of batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_GPU_PIECES = 32_768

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
        dtype, config = torch.bfloat16 if half else torch.float32, self.transformer.config
        with frozen_layers.using(int8), ExitStack() as stack:
            if half and int8:
                # On a CPU, two plain bfloat16 matmuls take a quarter off the fused kernel's step.
                stack.callback(setattr, config, "_attn_implementation", config._attn_implementation)
                config._attn_implementation = "eager"
            vectors = dict(self.encode(self.transformer, windows, self.batch_pieces, dtype))
        return torch.cat([vectors[index] for index in range(len(windows))])

    def encode(
        self,
        transformer: nn.Module,
        windows: Sequence[Window],
        most_pieces: int,
        dtype: torch.dtype,
    ) -> Iterator[tuple[int, Tensor]]:
        """Each window's index and vectors, from this module's transformer or a copy of it."""
        device, half = self.device, dtype != torch.float32
        # A layer that is recomputed in the backward pass must pick the same kernel out there.
        recomputed = transformer.training and _is_checkpointed(transformer)
        choose_kernel = device.type == "cuda" and not recomputed
        if device.type != "cpu" and not recomputed:
            # There, small batches only cost calls.
            most_pieces = max(self.batch_pieces, _GPU_PIECES)
        for batch in batch_by_length(windows, most_pieces):
            rows = [windows[index].pieces for index in batch]
            padded = [row + [self.tokenizer.padding] * (len(rows[0]) - len(row)) for row in rows]
            mask = torch.arange(len(rows[0])) < torch.tensor([len(row) for row in rows])[:, None]
            with (
                sdpa_kernel(_ATTENTION) if choose_kernel else nullcontext(),
                torch.autocast(device.type, dtype if half else torch.bfloat16, enabled=half),
            ):
                pieces, mask = torch.tensor(padded, device=device), mask.long().to(device)
                hidden = transformer(input_ids=pieces, attention_mask=mask).last_hidden_state
            places = output_places(windows, batch).to(device)
            yield from by_window(
                windows, batch, hidden.flatten(0, 1).index_select(0, places).float()
            )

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


def output_places(windows: Sequence[Window], batch: Batch) -> Tensor:
    """The batch's outputs, counted through rows that are as long as its first."""
    length = len(windows[batch[0]].pieces)
    places = [row * length + n for row, index in enumerate(batch) for n in windows[index].outputs]
    return torch.tensor(places, dtype=torch.long)


def by_window(
    windows: Sequence[Window], batch: Batch, vectors: Tensor
) -> Iterator[tuple[int, Tensor]]:
    """vectors: those of the batch's outputs, end to end."""
    return zip(batch, vectors.split([len(windows[index].outputs) for index in batch]), strict=True)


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
