"""`distiller`: trains a smaller encoder to stand in for a trained pipeline's."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Linear, Model, Optimizer, chain, zero_init

from ..annotations import store
from ..annotations.token_map import layout_of
from ..annotations.turns import add_sentence_starts
from ..encoder.listener import build_listener, output_width
from ..pipeline.base import DialoguePipe
from .stages import copy_weights
from .teacher import Teacher


class Distiller:
    """Pulls each word's vector toward the teacher's, through a projection if their widths differ.

    Heads before it start from the teacher's, where the widths agree. Heads after it learn the
    teacher's links in dialogues that have no annotations.

    It does nothing to a Doc, so a trained pipeline can drop it. Only checkpoints hold its weights.
    """

    is_trainable = True

    def __init__(self, name: str, *, teacher: Teacher, loss_weight: float, annotated: bool) -> None:
        self.name, self.teacher = name, teacher
        self.loss_weight, self.annotated = loss_weight, annotated
        self._listener, self._projection = build_listener(), Linear(init_W=zero_init)
        # Only so that spaCy finds the two layers: they are run one by one.
        self.model: Model = chain(self._listener, self._projection)  # type: ignore[arg-type]

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language) -> None:
        if self._needs_projection():
            return
        heads = dict(self.teacher.nlp.pipeline)
        for name, pipe in nlp.pipeline[: nlp.pipe_names.index(self.name)]:
            if isinstance(pipe, DialoguePipe) and isinstance(heads.get(name), DialoguePipe):
                copy_weights(self.teacher.nlp, nlp, name)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples, ops = list(examples), self.model.ops
        targets = {n: own for n, e in enumerate(examples) if (own := self._teach(e)) is not None}
        rows = {n: ops.asarray1i(layout_of(examples[n].predicted).tokens) for n in targets}
        if sum(map(len, rows.values())) < 2 or not self.loss_weight:
            return losses
        vectors, backprop = self._listener.begin_update([e.predicted for e in examples])
        found = ops.flatten([vectors[n][own] for n, own in rows.items()])
        wanted = ops.flatten([ops.asarray2f(targets[n])[own] for n, own in rows.items()])
        loss, gradient = self._compare(found, wanted)
        gradients: list[Any] = [ops.alloc2f(*own.shape) for own in vectors]
        shares = ops.unflatten(gradient, ops.asarray1i([len(own) for own in rows.values()]))
        for (number, own), share in zip(rows.items(), shares, strict=True):
            gradients[number][own] = share
        backprop(gradients)
        losses[self.name] += loss
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self._projection.finish_update(sgd)

    def to_bytes(self, **_: Any) -> bytes:
        return self._projection.to_bytes()

    def from_bytes(self, data: bytes, **_: Any) -> "Distiller":
        self._projection.from_bytes(data)
        return self

    def _teach(self, example: Example) -> Any:
        """The teacher's vectors, if wanted. An example with no annotations gets its links too."""
        if store.read_layers(example.reference):
            return self.teacher.read(example.predicted).vectors if self.annotated else None
        example.reference, vectors = self.teacher.read(example.predicted)
        starts = [token.i for token in example.reference if token.is_sent_start]
        add_sentence_starts(example.predicted, starts)
        return vectors

    def _compare(self, found: Any, wanted: Any) -> tuple[float, Any]:
        # A word then costs the share of the teacher's variance that is left unexplained.
        scale = self.loss_weight / float(wanted.var(0).sum())
        if not self._needs_projection():
            errors = found - wanted
            return scale * float((errors**2).sum()), 2 * scale * errors
        # A few of the teacher's channels lie far from 0, and a bias would take long to get there.
        projected, backprop = self._projection.begin_update(found - found.mean(0))
        errors = projected - (wanted - wanted.mean(0))
        errors -= errors.mean(0)
        return scale * float((errors**2).sum()), backprop(2 * scale * errors)

    def _needs_projection(self) -> bool:
        """Makes it too, since a pipeline that is loaded and trained further is not initialized."""
        own, wanted = output_width(self._listener), self.teacher.encoder.model.get_dim("nO")
        if own != wanted and not self._projection.has_param("W"):
            self._projection.set_dim("nI", own)
            self._projection.set_dim("nO", wanted)
            self._projection.initialize()
        return own != wanted
