"""Training in stages: each starts from the weights or the output of one before it."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example

from ..annotations import dialogue_doc, keys, store
from ..annotations.token_map import layout_of
from ..errors import DialcorefError, InputError
from ..pipeline.loading import load_pipeline
from ..pipeline.splitter import SentenceSplitter
from .corpus import Reader

# The settings that decide which tensors a model has.
_SHAPES = ("hidden", "projection", "coarse_width", "features", "frozen_layers")


def assemble(folders: Iterable[str | Path], nlp: Language | None = None) -> Language:
    """One pipeline of the components of several, in order. They share the first's segmenter."""
    nlp = spacy.blank("en") if nlp is None else nlp
    for folder in folders:
        source = load_pipeline(folder)
        for name, pipe in source.pipeline:
            if name not in nlp.pipe_names:
                nlp.add_pipe(name, source=source)
            elif getattr(pipe, "is_trainable", False):
                raise InputError(f'an earlier pipeline has a "{name}" too', folder)
    return nlp


def create_take_components(path: Path) -> Callable[[Language], Language]:
    """For `after_init`: all of a pipeline's components, whichever it has, with their settings."""
    return partial(assemble, [path])


def create_start_from(path: Path | None = None) -> Callable[[Language], Language]:
    """For `after_init`: begin with a pretrained pipeline's weights, but this config's settings."""

    def start_from(nlp: Language) -> Language:
        if path is not None:
            earlier = load_pipeline(path)
            for name, pipe in nlp.pipeline:
                # The first release had no splitter, and one is quick to learn.
                is_new = isinstance(pipe, SentenceSplitter) and name not in earlier.pipe_names
                if isinstance(pipe, TrainablePipe) and not is_new:
                    if not isinstance(dict(earlier.pipeline).get(name), TrainablePipe):
                        raise InputError(f'this pipeline has no "{name}" to start from', path)
                    copy_weights(earlier, nlp, name)
        return nlp

    return start_from


def copy_weights(source: Language, target: Language, name: str) -> None:
    """From one pipeline's component to another's. It takes the shapes that they have."""
    theirs, ours = (nlp.config.interpolate()["components"][name] for nlp in (source, target))
    model = _with_shapes(ours["model"], theirs["model"])
    if model != ours["model"]:
        target.replace_pipe(name, ours.pop("factory"), config={**ours, "model": model})
    giver, taker = (cast(TrainablePipe, nlp.get_pipe(name)) for nlp in (source, target))
    taker.model.from_bytes(giver.model.to_bytes())


def _with_shapes(ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    result = dict(ours)
    for key in ours.keys() & theirs.keys():
        if key in _SHAPES:
            result[key] = theirs[key]
        elif isinstance(ours[key], dict) and isinstance(theirs[key], dict):
            result[key] = _with_shapes(ours[key], theirs[key])
    return result


def create_with_mentions(corpus: Reader, extractor: Path | None = None) -> Reader:
    """A finite corpus, with an extractor's mentions to train on beside the gold ones."""
    examples: list[Example] = []

    def read_examples(nlp: Language) -> list[Example]:
        if not examples:
            examples.extend(corpus(nlp))
            if extractor is not None:
                _add_mentions(examples, load_pipeline(extractor))
        return list(examples)

    return read_examples


def _add_mentions(examples: list[Example], extractor: Language) -> None:
    docs = [example.predicted for example in examples]
    copies = (dialogue_doc(extractor, layout_of(doc).dialogue) for doc in docs)
    for doc, copy in zip(docs, extractor.pipe(copies), strict=True):
        if keys.MENTIONS not in copy.spans:
            raise DialcorefError('The extractor\'s pipeline has no "mention_extractor".')
        store.write_mentions(doc, store.unfiltered_mentions(copy), predicted=True)
