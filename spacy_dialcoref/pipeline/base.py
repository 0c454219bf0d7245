"""What the trainable components have in common."""

import json
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import torch
from spacy import util
from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, Shim
from torch import Tensor

from ..annotations import install_extensions, keys, store
from ..annotations.conversion import read_dialogue
from ..annotations.token_map import layout_of
from ..dialogue import Dialogue, Mention, is_partial, opening_order
from ..encoder.shim import shim_of
from ..errors import DialcorefError
from ..heads.head import Head
from .batch import Batch
from .settings import Unread, refuse_idle_training, spare_tensor
from .streaming import OneThreadInWorkers, annotate_stream

LISTENER = {"@architectures": "dialcoref.Listener.v1", "upstream": "*"}
# Scores are stored to this many decimals. More would only record the processor's rounding.
DECIMALS = 4


class Scores(NamedTuple):
    """A head's output, before any threshold, or None if the batch gave it nothing to score."""

    batch: Batch
    output: Any


class DialoguePipe(TrainablePipe):
    """A subclass says what to ask its head, how to write the answer down, and what it costs."""

    # The layer that a reference must have for this component to learn from it.
    layer: ClassVar[str]
    # Whether it also learns from a reference in which only pronouns are labelled.
    learns_from_pronouns: ClassVar[bool] = False
    needs_mentions: ClassVar[bool] = True
    unread: Unread | None = None

    def __init__(
        self, vocab: Vocab, model: Head, name: str, *, scorer: Callable | None, **cfg: Any
    ) -> None:
        self.vocab, self.model, self.name = vocab, model, name
        install_extensions(force=True)
        self.scorer = scorer
        self.cfg = cfg
        self._configured = deepcopy(cfg)
        self._threads = OneThreadInWorkers()

    @classmethod
    def for_model(cls, model: Head) -> type["DialoguePipe"]:
        """This class, unless the model's output is of a kind that brings a class of its own."""
        return model.attrs.get("stand_ins", {}).get(cls, cls)

    def make_batch(self, docs: list[Doc]) -> Batch:
        raise NotImplementedError

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        raise NotImplementedError

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        raise NotImplementedError

    def output_sizes(self) -> dict[str, int]:
        return {}

    @property
    def device(self) -> torch.device:
        return shim_of(self.model).device

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return annotate_stream(self, stream, batch_size)

    def predict(self, docs: Iterable[Doc]) -> Scores:
        self._adopt_encoder()
        docs = list(docs)
        if self.needs_mentions and any(keys.MENTIONS not in doc.spans for doc in docs):
            raise DialcorefError(
                f'"{self.name}" needs doc.spans["{keys.MENTIONS}"]. Run "mention_extractor" '
                f"before it, or put your own spans there."
            )
        return self.predict_batch(self.make_batch(docs))

    def predict_batch(self, batch: Batch) -> Scores:
        if self._is_empty(batch):
            return Scores(batch, None)
        return Scores(batch, self.model.predict((batch.docs, batch.query(self.device))))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` is not used: dropout is a setting of the architecture."""
        validate_examples(examples, f"{type(self).__name__}.update")
        self._adopt_encoder()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        gold = [gold_dialogue(example) for example in examples]
        batch = self.make_training_batch(docs, gold)
        if self._is_empty(batch) or not any(map(self.learns, gold)):
            return losses
        output, backprop = self.model.begin_update((docs, batch.query(self.device)))
        loss = self.cfg["loss_weight"] * self.compute_loss(Scores(batch, output), gold)
        backprop(loss)
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += loss.item()
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Scores) -> tuple[float, Tensor]:
        """The loss, and the same as the tensor that the model's backward pass takes."""
        loss = self.compute_loss(scores, [gold_dialogue(example) for example in examples])
        loss = self.cfg["loss_weight"] * loss
        return loss.item(), loss

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        # Only the first: a stream may be endless.
        examples = list(islice(get_examples(), 1))
        validate_get_examples(lambda: examples, f"{type(self).__name__}.initialize")
        if self.unread:
            self.unread.refuse(self)
        self._adopt_encoder()
        if nlp is not None:
            refuse_idle_training(nlp)
            spare_tensor(nlp)
        docs = [example.predicted for example in examples]
        self.model.initialize(X=docs, Y=self.output_sizes())  # type: ignore[arg-type]

    def training_mentions(self, docs: list[Doc], gold: list[Dialogue]) -> list[list[Mention]]:
        """The gold markables and an annotating extractor's; none if the layer is absent."""
        result = []
        for doc, dialogue in zip(docs, gold, strict=True):
            mentions = {mention for entity in dialogue.entities for mention in entity.mentions}
            if keys.MENTIONS in doc.spans:
                mentions.update(store.read_spans(doc, keys.MENTIONS))
            result.append(sorted(mentions, key=opening_order) if self.learns(dialogue) else [])
        return result

    def learns(self, dialogue: Dialogue) -> bool:
        return self.layer in dialogue.layers or (self.learns_from_pronouns and is_partial(dialogue))

    def _is_empty(self, batch: Batch) -> bool:
        if not self.needs_mentions:
            return not batch.word_starts[-1]
        return not batch.row_starts[-1] or batch.anaphors == []

    def _adopt_encoder(self) -> None:
        """`nlp.replace_listeners` puts the encoder inside our listener, and its config in place of
        that. This gives the model the shape that the config describes."""
        outer = self.model.get_ref("tok2vec")
        if outer.name == "dialcoref.listener" and (encoder := outer.layers[0]).shims:
            self.model.replace_node(outer, encoder)
            # The optimizer tells modules apart by this, and a copy has its original's.
            shim_of(encoder).id = Shim(None).id

    # TrainablePipe saves all of `cfg` and restores it over the config, which would undo
    # `spacy.load(config=...)`. Only what was learned or changed since construction is saved.

    def _changes(self) -> str:
        changed = {k: v for k, v in self.cfg.items() if v != self._configured.get(k)}
        # Not srsly, which reads 0.3 back as another number.
        return json.dumps({k: [self._configured.get(k), value] for k, value in changed.items()})

    def _restore(self, changes: str) -> None:
        for name, (configured, value) in json.loads(changes).items():
            if self._configured.get(name) == configured:
                self.cfg[name] = value

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._adopt_encoder()
        getters = {"cfg": lambda: self._changes(), "model": self.model.to_bytes}
        return util.to_bytes(getters, exclude)  # type: ignore[arg-type]

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "DialoguePipe":
        setters: dict[str, Callable] = {
            "cfg": lambda data: self._restore(data),
            "model": self.model.from_bytes,
        }
        util.from_bytes(bytes_data, setters, exclude)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._adopt_encoder()
        writers: dict[str, Callable] = {
            "cfg": lambda file: file.write_text(self._changes()),
            "model": self.model.to_disk,
        }
        util.to_disk(path, writers, exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DialoguePipe":
        readers: dict[str, Callable] = {
            "cfg": lambda file: self._restore(file.read_text()),
            "model": self.model.from_disk,
        }
        util.from_disk(path, readers, exclude)
        return self


def gold_dialogue(example: Example) -> Dialogue:
    """The reference's annotations, on the tokens that the pipeline sees."""
    # Doc.text makes an object of every token, so it is only compared when the tokens differ.
    reference, predicted = (doc.to_array([ORTH, SPACY]) for doc in (example.y, example.x))
    if reference.tobytes() != predicted.tobytes() and example.y.text != example.x.text:
        raise DialcorefError("An example's two Docs must have the same text.")
    return read_dialogue(example.reference, layout_of(example.predicted))
