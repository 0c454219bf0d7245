"""Resolving in several processes of this machine.

Each worker has a pipe of its own, whose closing tells either side that the other is dead. The
standard pools, loky and pebble share one, and stall if a worker is killed in mid-answer.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from threading import Lock
from typing import Any

from ..errors import DialcorefError
from .resolver import Advance, Batch, Load, Reply, Resolver, pending

# How many batches a worker may be ahead of the oldest unfinished one.
_AHEAD = 4


def run_in_processes(
    batches: Iterable[Batch], advance: Advance, *, load: Load, count: int
) -> Iterator[Batch]:
    workers = [_Worker(load, count) for _ in range(count)]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def resolve(batch: Batch) -> Batch:
        worker = idle.get()
        try:
            return worker.resolve(batch, advance)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    waiting: deque[Future[Batch]] = deque()
    try:
        for batch in batches:
            waiting.append(threads.submit(resolve, batch))
            while waiting and (waiting[0].done() or len(waiting) >= _AHEAD * count):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for worker in workers:
            worker.close()
        threads.shutdown(cancel_futures=True)


class _Worker:
    """A process that starts when it is first needed, and again if it dies."""

    def __init__(self, load: Load, count: int) -> None:
        self._arguments = load, count
        self._process: Any = None
        self._connection: Any = None
        self._is_closed = False
        self._lock = Lock()

    def resolve(self, batch: Batch, advance: Advance) -> Batch:
        if not pending(batch):
            return batch
        if (done := self._attempt(batch, advance)) is not None:
            return done
        # One at a time, to find out whether a conversation was to blame.
        return [
            (self._attempt([item], advance) or [item.failed(f"it {self._fate()}")])[0]
            for item in batch
        ]

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._process is not None:
                self._process.kill()
                self._process.join()

    def _attempt(self, batch: Batch, advance: Advance) -> Batch | None:
        # A second try tells a kill from outside from a pipeline that cannot be loaded.
        if self._connection is None and not self._start() and not self._start():
            raise DialcorefError(f"loading the pipeline {self._fate()}; try fewer --processes")
        with suppress(EOFError, OSError):
            self._connection.send(batch)
            while not isinstance(message := self._connection.recv(), Reply):
                advance(message)
            return message.open()
        self._bury()
        return None

    def _start(self) -> bool:
        # A forked process would inherit torch's thread pool without its threads.
        context = multiprocessing.get_context("spawn")
        with self._lock:
            if self._is_closed:
                raise DialcorefError("the run was stopped")
            self._connection, theirs = context.Pipe()
            arguments = theirs, *self._arguments
            self._process = context.Process(target=_serve, args=arguments, daemon=True)
            self._process.start()
            theirs.close()
        with suppress(EOFError, OSError):
            self._connection.recv().open()
            return True
        self._bury()
        return False

    def _bury(self) -> None:
        with self._lock:
            self._connection.close()
            self._connection = None
            self._process.kill()
            self._process.join()

    def _fate(self) -> str:
        return f"ended a worker with the status {self._process.exitcode}, perhaps out of memory"


def _serve(connection: Any, load: Load, count: int) -> None:
    # Ctrl-C reaches every process of the terminal, and the first one ends the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import torch

    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(max(1, torch.get_num_threads() // count))

    def send(message: Reply | int) -> None:
        try:
            connection.send(message)
        except OSError:
            raise SystemExit from None

    resolver = Resolver(load)
    try:
        resolver.prepare()
    except DialcorefError as error:
        send(Reply(error, []))
        return
    send(Reply([], []))
    with suppress(EOFError, ConnectionError):
        while True:
            send(resolver.reply(connection.recv(), send))
