"""Keeping Python's garbage collector from running in the middle of a step."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_is_paused = False


@contextmanager
def pause_collector() -> Iterator[None]:
    """A step's many short-lived objects would set off a pass over all of torch's and spaCy's.

    Of several threads, only one that finds the collector on turns it off, and so it ends up on.
    """
    global _is_paused
    if not gc.isenabled():
        yield
        return
    try:
        _is_paused = True
        gc.disable()
        yield
    finally:
        gc.enable()
        _is_paused = False


def resume_collector() -> None:
    """For a forked process, which lacks the thread that would end a pause."""
    if _is_paused:
        gc.enable()
