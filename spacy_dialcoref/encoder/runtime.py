"""Prediction in int8 on a CPU, by ONNX Runtime."""

import os
from threading import Lock
from typing import Any

import torch
from torch import Tensor

_opening = Lock()


class Runtime:
    """graph: an ONNX file's bytes, in uint8. embeddings: (pieces, width), in float16."""

    def __init__(self, graph: Tensor, embeddings: Tensor) -> None:
        self.graph, self.embeddings = graph, embeddings
        # One for each number of threads: a forked worker, which has one, can neither use nor close
        # a session whose threads stayed behind in its parent.
        self._sessions: dict[int, Any] = {}

    @classmethod
    def derive(cls, transformer: Any, sample: list[int]) -> "Runtime":
        from .graph import build_graph

        graph = torch.frombuffer(bytearray(build_graph(transformer, sample)), dtype=torch.uint8)
        return cls(graph, transformer.get_input_embeddings().weight.detach().half())

    def __call__(self, rows: list[list[int]]) -> Tensor:
        """rows: of one length. Returns (rows, pieces, width); no row depends on another."""
        threads = torch.get_num_threads()
        with _opening:
            if threads not in self._sessions:
                self._sessions[threads] = open_session(self.graph.numpy().tobytes(), threads)
        words = self.embeddings[torch.tensor(rows)].float().numpy()
        return torch.from_numpy(self._sessions[threads].run(None, {"words": words})[0])


def open_session(graph: bytes, threads: int) -> Any:
    # Unless this is set before it is imported, the library reports its use to its maker.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # A pattern is kept for each shape of input, and windows are of every length.
    options.enable_mem_pattern = False
    # The heads need the cores next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
