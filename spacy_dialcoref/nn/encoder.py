"""A vector for each word, from a transformer that reads windows of word pieces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..errors import DialcorefError

PRECISIONS = ("auto", "float32", "bfloat16")


class Window(NamedTuple):
    """Word pieces, and the positions of those that stand for this window's share of the words."""

    pieces: list[int]
    outputs: list[int]


class WindowEncoder(nn.Module):
    def __init__(
        self, *, transformer: nn.Module, padding: int, batch_pieces: int, precision: str
    ) -> None:
        super().__init__()
        if precision not in PRECISIONS:
            raise DialcorefError(f"Unknown precision {precision!r}. Choose from {PRECISIONS}.")
        self.transformer = transformer
        self.padding = padding
        self.batch_pieces = batch_pieces
        self.precision = precision

    def forward(self, windows: Sequence[Window]) -> Tensor:
        """Returns (words, width), in float32, in the order of the windows."""
        device = next(self.parameters()).device
        half = self.precision == "bfloat16" or (self.precision == "auto" and has_bfloat16(device))
        vectors: dict[int, Tensor] = {}
        for batch in batch_by_length(windows, self.batch_pieces):
            lengths = [len(windows[index].pieces) for index in batch]
            rows = [windows[index].pieces for index in batch]
            padded = [row + [self.padding] * (lengths[0] - len(row)) for row in rows]
            mask = torch.arange(lengths[0]) < torch.tensor(lengths)[:, None]
            with torch.autocast(device.type, torch.bfloat16, enabled=half):
                hidden = self.transformer(
                    input_ids=torch.tensor(padded, device=device),
                    attention_mask=mask.long().to(device),
                ).last_hidden_state
            for index, row in zip(batch, hidden, strict=True):
                outputs = torch.tensor(windows[index].outputs, device=device)
                vectors[index] = row.index_select(0, outputs).float()
        return torch.cat([vectors[index] for index in range(len(windows))])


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


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
