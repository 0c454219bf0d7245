"""Pipelines whose steps are trained one at a time, each with an encoder of its own."""

from collections.abc import Callable, Iterable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.util import registry

from ..annotations import dialogue_doc, keys, store
from ..annotations.layout import layout_of
from ..errors import DialcorefError, InputError
from .corpus import Reader


def assemble(folders: Iterable[str | Path]) -> Language:
    """One pipeline of the components of several, in order. They share the first's segmenter."""
    nlp = spacy.blank("en")
    for folder in folders:
        source = _load(folder)
        for name, pipe in source.pipeline:
            if name not in nlp.pipe_names:
                nlp.add_pipe(name, source=source)
            elif getattr(pipe, "is_trainable", False):
                raise InputError(f'an earlier pipeline has a "{name}" too', folder)
    return nlp


@registry.callbacks("dialcoref.StartFrom.v1")
def create_start_from(path: Path | None = None) -> Callable[[Language], Language]:
    """For `after_init`: begin with a pretrained pipeline's weights, but this config's settings."""

    def start_from(nlp: Language) -> Language:
        if path is not None:
            earlier = dict(_load(path).pipeline)
            for name, pipe in nlp.pipeline:
                if isinstance(pipe, TrainablePipe):
                    if not isinstance(source := earlier.get(name), TrainablePipe):
                        raise InputError(f'this pipeline has no "{name}" to start from', path)
                    pipe.model.from_bytes(source.model.to_bytes())
        return nlp

    return start_from


@registry.readers("dialcoref.WithMentions.v1")
def create_with_mentions(corpus: Reader, extractor: Path | None = None) -> Reader:
    """A finite corpus, with an extractor's mentions to train on beside the gold ones."""
    examples: list[Example] = []

    def read_examples(nlp: Language) -> list[Example]:
        if not examples:
            examples.extend(corpus(nlp))
            if extractor is not None:
                _add_mentions(examples, _load(extractor))
        return list(examples)

    return read_examples


def _add_mentions(examples: list[Example], extractor: Language) -> None:
    docs = [example.predicted for example in examples]
    copies = (dialogue_doc(extractor, layout_of(doc).dialogue) for doc in docs)
    for doc, copy in zip(docs, extractor.pipe(copies), strict=True):
        if keys.MENTIONS not in copy.spans:
            raise DialcorefError('The extractor\'s pipeline has no "mention_extractor".')
        store.write_mentions(doc, store.unfiltered_mentions(copy), predicted=True)


def _load(folder: str | Path) -> Language:
    if not (Path(folder) / "config.cfg").is_file():
        raise InputError("no trained pipeline is here", folder)
    return spacy.load(Path(folder))
