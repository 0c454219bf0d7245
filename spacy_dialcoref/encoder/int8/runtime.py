"""Prediction in int8 on a CPU, by ONNX Runtime."""

from collections.abc import Iterator
from concurrent.futures import wait
from threading import Lock
from typing import Any

import torch
from torch import Tensor

from ..network import Window, output_places
from .export_weights import Blueprint
from .session import open_session, start_run

_opening = Lock()


class Runtime:
    """graph: an ONNX file's bytes, in uint8. embeddings: (pieces, width), in float16."""

    def __init__(self, graph: Tensor, embeddings: Tensor) -> None:
        self.graph, self.embeddings = graph, embeddings
        # One for each number of threads: a forked worker, which has one, can neither use nor close
        # a session whose threads stayed behind in its parent.
        self._sessions: dict[int, Any] = {}

    @classmethod
    def derive(cls, blueprint: Blueprint) -> "Runtime":
        from .graph import build_graph

        graph = torch.frombuffer(bytearray(build_graph(blueprint)), dtype=torch.uint8)
        return cls(graph, blueprint.tensor("embeddings.word_embeddings.weight").half())

    def __call__(self, batches: list[list[Window]]) -> Iterator[Tensor]:
        """A batch has windows of one length, and gives (outputs, width). No window affects another.

        Each thread takes a batch of its own: threads that share one wait for each other at every
        operator. A thread that is left without one helps the others.
        """
        threads = torch.get_num_threads()
        with _opening:
            if threads not in self._sessions:
                self._sessions[threads] = open_session(self.graph.numpy().tobytes(), threads)
        session = self._sessions[threads]
        for start in range(0, len(batches), threads):
            *others, last = map(self._inputs, batches[start : start + threads])
            started = [start_run(session, inputs) for inputs in others]
            try:
                [own] = session.run(None, last)
            finally:
                # The session's threads read `others` in place, also after an interrupt.
                wait(started)
            for [vectors] in [*(future.result() for future in started), own]:
                yield torch.from_numpy(vectors)

    def _inputs(self, batch: list[Window]) -> dict[str, Any]:
        words = self.embeddings[torch.tensor([window.pieces for window in batch])].float()
        return {"words": words.numpy(), "places": output_places(batch, words.shape[1]).numpy()}
