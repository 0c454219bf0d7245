"""Teaching a trained pipeline a user's talk, from few labels (docs/adapting.md).

The encoder stays as it is. On 500 labels, training it too gained nothing and took ten times as
long, and every head that is not trained still gets the vectors that it knows.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from math import ceil
from typing import Any, NamedTuple

import numpy
import torch
from scipy import stats
from spacy.language import Language
from spacy.training import Example, minibatch_by_words
from spacy.util import minibatch
from thinc.api import fix_random_seed
from tqdm import tqdm

from ..annotations import annotated_doc, dialogue_doc, to_dialogue
from ..dialogue import Dialogue, chain_deixis, is_checked, is_partial
from ..encoder.shim import shim_of
from ..errors import DialcorefError
from ..evaluation.benchmark.texts import Texts
from ..evaluation.reliability import JUDGES, count_links
from ..heads.span_vectors import SpanEncoder
from ..pipeline.base import DialoguePipe
from ..pipeline.confidence import choose_links
from ..pipeline.loading import unwrapped
from ..pipeline.partial_labels import checked_pronouns
from ..pipeline.splitter import SentenceSplitter
from ..scoring.pronouns import Tally, add_up, count_addressees, count_pronouns, measures
from .corpus import chunks

_RATE, _SPAN_DROPOUT, _EPOCHS, _MOST_STEPS = 3e-4, 0.5, 8, 1500
_FOLDS, _LEAST_WORDS, _MOST_WORDS, _REHEARSED_WORDS = 4, 100, 1300, 800
# With fewer held-out links than the first, a gain is chance. Past the second, more add little.
_FEWEST_LINKS, _ENOUGH_LINKS = 20, 2000
_CONFIDENCE = 0.9
# Short chats share a step, up to this many words, while an epoch still has this many steps.
_STEP_WORDS, _EPOCH_STEPS = 650, 24


class Change(NamedTuple):
    """One measure's F on held-out talk, and the number of links that it rests on."""

    name: str
    links: int
    before: float
    after: float


class Adaptation(NamedTuple):
    """weights: of each head that was trained. There are none if nothing was gained."""

    changes: list[Change]
    weights: dict[str, bytes]

    def apply(self, nlp: Language) -> Language:
        for name, data in self.weights.items():
            unwrapped(nlp).get_pipe(name).model.from_bytes(data)  # type: ignore[attr-defined]
        # They were measured on other weights.
        nlp.meta["performance"] = {}
        return nlp


def adapt(nlp: Language, keys: Sequence[Dialogue]) -> Adaptation:
    """Cross-validate, and if that shows a gain beyond chance, train on all the keys.

    `nlp` is used up, and its vocabulary holds the keys' words: apply the result to a fresh one.
    """
    fix_random_seed(0)
    parts = _parts(keys)
    links = [sum(own[2] for own in _tallies(part, part).values()) for part in parts]
    if len(parts) < 2 or sum(links) < _FEWEST_LINKS:
        raise DialcorefError(
            f"too little to learn from: {sum(links)} link(s) in {len(parts)} stretch(es) of talk. "
            f"To tell a gain takes {_FEWEST_LINKS} in two or more, and 500 answers are a good start"
        )
    learner = _Learner(unwrapped(nlp), parts)
    # Neighbours share their subjects, so each fold is one stretch.
    count = min(_FOLDS, len(parts))
    folds = [range(len(parts) * n // count, len(parts) * (n + 1) // count) for n in range(count)]
    folds = folds[: ceil(count * _ENOUGH_LINKS / sum(links))]
    sizes = [*(len(parts) - len(fold) for fold in folds), len(parts)]
    before, after = learner.judge(chain(*folds)), []
    total = sum(map(learner.steps, sizes))
    with tqdm(total=total, desc="Training", disable=None, leave=False) as bar:
        for fold in folds:
            learner.fit([n for n in range(len(parts)) if n not in fold], bar)
            after += learner.judge(fold)
        changes = list(_changes(before, after))
        if not is_sure_gain(before, after):
            return Adaptation(changes, {})
        learner.fit(range(len(parts)), bar)
    return Adaptation(changes, learner.weights())


class _Learner:
    """Holds each part with its vectors, and ordinary talk with the pipeline's own first links."""

    def __init__(self, nlp: Language, parts: list[Dialogue]) -> None:
        choose_links(nlp, "all")
        self.nlp, self.parts = nlp, parts
        fitting = _STEP_WORDS * len(parts) // sum(len(part.words) for part in parts)
        self.per_step = max(1, min(fitting, len(parts) // _EPOCH_STEPS))
        self.heads: list[Any] = [p for _, p in nlp.pipeline if isinstance(p, DialoguePipe)]
        learners = (head for head in self.heads if any(map(head.learns, parts)))
        self.trained = [head for head in learners if not isinstance(head, SentenceSplitter)]
        if not self.trained:
            raise DialcorefError("this pipeline has no component that learns from these labels")
        self.finders = [head for head in self.heads if not head.needs_mentions]
        self.start = self.weights()
        self.examples = [
            self._found(Example(self._encoded(part), annotated_doc(nlp, part)))
            for part in tqdm(parts, desc="Reading", disable=None, leave=False)
        ]
        # Tokenised first, so that an example's two Docs join their turns in the same way.
        chats = (to_dialogue(dialogue_doc(nlp, chat)) for chat in Texts.bundled().chats)
        ordinary = []
        for doc in map(self._encoded, chats):
            ordinary.append(self._found(Example(doc, annotated_doc(nlp, self._resolved(doc)))))
        self.ordinary = list(minibatch_by_words(ordinary, _REHEARSED_WORDS))

    def steps(self, parts: int) -> int:
        return min(ceil(_EPOCHS * parts / self.per_step), _MOST_STEPS)

    def weights(self) -> dict[str, bytes]:
        return {head.name: head.model.to_bytes() for head in self.trained}

    def judge(self, numbers: Iterable[int]) -> list[dict[str, Tally]]:
        results = []
        for number in numbers:
            example = self.examples[number]
            results.append(_tallies(self.parts[number], self._resolved(example.predicted)))
            self._found(example)
        return results

    def fit(self, numbers: Sequence[int], bar: tqdm) -> None:
        """Ends at the mean of the weights on the way, which overfits less than the last ones."""
        for head in self.trained:
            head.model.from_bytes(self.start[head.name])
        modules = torch.nn.ModuleList(shim_of(head.model).module for head in self.trained)
        for part in modules.modules():
            if isinstance(part, SpanEncoder):
                part.dropout.p = max(part.dropout.p, _SPAN_DROPOUT)
        weights = list(modules.parameters())
        optimizer, means = torch.optim.Adam(weights, _RATE), [w.detach().clone() for w in weights]
        epochs = (random.sample(numbers, len(numbers)) for _ in range(_EPOCHS))
        order = islice(minibatch(chain(*epochs), self.per_step), self.steps(len(numbers)))
        for seen, (drawn, rehearsed) in enumerate(zip(order, cycle(self.ordinary)), 2):
            batch = [*(self.examples[number] for number in drawn), *rehearsed]
            for head in self.trained:
                head.update(batch)
                if head in self.finders:
                    batch = list(map(self._found, batch))
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            for mean, weight in zip(means, weights, strict=True):
                mean.lerp_(weight.data, 1 / seen)
            bar.update()
        for mean, weight in zip(means, weights, strict=True):
            weight.data.copy_(mean)

    def _encoded(self, dialogue: Dialogue) -> Any:
        doc = dialogue_doc(self.nlp, dialogue)
        for _, pipe in self.nlp.pipeline[: self.nlp.pipe_names.index(self.heads[0].name)]:
            doc = pipe(doc)
        return doc

    def _found(self, example: Example) -> Example:
        """With the extractor's mentions, and nothing that later heads have made of them."""
        for head in self.finders:
            head(example.predicted)
        return example

    def _resolved(self, doc: Any) -> Dialogue:
        for head in self.heads:
            head(doc)
        return to_dialogue(doc)


def _parts(keys: Sequence[Dialogue]) -> list[Dialogue]:
    """Stretches of talk that have labels, short enough for one conversation to fill the folds."""
    words = sum(len(key.words) for key in keys)
    size = min(max(words // _FOLDS, _LEAST_WORDS), _MOST_WORDS)
    parts = (part for key in keys if key.layers for part in chunks(key, size))
    return [p for p in parts if any(is_checked(m) for e in p.entities for m in e.mentions)]


def _tallies(key: Dialogue, response: Dialogue) -> dict[str, Tally]:
    found = {"pronouns": count_pronouns(key, response), "you": count_addressees(key, response)}
    layers = key.layers
    if is_partial(key):
        # Only an answered pronoun is known to point at a sentence, or at none.
        checked, layers = set(checked_pronouns(key)), layers | {"deixis"}
        links = (link for link in response.deixis if link.anaphor in checked)
        response = replace(response, deixis_chains=chain_deixis(links))
    for layer in filter(layers.__contains__, JUDGES):
        found[layer] = count_links(key, response, layer)
    return found


def is_sure_gain(before: list[dict[str, Tally]], after: list[dict[str, Tally]]) -> bool:
    """A one-sided paired t-test, over parts, since a chain's links rise and fall together."""
    gains = [
        sum(one.links * (one.after - one.before) for one in _changes([old], [new]))
        for old, new in zip(before, after, strict=True)
    ]
    return numpy.mean(gains) > stats.t.ppf(_CONFIDENCE, len(gains) - 1) * stats.sem(gains)


def _changes(*results: list[dict[str, Tally]]) -> Iterator[Change]:
    for name in dict.fromkeys(chain(*results[0])):
        old, new = (add_up(one[name] for one in own if name in one) for own in results)
        if old[2]:
            yield Change(name, old[2], measures(*old)["f1"], measures(*new)["f1"])
