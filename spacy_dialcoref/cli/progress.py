"""A progress bar on standard error, for work that takes long and a user who is watching."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Iterator

from ..dialogue import Dialogue

_QUIET_SECONDS = 2.0

Work = Callable[[Iterable[Dialogue]], Iterable[Dialogue]]


def with_progress(work: Work, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    """Give `work(dialogues)`, counting turns. Their total shows once all the input is read."""
    if not sys.stderr.isatty():
        yield from work(dialogues)
        return

    from tqdm import tqdm

    bar = tqdm(unit=" turns", delay=_QUIET_SECONDS, leave=False, miniters=0, smoothing=0)
    finished, drawing = threading.Event(), threading.Lock()

    def counted() -> Iterator[Dialogue]:
        total = 0
        for dialogue in dialogues:
            total += len(dialogue.turns)
            yield dialogue
        bar.total = total

    def keep_time() -> None:
        # One long meeting is one step, and a clock that stands still looks like a hang.
        while not finished.wait(0.5):
            with drawing:
                bar.update(0)

    clock = threading.Thread(target=keep_time, daemon=True)
    clock.start()
    try:
        for dialogue in work(counted()):
            with drawing:
                bar.update(len(dialogue.turns))
                if sys.stdout.isatty():
                    bar.clear()
                yield dialogue
    finally:
        finished.set()
        clock.join()
        bar.close()
