"""Opening and running ONNX Runtime's sessions."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import torch

from .. import forks


def session_of(owner: Any, graph: Callable[[], bytes]) -> Any:
    """A session with as many threads as torch has now. It stays open while its owner lives."""
    threads = torch.get_num_threads()
    with forks.lock:
        own = forks.sessions.setdefault(owner, {})
        if threads not in own:
            own[threads] = _open(graph(), threads)
        return own[threads]


def _open(graph: bytes, threads: int) -> Any:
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


def start_run(session: Any, inputs: dict[str, Any]) -> Future:
    """On one of the session's own threads, so that there are never more threads than cores."""

    def finish(outputs: list[Any], future: Future, error: str) -> None:
        if error:
            future.set_exception(RuntimeError(error))
        else:
            future.set_result(outputs[0])

    session.run_async(None, inputs, finish, future := Future[Any]())
    return future
