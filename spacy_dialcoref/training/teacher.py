"""What a trained pipeline makes of a Doc: its annotations, and its encoder's vectors."""

from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import to_numpy

from ..annotations.token_map import layout_of
from ..annotations.turns import splittable_turns
from ..errors import DialcorefError
from ..files import replacing
from ..pipeline.loading import load_pipeline
from ..pipeline.transformer import DialogueTransformer

# Part of each file's name. Raise it with any change to what a file holds.
_VERSION = 1
_NOT_ANNOTATIONS = ["tensor", "user_data"]


class TeacherOutput(NamedTuple):
    """vectors: (tokens, width)."""

    doc: Doc
    vectors: numpy.ndarray


class Teacher:
    """cache: a folder that keeps each output, for later epochs and later runs."""

    def __init__(self, name: str, cache: str | None) -> None:
        self.name, self.cache = name, cache

    @cached_property
    def nlp(self) -> Language:
        # The thresholds with the best F: the stricter ones would teach that a likely link is none.
        return load_pipeline(self.name, links="all")

    @property
    def encoder(self) -> DialogueTransformer:
        for _, pipe in self.nlp.pipeline:
            if isinstance(pipe, DialogueTransformer):
                return pipe
        raise DialcorefError(f'The teacher {self.name} has no "dialogue_transformer".')

    def read(self, doc: Doc) -> TeacherOutput:
        file = self._file(doc)
        if file and file.is_file():
            record: Any = srsly.read_msgpack(file)
        else:
            record = self._resolve(doc)
            if file:
                # Another run may be writing the same record.
                with suppress(BlockingIOError), replacing(file) as draft:
                    srsly.write_msgpack(draft, record)
        return TeacherOutput(
            Doc(doc.vocab).from_bytes(record["doc"]), record["vectors"].astype("float32")
        )

    def _resolve(self, doc: Doc) -> dict[str, Any]:
        nlp, encoder = self.nlp, self.encoder
        copy = Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=_NOT_ANNOTATIONS))
        for _, pipe in nlp.pipeline:
            if pipe is encoder:
                [vectors] = encoder.predict([copy])
                encoder.set_annotations([copy], [vectors])
            else:
                copy = pipe(copy)
        # Halved with no cache too, so that a run does not depend on having one.
        halved = to_numpy(vectors).astype("float16")
        return {"doc": copy.to_bytes(exclude=_NOT_ANNOTATIONS), "vectors": halved}

    def _file(self, doc: Doc) -> Path | None:
        if self.cache is None:
            return None
        given = doc.text, layout_of(doc).dialogue, splittable_turns(doc)
        name = sha256(repr((_VERSION, self._digest, given)).encode()).hexdigest()
        return Path(self.cache, f"{name[:32]}.msgpack")

    @cached_property
    def _digest(self) -> str:
        weights = self.nlp.to_bytes(exclude=["vocab", "tokenizer", "meta.json"])
        return sha256(weights + self.nlp.config.to_bytes()).hexdigest()
