"""One pass of a pipeline's components over a short Doc that stands for a long conversation."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import keys, store
from ..annotations.token_map import layout_of, speakers_of
from ..dialogue import Mention, opening_order
from ..encoder.layer import encode_from
from ..encoder.shim import shim_of
from ..errors import DialcorefError
from ..heads.tabulation import word_table
from ..heads.word_table import SpanTable
from ..pipeline.base import Scores
from ..pipeline.coref import DialogueCoref
from ..pipeline.mentions import MentionExtractor
from ..pipeline.transformer import DialogueTransformer
from .memory import narrow, widen

_NEEDED = {
    "dialogue_transformer": DialogueTransformer,
    "mention_extractor": MentionExtractor,
    "dialogue_coref": DialogueCoref,
}
_CERTAIN = 1e4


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


def read(
    nlp: Language, doc: Doc, start: int, vectors: list[Any], settled: Mapping[Mention, str | None]
) -> tuple[Doc, Any]:
    """Annotate a Doc from a word on. Returns it, and the narrowed vectors of all its words.

    vectors: of the words before `start`, in parts. settled: their markables and entity ids.
    """
    layout = layout_of(doc)
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, DialogueTransformer):
            encoded, ops = encode_from(pipe.model, doc, start), pipe.model.ops
            tokens = ops.asarray1i(layout.tokens)
            if start:
                earlier: Any = widen(numpy.concatenate(vectors))
                encoded[tokens[:start]] = ops.asarray2f(earlier)
            pipe.set_annotations([doc], [encoded])
        elif isinstance(pipe, MentionExtractor):
            found = [m for m in store.read_spans(pipe(doc), keys.MENTIONS) if m.start >= start]
            store.write_mentions(doc, [*sorted(settled, key=opening_order), *found], predicted=True)
        elif isinstance(pipe, DialogueCoref):
            pipe.set_annotations([doc], _pinned(pipe.predict([doc]), settled))
        else:
            doc = pipe(doc)
    return doc, narrow(ops.to_numpy(encoded[tokens]))


def _pinned(scores: Scores, settled: Mapping[Mention, str | None]) -> Scores:
    """Give each settled mention one antecedent, the last of its entity, or none."""
    if scores.output is None:
        return scores
    latest: dict[str | None, int] = {}
    antecedents = []
    for row, mention in enumerate(m for m in scores.batch.mentions[0] if m in settled):
        antecedents.append(-1 if settled[mention] is None else latest.get(settled[mention], -1))
        latest[settled[mention]] = row
    ranking, count = scores.output, len(antecedents)
    rows = torch.tensor(antecedents, dtype=torch.long, device=ranking.scores.device)
    ranking.candidates[:count, 0] = rows.clamp(min=0)
    ranking.scores[:count] = -torch.inf
    ranking.scores[:count, 0] = torch.where(rows >= 0, _CERTAIN, -torch.inf)
    return scores


def heads_of(doc: Doc, mentions: list[Mention]) -> list[str]:
    """The word by which the rankers find each mention again, from far away."""
    layout = layout_of(doc)
    spans = torch.tensor([(m.start, m.end) for m in mentions], dtype=torch.long).reshape(-1, 2)
    table = SpanTable(word_table([layout], spans.device), spans)
    heads = torch.minimum(table.start + table.to_head, table.end - 1)
    return [speakers_of(layout).lower[word] for word in heads.tolist()]
