"""Turns and sentences on a Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy
from spacy.attrs import IDX, IS_SPACE, LENGTH, SENT_START
from spacy.tokens import Doc, Span, SpanGroup

from ..dialogue import Dialogue, Turn
from ..errors import DialcorefError
from ..formats.transcripts.turn_finding import find_turns
from .concatenation import file_spare, rejoin
from .keys import FORMAT_VERSION, TURNS
from .realignment import realign_spans
from .sentences import find_sentences, is_unpunctuated


def ensure_turns(doc: Doc, speakers: Collection[str] | None = None) -> dict[str, Any]:
    """Return what is stored about a Doc's turns, finding them first if nothing is.

    Spans that the user put in `doc.spans["turns"]` are kept; otherwise `Name:` labels are read.
    """
    if TURNS in doc.spans and "version" not in doc.spans[TURNS].attrs:
        rejoin(doc)
    group = doc.spans.get(TURNS)
    if group is None or "version" not in group.attrs:
        text = doc.text
        if group:
            realign_spans(doc)
            given = sorted(doc.spans[TURNS], key=lambda span: span.start_char)
            for first, second in pairwise(given):
                if second.start_char < first.end_char:
                    raise DialcorefError(
                        f'Two spans of doc.spans["{TURNS}"] overlap, at {second.text!r:.60}.'
                    )
            found = [(span.label_ or None, span.start_char, span.end_char) for span in given]
        else:
            found = find_turns(text, speakers)
        turns = tuple(Turn(speaker, text[start:end]) for speaker, start, end in found)
        set_turns(doc, Dialogue("dialogue", turns), [start for _, start, _ in found])
        if group:
            doc.spans[TURNS].attrs["given"] = True
    stored = doc.spans[TURNS].attrs
    if stored["version"] > FORMAT_VERSION:
        raise DialcorefError(
            f"This Doc is in format {stored['version']}, and this release of dialcoref reads up "
            f"to {FORMAT_VERSION}. Upgrade en-dialcoref."
        )
    return stored


def set_turns(doc: Doc, dialogue: Dialogue, offsets: Sequence[int]) -> None:
    """Record a dialogue's turns, whose texts start at these offsets of the Doc, and sentences."""
    tokens, starts, ends = word_offsets(doc)
    spans: list[Span] = []
    records = []
    sentence_starts: Any = numpy.full(len(doc), -1, dtype="int64")
    next_token = 0
    for turn, offset in zip(dialogue.turns, offsets, strict=True):
        first, last = words_within(starts, ends, offset, offset + len(turn.text))
        if first < last:
            words = [(starts[i] - offset, ends[i] - offset) for i in range(first, last)]
            given = [sentence.start for sentence in turn.sentences]
            for start in (given or list(find_sentences(turn.text, words)))[1:]:
                sentence_starts[tokens[first + start]] = 1
            # A speaker's label goes with the sentence that it introduces.
            while doc[next_token].is_space:
                next_token += 1
            sentence_starts[next_token if spans else 0] = 1
            next_token = tokens[last - 1] + 1
            # An empty turn has a record and no span: spaCy cannot copy a Doc with an empty span.
            spans.append(Span(doc, tokens[first], next_token, label=turn.speaker or ""))
        records.append(
            {
                "speaker": turn.speaker,
                "characters": [offset, offset + len(turn.text)],
                "times": [turn.start, turn.end],
                "id": turn.id,
                "sentence_ids": [sentence.id for sentence in turn.sentences],
                **({"cues": [list(cue) for cue in turn.cues]} if turn.cues else {}),
            }
        )
    splittable = []
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        splittable = [
            number
            for number, turn in enumerate(dialogue.turns)
            if turn.text and not turn.sentences and is_unpunctuated(turn.text)
        ]
        sentence_starts[0] = 1
        doc.from_array([SENT_START], sentence_starts.astype("uint64"))
    stored: dict[str, Any] = {
        "version": FORMAT_VERSION,
        "id": dialogue.id,
        "scheme": dialogue.scheme,
    }
    stored |= {"turns": records, "splittable": splittable}
    doc.spans[TURNS] = SpanGroup(doc, name=TURNS, spans=spans, attrs=stored)
    file_spare(doc)


def splittable_turns(doc: Doc) -> list[int]:
    """The turns whose sentences nobody gave, and that have no punctuation to show them."""
    # A parser's sentences are its trees.
    return [] if doc.has_annotation("DEP") else ensure_turns(doc).get("splittable", [])


def add_sentence_starts(doc: Doc, tokens: Sequence[int]) -> None:
    if tokens:
        _write_starts(doc, tokens, 1)
    doc.spans[TURNS].attrs["splits"] = [doc[token].idx for token in tokens]


def remove_added_sentence_starts(doc: Doc) -> None:
    """The encoder's windows end at sentences, so a second run must start as the first did."""
    if splits := doc.spans[TURNS].attrs.pop("splits", None):
        _write_starts(doc, numpy.flatnonzero(numpy.isin(doc.to_array(IDX), splits)).tolist(), -1)


def _write_starts(doc: Doc, tokens: Sequence[int], value: int) -> None:
    starts: Any = doc.to_array(SENT_START).astype("int64")
    starts[list(tokens)] = value
    doc.from_array([SENT_START], starts.astype("uint64"))


def word_offsets(doc: Doc) -> tuple[list[int], list[int], list[int]]:
    """The index, first character and end of each token that is not white space."""
    columns = doc.to_array([IS_SPACE, IDX, LENGTH]).astype("int64").reshape(-1, 3)
    tokens = numpy.flatnonzero(columns[:, 0] == 0)
    starts = columns[tokens, 1]
    return tokens.tolist(), starts.tolist(), (starts + columns[tokens, 2]).tolist()


def words_within(starts: list[int], ends: list[int], start: int, end: int) -> tuple[int, int]:
    """The half-open range of the words that lie wholly between two character offsets."""
    first = bisect_left(starts, start)
    return first, max(first, bisect_right(ends, end))
