"""From character offsets to tokens, such that every span starts and ends with a token."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from ...dialogue import UNCHECKED, Candidate, Mention, Turn
from ...errors import InputError
from ..source import quote
from ..tokens import plain_tokens
from .fields import Fields

Position = tuple[int, int]


class SpanIndex:
    """Tokenises turns around the given spans, and then finds each span's tokens."""

    def __init__(self, turns: Sequence[Turn], spans: Iterable[Fields]) -> None:
        self._texts = [turn.text for turn in turns]
        cuts: list[set[int]] = [set() for _ in turns]
        for span in spans:
            for part in (span, *span.children("earlier_parts"), *span.children("candidates")):
                for turn, offset in self._ends(part):
                    cuts[turn].add(offset)
        self._tokens = list(map(plain_tokens, self._texts, map(sorted, cuts)))
        self._firsts = list(accumulate(map(len, self._tokens), initial=0))
        self.turns = tuple(
            replace(turn, tokens=tokens) for turn, tokens in zip(turns, self._tokens, strict=True)
        )

    def mention(self, span: Fields) -> Mention:
        parts = tuple(map(self._range, span.children("earlier_parts")))
        candidates = tuple(
            Candidate(*self._range(other), other.require("score", float))
            for other in span.children("candidates")
        )
        score, flags = span.get("score", float), (UNCHECKED,) * (span.data.get("checked") is False)
        return Mention(*self._range(span), None, score, parts, flags, candidates)

    def _range(self, span: Fields) -> tuple[int, int]:
        start, end = (
            self._firsts[turn] + bisect_left(self._tokens[turn], (offset,))
            for turn, offset in self._ends(span)
        )
        return start, end

    def _ends(self, span: Fields) -> tuple[Position, Position]:
        turn, start = self._position(span, "start")
        _, end = self._position(span, "end")
        found, claimed = self._texts[turn][start:end], span.get("text", str)
        if not found.strip():
            raise InputError(f"{span.path} covers no text")
        if claimed is not None and claimed != found:
            raise InputError(
                f"{span.path} has the text {quote(claimed)}, but its offsets give {quote(found)}"
            )
        if span.data.get("continues_to") is None:
            return (turn, start), (turn, end)
        last = self._position(span.child("continues_to"), "end")
        if last[0] <= turn:
            raise InputError(f"{span.path}.continues_to must be in a later turn")
        return (turn, start), last

    def _position(self, span: Fields, key: str) -> Position:
        turn, offset = span.require("turn", int), span.require(key, int)
        if not 0 <= turn < len(self._texts):
            raise InputError(f"{span.path}: there is no turn {turn} (the first is 0)")
        if not 0 <= offset <= len(self._texts[turn]):
            raise InputError(f"{span.path}.{key} is outside the text of turn {turn}")
        return turn, offset
