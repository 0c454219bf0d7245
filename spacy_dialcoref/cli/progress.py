"""A progress bar on standard error, for work that takes long and a user who is watching."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from ..dialogue import Dialogue

_QUIET_SECONDS = 2.0


class Progress:
    """Counts turns. Their total shows once all the input is read."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._finished, self._drawing = threading.Event(), threading.Lock()
        self._clock = threading.Thread(target=self._keep_time, daemon=True)
        self._total, self._is_paused = 0, False

    def __enter__(self) -> Progress:
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(
                unit=" turns", delay=_QUIET_SECONDS, leave=False, miniters=0, smoothing=0
            )
            self._clock.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._finished.set()
            self._clock.join()
            self._bar.close()

    def advance(self, turns: int) -> None:
        if self._bar is not None:
            with self._drawing:
                # Work that is repeated after a failure is counted twice.
                self._bar.n = min(self._bar.n + turns, self._total)
                if not self._is_paused:
                    self._bar.update(0)

    def counting(self, inputs: Iterable[tuple[str, Dialogue]]) -> Iterator[tuple[str, Dialogue]]:
        # One ahead, so that the total is known before the last conversation's work starts.
        held: list[tuple[str, Dialogue]] = []
        for item in inputs:
            self._total += len(item[1].turns)
            yield from held
            held = [item]
        if self._bar is not None:
            self._bar.total = self._total
        yield from held

    def pausing(self, results: Iterable[Dialogue]) -> Iterator[Dialogue]:
        """Keep the bar away while a result is written to the same terminal."""
        for result in results:
            if self._bar is not None and sys.stdout.isatty():
                with self._drawing:
                    self._bar.clear()
                    self._is_paused = True
            yield result
            self._is_paused = False

    def _keep_time(self) -> None:
        # A clock that stands still looks like a hang.
        while not self._finished.wait(0.5):
            self.advance(0)
