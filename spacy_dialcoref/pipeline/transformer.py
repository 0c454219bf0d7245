"""The encoder that the heads share."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, SupportsIndex

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy_transformers import Transformer
from spacy_transformers.data_classes import TransformerData
from spacy_transformers.layers import TransformerListener
from spacy_transformers.pipeline_component import install_extensions
from thinc.api import Model, Optimizer
from thinc.types import Floats2d

from ..encoder.listener import unwrap_vectors, wrap_vectors
from .streaming import annotate_stream
from .zones import share_zone

DEFAULT_ENCODER = {
    "@architectures": "dialcoref.Encoder.v1",
    "name": "FacebookAI/roberta-base",
}


class _Backward:
    """The gradient that the listeners have sent for one batch, waiting to go into the encoder."""

    def __init__(self, backprop: Callable) -> None:
        self.backprop = backprop
        self.gradients: list[Floats2d] | None = None
        self.optimizer: Optimizer | None = None

    def add(self, sent: list[TransformerData]) -> list[Doc]:
        gradients = [unwrap_vectors(data) for data in sent]
        if self.gradients is not None:
            gradients = [old + new for old, new in zip(self.gradients, gradients, strict=True)]
        self.gradients = gradients
        return []


class DialogueTransformer(Transformer):
    """A Transformer that runs its own backward pass.

    The stock one leaves that to its last listener. When that head is frozen, or a batch has no
    labels for it, the encoder silently learns nothing from any of them.
    """

    _backward: _Backward | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        install_extensions()  # A spawned worker unpickles the component, and never builds it.
        return annotate_stream(self, stream, batch_size)

    def predict(self, docs: Iterable[Doc]) -> Any:
        self._settle()
        return self.model.predict(list(docs))

    def set_annotations(self, docs: Iterable[Doc], predictions: Any) -> None:
        for doc, vectors in zip(docs, predictions, strict=True):
            doc._.trf_data = wrap_vectors(vectors)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "DialogueTransformer.update")
        self._settle()
        docs = [example.predicted for example in examples]
        vectors, backprop = self.model.begin_update(docs)
        # Annotating heads predict from these, which saves a second pass through the encoder.
        self.set_annotations(docs, vectors)
        self._backward = _Backward(backprop)
        batch_id = TransformerListener.get_batch_id(docs)
        for listener in self.listeners:
            listener.receive(batch_id, [doc._.trf_data for doc in docs], self._backward.add)
        if sgd is not None:
            self.finish_update(sgd)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self._settle()
        self.model.finish_update(sgd)
        if self._backward is not None:
            # `nlp.update(sgd=...)` calls this before the heads have had their turn. The step is
            # then taken when the weights are next used, so it is neither late nor lost.
            self._backward.optimizer = sgd

    def to_bytes(self, **options: Any) -> bytes:
        self._settle()
        return super().to_bytes(**options)

    def to_disk(self, path: str | Path, **options: Any) -> None:
        self._settle()
        super().to_disk(path, **options)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        self._settle()
        return super().__reduce_ex__(protocol)

    def _settle(self) -> None:
        """Pass on the gradient that the listeners have sent, if any."""
        backward = self._backward
        if backward is None or backward.gradients is None:
            return
        self._backward = None
        for listener in self.listeners:
            listener.receive(None, None, None)
        backward.backprop(backward.gradients)
        if backward.optimizer is not None:
            self.model.finish_update(backward.optimizer)


@Language.factory(
    "dialogue_transformer", assigns=["doc._.trf_data"], default_config={"model": DEFAULT_ENCODER}
)
def make_dialogue_transformer(nlp: Language, name: str, model: Model) -> DialogueTransformer:
    share_zone(nlp)
    return DialogueTransformer(nlp.vocab, model, name=name)
