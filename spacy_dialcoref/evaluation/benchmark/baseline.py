"""The time to beat: a bare float32 pass of F-coref's encoder, with no speakers and no heads."""

from collections.abc import Sequence

import torch

from ...dialogue import Dialogue
from ...encoder.network import Window, batch_by_length
from ...encoder.precision import default_device
from ...encoder.pretrained import load_named
from ...pipeline.loading import use_gpu
from .meters import now

_WINDOW = 512


class Baseline:
    def __init__(self, name: str, gpu_id: int) -> None:
        use_gpu(gpu_id)
        self.device = default_device()
        transformer, self.tokenizer = load_named(name, revision=None, tokenizer=None)
        self.transformer = transformer.to(self.device).eval()

    def seconds(self, dialogues: Sequence[Dialogue]) -> float:
        """With whichever size of batch is faster. Cutting the text into pieces is not counted."""
        windows = [window for dialogue in dialogues for window in self._windows(dialogue)]
        sizes = (0, 2048) if self.device.type == "cpu" else (8192, 32_768)
        return min(self._run(windows, most_pieces) for most_pieces in sizes)

    def _windows(self, dialogue: Dialogue) -> list[Window]:
        text = " ".join(turn.text for turn in dialogue.turns)
        pieces = self.tokenizer(text, add_special_tokens=False, verbose=False).input_ids
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        starts = range(0, len(pieces), _WINDOW - 2)
        return [Window([opening, *pieces[s : s + _WINDOW - 2], closing], []) for s in starts]

    def _run(self, windows: list[Window], most_pieces: int) -> float:
        batches = []
        for batch in batch_by_length(windows, most_pieces):
            rows = [torch.tensor(windows[index].pieces) for index in batch]
            padding = self.tokenizer.pad_token_id
            batches.append(torch.nn.utils.rnn.pad_sequence(rows, True, padding).to(self.device))
        started = now()
        with torch.inference_mode():
            for pieces in batches:
                self.transformer(input_ids=pieces, attention_mask=(pieces != padding).long())
        return now() - started
