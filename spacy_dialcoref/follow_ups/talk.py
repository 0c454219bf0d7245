"""A resolved conversation, with what the rest of this package looks up about its words."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, wraps
from typing import Any, TypeVar

from spacy.language import Language
from thinc.api import to_numpy

from ..annotations import dialogue_doc, to_dialogue
from ..annotations.token_map import layout_of
from ..dialogue import Dialogue, Entity, Mention
from ..encoder.listener import unwrap_vectors
from ..english.number import is_plural
from ..english.spelling import normalise
from ..english.verbatim import verbatim_tokens
from ..pipeline.transformer import DialogueTransformer
from . import morphology

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


def per_talk(function: Callable[["Talk", K], V]) -> Callable[["Talk", K], V]:
    """Keep a function's results with the Talk: each turn that is read looks at the same past."""

    @wraps(function)
    def cached(talk: "Talk", key: K) -> V:
        try:
            return talk.cache[function, key]
        except KeyError:
            return talk.cache.setdefault((function, key), function(talk, key))

    return cached


class Talk:
    """vectors: (words, width), or None if the pipeline has no shared encoder.
        A row of NaN is one that a live conversation has forgotten.

    filled: by turn, the stems that it took from earlier ones, as far as that has been decided.
    """

    def __init__(self, dialogue: Dialogue, vectors: Any = None) -> None:
        self.dialogue, self.vectors = dialogue, vectors
        self.filled: dict[int, frozenset[str]] = {}
        self.cache: dict[tuple[Any, Any], Any] = {}
        self.written = dialogue.words
        self.words = tuple(map(normalise, self.written, ("", *self.written)))
        self.sentence_starts = {utterance.start for utterance in dialogue.utterances}
        # Empty for a function word. An abbreviation such as "US" or "IT" is none.
        self.stems = tuple(
            morphology.stem(word)
            if morphology.is_content(word) or self._is_abbreviation(at)
            else ""
            for at, word in enumerate(self.words)
        )
        self.entities: dict[Mention, Entity] = {
            mention: entity
            for entity in dialogue.entities
            if entity.referring
            for mention in entity.mentions
        }
        self.non_referring = {
            mention: mention.score or 1.0
            for entity in dialogue.entities
            if not entity.referring
            for mention in entity.mentions
        }

    @cached_property
    def verbatim(self) -> frozenset[int]:
        """The words that no edit may touch."""
        return verbatim_tokens(self.dialogue)

    @cached_property
    def mentions(self) -> list[list[Mention]]:
        """The referring mentions of each turn."""
        found: list[list[Mention]] = [[] for _ in self.dialogue.turns]
        for mention in sorted(self.entities):
            found[self.dialogue.turn_of(mention.start)].append(mention)
        return found

    @cached_property
    def keys(self) -> list[frozenset[str]]:
        """The stems of each turn."""
        return [self.key(self.span(turn)) for turn in range(len(self.dialogue.turns))]

    def span(self, turn: int) -> range:
        return range(*self.dialogue.turn_starts[turn : turn + 2])

    def key(self, positions: Iterable[int]) -> frozenset[str]:
        """The stems of the content words among these."""
        return frozenset(self.stems[at] for at in positions) - {""}

    def key_of(self, span: Mention) -> frozenset[str]:
        return frozenset(self.stems[span.start : span.end]) - {""}

    @per_talk
    def is_plural(self, span: Mention) -> bool:
        words = self.words[span.start : span.end]
        return bool(is_plural(words, words, morphology.is_plural))

    def beside(self, at: int, step: int) -> str:
        """A word near this one in its sentence, or "" beyond either end."""
        low, high = (at, at + step) if step > 0 else (at + step, at)
        if low < 0 or high >= len(self.words):
            return ""
        is_cut = not self.sentence_starts.isdisjoint(range(low + 1, high + 1))
        return "" if is_cut else self.words[at + step]

    def is_name(self, at: int) -> bool:
        """Whether a word has a capital that its place in the sentence does not explain."""
        written = self.written[at]
        if written == written.lower() or not self.stems[at]:
            return False
        is_initial = at in self.sentence_starts or not self.written[at - 1][-1].isalnum()
        return not (is_initial and written.istitle() and morphology.lemmas(self.words[at]))

    def _is_abbreviation(self, at: int) -> bool:
        written = self.written[at]
        if not (1 < len(written) < 4 and written.isalpha() and written.isupper()):
            return False
        return any(word.islower() for word in self.written[max(at - 1, 0) : at + 2])


def read_talks(nlp: Language, dialogues: Iterable[Dialogue]) -> list[Talk]:
    """Run the pipeline on one batch, and keep the vectors that its last component throws away."""
    docs = [dialogue_doc(nlp, dialogue) for dialogue in dialogues]
    vectors: list[Any] = [None] * len(docs)
    for _, pipe in nlp.pipeline:
        docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
        if isinstance(pipe, DialogueTransformer):
            vectors = [to_numpy(unwrap_vectors(d._.trf_data))[layout_of(d).tokens] for d in docs]
    return list(map(Talk, map(to_dialogue, docs), vectors))
