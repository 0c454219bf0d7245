"""A pipeline that takes batches of conversations, and keeps going past a bad one."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..dialogue import Dialogue
from ..errors import DialcorefError, DialcorefWarning, InputError, warn

if TYPE_CHECKING:
    from spacy.language import Language

# A few seconds of work for a core: enough to fill the encoder, and little to lose in a kill.
_MOST_CHARACTERS, _MOST_CONVERSATIONS = 32_000, 128


class Item(NamedTuple):
    """value: the conversation, before or after; why it failed; or None if a journal has it."""

    source: str
    value: Dialogue | InputError | None
    key: bytes = b""

    def failed(self, cause: str) -> Item:
        name = f" {self.value.id!r}" if isinstance(self.value, Dialogue) else ""
        error = InputError(f"cannot resolve the conversation{name}: {cause}", self.source)
        return self._replace(value=error)


Batch = list[Item]
Load = Callable[[], "Language"]
# Is told of each further number of turns that is done.
Advance = Callable[[int], None]
# Gives each batch resolved, in the order they came.
Runner = Callable[[Iterable[Batch], Advance], Iterator[Batch]]


def batched(items: Iterable[Item]) -> Iterator[Batch]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += sum(len(turn.text) for dialogue in pending([item]) for turn in dialogue.turns)
        if size >= _MOST_CHARACTERS or len(batch) == _MOST_CONVERSATIONS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def pending(batch: Batch) -> list[Dialogue]:
    return [item.value for item in batch if isinstance(item.value, Dialogue)]


def run_here(batches: Iterable[Batch], advance: Advance, *, load: Load) -> Iterator[Batch]:
    resolver = Resolver(load)
    return (resolver.resolve(batch, advance) for batch in batches)


class Reply(NamedTuple):
    """What another process sends back, so that only the first one has to print."""

    result: Batch | DialcorefError
    warnings: list[str]

    def open(self) -> Batch:
        for message in self.warnings:
            warn(message)
        if isinstance(self.result, DialcorefError):
            raise self.result
        return self.result


class Resolver:
    """Loads its own pipeline, once, when there is first something to resolve."""

    def __init__(self, load: Load) -> None:
        self._load = load
        self._nlp: Language | None = None
        self._is_exact = False
        self._on_words: Advance = lambda count: None

    def prepare(self) -> Language:
        if self._nlp is None:
            import torch

            from ..encoder.layer import encoders_of
            from ..pipeline.loading import unwrapped

            nlp = self._load()
            encoders = encoders_of(unwrapped(nlp))
            self._is_exact = all(encoder.prediction_type == torch.float32 for encoder in encoders)
            for encoder in encoders:
                encoder.predict = self._counting(encoder.predict)  # type: ignore[method-assign]
            self._nlp = nlp
        return self._nlp

    def resolve(self, batch: Batch, advance: Advance = lambda turns: None) -> Batch:
        return self._resolve(batch, advance)

    def _resolve(self, batch: Batch, advance: Advance) -> Batch:
        if not pending(batch):
            return batch
        nlp = self.prepare()
        # Rounding depends on what shares a batch. Alone, a conversation's result is its own.
        if self._is_exact and len(batch) > 1:
            return [done for item in batch for done in self._resolve([item], advance)]
        result: Iterator[Dialogue] | Exception
        # Without the zone, the vocabulary would keep every word that it has ever seen.
        with nlp.memory_zone():
            try:
                result = iter(self._annotate(nlp, pending(batch), advance))
            except Exception as error:
                result = error.with_traceback(None)
        if not isinstance(result, Exception):
            return [i._replace(value=next(result)) if pending([i]) else i for i in batch]
        if isinstance(result, DialcorefError) and not isinstance(result, InputError):
            raise result
        if len(batch) > 1:
            return [done for item in batch for done in self._resolve([item], advance)]
        is_ours = isinstance(result, InputError)
        return [batch[0].failed(str(result) if is_ours else f"{type(result).__name__}: {result}")]

    def reply(self, batch: Batch, advance: Advance = lambda turns: None) -> Reply:
        result: Batch | DialcorefError
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DialcorefWarning)
            try:
                result = self.resolve(batch, advance)
            except DialcorefError as error:
                result = error
        return Reply(result, [str(warning.message) for warning in caught])

    def _annotate(
        self, nlp: Language, dialogues: list[Dialogue], advance: Advance
    ) -> list[Dialogue]:
        from ..annotations import dialogue_doc, to_dialogue

        docs = [dialogue_doc(nlp, dialogue) for dialogue in dialogues]
        turns, words = sum(len(dialogue.turns) for dialogue in dialogues), sum(map(len, docs))
        encoded = told = 0

        def on_words(count: int) -> None:
            nonlocal encoded, told
            encoded = min(encoded + count, words)
            if (due := turns * encoded // max(words, 1)) > told:
                advance(due - told)
                told = due

        self._on_words = on_words
        resolved = [to_dialogue(doc) for doc in nlp.pipe(docs)]
        advance(turns - told)
        return resolved

    def _counting(self, predict: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
        """The encoder takes most of the time, so its windows tell how far a long meeting is."""

        def counted(*arguments: Any) -> Iterator[Any]:
            for index, vectors in predict(*arguments):
                self._on_words(len(vectors))
                yield index, vectors

        return counted
