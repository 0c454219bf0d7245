"""Running a component over a stream of Docs."""

from collections.abc import Iterable, Iterator
from multiprocessing.context import get_spawning_popen
from typing import Any

import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from .stand_ins import annotate

# A batch holds its vectors until the last component is done: 3 kB a token with a base encoder.
_MOST_TOKENS, _MOST_GPU_TOKENS = 8192, 65_536


class OneThreadInWorkers:
    """Gives torch one thread in a process that is spawned with this among its arguments.

    That is how `n_process` starts on Windows and macOS, where each worker would take every core.
    """

    def __reduce__(self) -> tuple[Any, tuple]:
        return (OneThreadInWorkers if get_spawning_popen() is None else _arrive), ()


def _arrive() -> OneThreadInWorkers:
    torch.set_num_threads(1)
    return OneThreadInWorkers()


def annotate_stream(pipe: TrainablePipe, stream: Iterable[Doc], batch_size: int) -> Iterator[Doc]:
    """Like `TrainablePipe.pipe`, but a batch of long meetings is cut short."""
    error_handler = pipe.get_error_handler()
    on_cpu = pipe.model.ops.device_type == "cpu"
    for docs in _batches(stream, batch_size, _MOST_TOKENS if on_cpu else _MOST_GPU_TOKENS):
        try:
            annotate(pipe, docs)
        except Exception as error:
            error_handler(pipe.name, pipe, docs, error)
        else:
            yield from docs


def _batches(stream: Iterable[Doc], batch_size: int, most_tokens: int) -> Iterator[list[Doc]]:
    docs: list[Doc] = []
    tokens = 0
    for doc in stream:
        if docs and len(doc) >= most_tokens:
            # Alone in its batch, a Doc's vectors need not be copied.
            yield docs
            docs, tokens = [], 0
        docs.append(doc)
        tokens += len(doc)
        if len(docs) >= batch_size or tokens >= most_tokens:
            yield docs
            docs, tokens = [], 0
    if docs:
        yield docs
