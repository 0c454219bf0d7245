"""`dialcoref`: a whole trained pipeline, as one component of another."""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import DialcorefError
from .loading import PACKAGE, load_pipeline
from .zones import share_zone

VERSION = 1
# Where `doc._.trf_data` is kept. The host may have a transformer of its own.
_VECTORS: Any = "._.", "trf_data", None, None
_UNUSED = ["vocab"]


class WholePipeline(Pipe):
    """It has no `model` attribute, or a host's transformer would adopt the listeners in it."""

    def __init__(self, name: str, *, preset: str, links: str) -> None:
        self.name = name
        self._settings = {"preset": preset, "links": links}
        self.inner = load_pipeline(f"{PACKAGE}:{preset}", links=links)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in util.minibatch(stream, batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _annotate(self, docs: list[Doc]) -> None:
        hosts = [doc.user_data.pop(_VECTORS, None) for doc in docs]
        try:
            list(self.inner.pipe(docs))
        finally:
            for doc, vectors in zip(docs, hosts, strict=True):
                doc.user_data.pop(_VECTORS, None)
                if vectors is not None:
                    doc.user_data[_VECTORS] = vectors

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        examples = list(examples)
        pipes = (pipe for _, pipe in self.inner.pipeline if isinstance(pipe, Pipe))
        return {key: value for pipe in pipes for key, value in pipe.score(examples).items()}

    def memory_zone(self, memory: Any = None) -> AbstractContextManager:
        return self.inner.memory_zone(memory)

    # The weights are saved too, so that a saved host gives the same results after an upgrade.

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        getters = {
            "cfg": self._describe,
            "config": self.inner.config.to_bytes,
            "pipeline": lambda: self.inner.to_bytes(exclude=_UNUSED),
        }
        return util.to_bytes(getters, ())  # type: ignore[arg-type]

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "WholePipeline":
        saved: dict[str, Any] = {}
        setters: Any = {
            key: lambda value, key=key: saved.update({key: value})
            for key in ("cfg", "config", "pipeline")
        }
        util.from_bytes(data, setters, ())
        if self._is_wanted(saved["cfg"]):
            config = util.load_config_from_str(saved["config"].decode())
            inner = util.load_model_from_config(config, auto_fill=True)
            self.inner = inner.from_bytes(saved["pipeline"], exclude=_UNUSED)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        writers: Any = {
            "cfg": lambda file: file.write_text(self._describe()),
            "pipeline": lambda folder: self.inner.to_disk(folder, exclude=_UNUSED),
        }
        util.to_disk(path, writers, ())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "WholePipeline":
        if self._is_wanted(Path(path, "cfg").read_text()):
            self.inner = util.load_model_from_path(Path(path, "pipeline"), exclude=_UNUSED)
        return self

    def _describe(self) -> str:
        return json.dumps({"version": VERSION, **self._settings})

    def _is_wanted(self, description: str) -> bool:
        """Settings that were changed at loading are those of the installed pipeline."""
        saved = json.loads(description)
        if saved.pop("version") > VERSION:
            raise DialcorefError(
                "This pipeline was saved by a later release. Upgrade en-dialcoref."
            )
        return saved == self._settings


@Language.factory(
    "dialcoref",
    assigns=[
        "doc.spans",
        "token._.speaker",
        "doc._.coref_entities",
        "span._.coref_entity",
        "doc._.resolved_text",
        "doc._.deixis",
        "doc._.bridges",
    ],
    default_config={"preset": "accurate", "links": "likely"},
)
def make_dialcoref(nlp: Language, name: str, preset: str, links: str) -> WholePipeline:
    if nlp.lang not in ("en", "xx"):
        raise DialcorefError(f"dialcoref reads English, and this pipeline is for {nlp.lang}.")
    share_zone(nlp)
    return WholePipeline(name, preset=preset, links=links)
