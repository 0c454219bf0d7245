"""One pass of a pipeline's components over a short Doc that stands for a long conversation."""

from hashlib import sha256
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import dialogue_doc
from ..annotations.token_map import layout_of, speakers_of
from ..dialogue import Mention, Turn
from ..encoder.layer import encode_from
from ..encoder.shim import shim_of
from ..errors import DialcorefError
from ..heads.tabulation import word_table
from ..heads.word_table import SpanTable
from ..pipeline.batch import Settled
from ..pipeline.bridging import BridgingResolver
from ..pipeline.coref import DialogueCoref
from ..pipeline.deixis import DeixisResolver
from ..pipeline.mentions import MentionExtractor
from ..pipeline.transformer import DialogueTransformer

_NEEDED = {
    "dialogue_transformer": DialogueTransformer,
    "mention_extractor": MentionExtractor,
    "dialogue_coref": DialogueCoref,
}


def check_pipeline(nlp: Language) -> None:
    for factory, kind in _NEEDED.items():
        if sum(isinstance(pipe, kind) for _, pipe in nlp.pipeline) != 1:
            raise DialcorefError(
                f'A live conversation needs a pipeline like en_dialcoref, with one "{factory}".'
            )


def fingerprint(nlp: Language) -> str:
    """Tells the model from any other, by a head that reads its vectors: the encoder may hold no
    weights, only a runtime."""
    [shim] = [shim_of(pipe.model) for _, pipe in nlp.pipeline if isinstance(pipe, MentionExtractor)]
    tensors = (tensor for _, tensor in sorted(shim.trained_parameters().items()))
    return sha256(repr([t.flatten()[:8].tolist() for t in tensors]).encode()).hexdigest()[:16]


def encode(nlp: Language, turns: list[Turn], first: int, names: dict[str, str]) -> numpy.ndarray:
    """The vectors of these turns' words from the `first` on, with the others as their context.

    names: the speakers' names that have been spoken, which the encoder reads in place of letters.
    """
    [model] = [pipe.model for _, pipe in nlp.pipeline if isinstance(pipe, DialogueTransformer)]
    layout = layout_of(doc := dialogue_doc(nlp, turns))
    speakers_of(layout).names.update(names)
    return model.ops.to_numpy(encode_from(model, doc, first))[layout.tokens[first:]]


def read(nlp: Language, doc: Doc, vectors: Any, first: int, settled: list[Settled]) -> Doc:
    """Annotate a Doc from its `first` word on. vectors: those of all its words.

    The Doc gets a settled mention only where a later one needs it, to show which entity it joins.
    """
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, DialogueTransformer):
            tokens, rows = layout_of(doc).tokens, vectors
            if len(tokens) < len(doc):
                rows = numpy.zeros((len(doc), vectors.shape[1]), "float32")
                rows[tokens] = vectors
            pipe.set_annotations([doc], [pipe.model.ops.asarray2f(rows)])
        elif isinstance(pipe, MentionExtractor | DialogueCoref | DeixisResolver | BridgingResolver):
            batch = pipe.make_batch([doc])
            if isinstance(pipe, DialogueCoref):
                batch.resume(first, settled)
            elif isinstance(pipe, BridgingResolver):
                batch.resume(first, [one for one in settled if one.entity])
            else:
                batch.resume(first, [])
            pipe.set_annotations([doc], pipe.predict_batch(batch))
        else:
            doc = pipe(doc)
    return doc


def heads_of(doc: Doc, mentions: list[Mention]) -> list[str]:
    """The word by which the rankers find each mention again, from far away."""
    layout = layout_of(doc)
    spans = torch.tensor([(m.start, m.end) for m in mentions], dtype=torch.long).reshape(-1, 2)
    heads = SpanTable(word_table([layout], spans.device), spans).head_word
    return [speakers_of(layout).lower[word] for word in heads.tolist()]
