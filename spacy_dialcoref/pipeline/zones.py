"""`nlp.memory_zone()` for a service with threads."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Condition
from typing import Any

from spacy.language import Language

# After this many blocks that overlap, new ones wait for the rest to end, so that memory is freed.
_MOST_BLOCKS = 1000
# Not for ever: the block that they wait for may be waiting for them.
_MOST_SECONDS = 2.0


class SharedZone:
    """Leaving spaCy's own zone frees the words of every thread, also of those still at work.

    So blocks that overlap share one zone here, and the last to end closes it.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp, self._zone, self._turn = nlp, ExitStack(), Condition()
        self._inside = self._entered = 0

    def __reduce__(self) -> tuple[type, tuple[Language]]:
        return SharedZone, (self._nlp,)

    @contextmanager
    def __call__(self, mem: Any = None) -> Iterator[Any]:
        with self._turn:
            if not self._turn.wait_for(lambda: self._entered < _MOST_BLOCKS, _MOST_SECONDS):
                self._entered = 0
            if not self._inside:
                self._pool = self._zone.enter_context(type(self._nlp).memory_zone(self._nlp, mem))
            self._inside, self._entered = self._inside + 1, self._entered + 1
        try:
            yield self._pool
        finally:
            with self._turn:
                self._inside -= 1
                if not self._inside:
                    self._entered = 0
                    self._turn.notify_all()
                    self._zone.close()


def share_zone(nlp: Language) -> None:
    vars(nlp).setdefault("memory_zone", SharedZone(nlp))
