"""Repairing our span groups after a Doc was retokenised.

spaCy leaves a group's token offsets as they were, so its spans read the wrong words, or raise.
"""

import struct
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from . import keys

_KEYS = (
    keys.TURNS,
    keys.MENTIONS,
    keys.NON_REFERRING,
    keys.DEIXIS_ANAPHORS,
    keys.BRIDGING_ANAPHORS,
)
# A serialised span. That is the only way to its character offsets, which are still right.
_SPAN = struct.Struct(">QQQllll")


def realign_spans(doc: Doc) -> None:
    """A span that now starts or ends inside a token grows to hold all of it."""
    for key, group in doc.spans.items():
        if (key in _KEYS or key.startswith(keys.CLUSTER_PREFIX)) and _is_stale(doc, group):
            stored: Any = srsly.msgpack_loads(group.to_bytes())
            for index, record in enumerate(stored["spans"]):
                id_, kb_id, label, _, _, first, last = _SPAN.unpack(record)
                if now := doc.char_span(first, last, alignment_mode="expand"):
                    group[index] = Span(doc, now.start, now.end, label, kb_id=kb_id, span_id=id_)


def _is_stale(doc: Doc, group: SpanGroup) -> bool:
    try:
        for span in filter(len, group):
            first, last = doc[span.start], doc[span.end - 1]
            if (span.start_char, span.end_char) != (first.idx, last.idx + len(last)):
                return True
    except IndexError:
        return True
    return False
