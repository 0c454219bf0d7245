"""A stand-in for a Doc with merged tokens, since the models have only ever seen single words."""

import re
from collections.abc import Iterator
from typing import Any

import numpy
from spacy.attrs import IDX, ORTH, SENT_START
from spacy.tokens import Doc, Token

from .realignment import copy_groups
from .token_map import layout_of
from .tokenizer import BRACKET, english


def _is_merged(text: str) -> bool:
    """By a host, or by spaCy's own tokenizer, which leaves "it(now" whole."""
    return len(text.split()) > 1 or re.search(BRACKET, text) is not None


def unmerged(doc: Doc) -> Doc:
    """The Doc itself if no token is merged. Otherwise a copy of its text, sentences and groups."""
    if not any(_is_merged(doc.vocab.strings[word]) for word in set(doc.to_array(ORTH).tolist())):
        return doc

    def parts(token: Token) -> Iterator[tuple[str, bool]]:
        own = list(english().tokenizer(token.text)) if _is_merged(token.text) else [token]
        yield from ((part.text, bool(part.whitespace_)) for part in own[:-1])
        last = own[-1].text if own[-1] is token else own[-1].text_with_ws
        yield last, bool(token.whitespace_)

    words, spaces = zip(*(part for token in doc for part in parts(token)), strict=True)
    copy = Doc(doc.vocab, words=list(words), spaces=list(spaces))
    _copy_sentences(doc, copy)
    copy_groups(doc, copy)
    return copy


def carry_back(copy: Doc, doc: Doc) -> None:
    """Give a Doc what was found on its `unmerged` copy."""
    if not doc.has_annotation("DEP"):
        _copy_sentences(copy, doc)
    copy_groups(copy, doc)
    layout_of(doc)


def _copy_sentences(source: Doc, target: Doc) -> None:
    if source.has_annotation("SENT_START"):
        starts = [sentence[0].idx for sentence in source.sents]
        marks: Any = numpy.where(numpy.isin(target.to_array(IDX), starts), 1, -1)
        target.from_array([SENT_START], marks.astype("uint64"))
