"""Running a component on a Doc with merged tokens, by way of a copy that has single words."""

from typing import Any
from weakref import finalize

import numpy
from spacy.attrs import IDX, ORTH, SENT_START
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy_transformers import Transformer

from ..annotations import keys
from ..annotations.unmerging import carry_back, unmerged
from ..collector import pause_collector
from ..encoder.listener import unwrap_vectors, wrap_vectors

# A Doc's copy, and the Doc as the last component left it, by the id of its `trf_data`. The copy
# holds what lies inside merged tokens for the next component, and goes when the vectors do.
_kept: dict[int, tuple[Doc, object]] = {}


@pause_collector()
def annotate(pipe: TrainablePipe, docs: list[Doc]) -> None:
    encodes = isinstance(pipe, Transformer)
    copies = [unmerged(doc) if encodes else _copy_of(doc) for doc in docs]
    pipe.set_annotations(copies, pipe.predict(copies))
    for copy, doc in zip(copies, docs, strict=True):
        if copy is doc:
            continue
        carry_back(copy, doc)
        if encodes:
            # A merged token gets the vector of its last word, which is most often the head.
            ends = [*doc.to_array(IDX).tolist()[1:], len(doc.text)]
            last: Any = numpy.searchsorted(copy.to_array(IDX), ends) - 1
            doc._.trf_data = wrap_vectors(unwrap_vectors(copy._.trf_data)[last])
            finalize(doc._.trf_data, _kept.pop, id(doc._.trf_data), None)
        if (vectors := getattr(doc._, "trf_data", None)) is not None:
            _kept[id(vectors)] = copy, _state(doc)


def _copy_of(doc: Doc) -> Doc:
    vectors = getattr(doc._, "trf_data", None)
    if id(vectors) not in _kept:
        # A head that needs no vectors has an encoder of its own.
        return unmerged(doc) if vectors is None else doc
    copy, state = _kept[id(vectors)]
    if state == _state(doc):
        return copy
    # Someone else's component has changed the Doc, and its spans and sentences count.
    fresh = unmerged(doc)
    fresh._.trf_data = copy._.trf_data
    return fresh


def _state(doc: Doc) -> object:
    groups = {key: group.to_bytes() for key, group in doc.spans.items() if keys.is_ours(key)}
    return doc.to_array([ORTH, SENT_START]).tobytes(), groups
