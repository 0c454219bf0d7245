"""Prediction in int8 on a CPU, by ONNX Runtime."""

from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

from ..network import Batch, Window, by_window, output_places
from .export_weights import ExportWeights
from .session import session_of, start_run

# A processor is fastest on what stays in its cache.
_BATCH_PIECES = 256


@dataclass(eq=False)
class Runtime:
    """graph: an ONNX file's bytes, in uint8. embeddings: (pieces, width), in float16."""

    graph: Tensor
    embeddings: Tensor

    @classmethod
    def compile(cls, weights: ExportWeights) -> "Runtime":
        from .export import export_graph

        graph = torch.frombuffer(bytearray(export_graph(weights)), dtype=torch.uint8)
        return cls(graph, weights.tensor("embeddings.word_embeddings.weight").half())

    def __call__(self, windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:
        """Each window's index and (words, width) vectors. No window affects another.

        Each thread takes a batch of its own: threads that share one wait for each other at every
        operator. A thread that is left without one helps the others.
        """
        session = session_of(self, lambda: self.graph.numpy().tobytes())
        batches, threads = list(_batch_equal_lengths(windows)), torch.get_num_threads()
        for start in range(0, len(batches), threads):
            group = batches[start : start + threads]
            *others, last = (self._inputs(windows, batch) for batch in group)
            started = [start_run(session, inputs) for inputs in others]
            try:
                [own] = session.run(None, last)
            finally:
                # The session's threads read `others` in place, also after an interrupt.
                wait(started)
            results = [*(future.result() for future in started), own]
            for batch, [vectors] in zip(group, results, strict=True):
                yield from by_window(windows, batch, torch.from_numpy(vectors))

    def _inputs(self, windows: Sequence[Window], batch: Batch) -> dict[str, Any]:
        words = self.embeddings[torch.tensor([windows[index].pieces for index in batch])].float()
        return {"words": words.numpy(), "places": output_places(windows, batch).numpy()}


def _batch_equal_lengths(windows: Sequence[Window]) -> Iterator[Batch]:
    lengths = [len(window.pieces) for window in windows]
    ordered = sorted(range(len(windows)), key=lengths.__getitem__, reverse=True)
    for length, group in groupby(ordered, lengths.__getitem__):
        indices, size = list(group), max(1, _BATCH_PIECES // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))
