"""Writing a pronoun sheet. docs/sheets.md describes it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_lowercase

from ...dialogue import Location
from ..controls import escape_controls
from .answers import UNKNOWN, Answer, Labelled

VERSION = 1
TITLE = "# dialcoref sheet"
_LIKE_A_MARK = re.compile(r"\\|\[(?=[a-z]+\])")


def write_sheet(conversations: Iterable[Labelled]) -> Iterator[str]:
    """Lines are numbered through the whole sheet, so that every pronoun's id is its own."""
    yield f"{TITLE} {VERSION}\n"
    first = 1
    for labelled in conversations:
        yield f"\n## {_on_one_line(labelled.dialogue.id)}\n"
        yield from (f"{line}\n" for line in _Page(labelled, first).lines())
        first += len(labelled.sentences)


class _Page:
    def __init__(self, labelled: Labelled, first: int) -> None:
        self.turns, self.sentences, self.first = labelled.dialogue.turns, labelled.sentences, first
        self.asked: dict[int, list[tuple[str, Answer]]] = {}
        self.ids: dict[Location, str] = {}
        letters: dict[int, Iterator[str]] = {}
        for answer in labelled.answers:
            line = self.line_of(answer.pronoun)
            letter = next(letters.setdefault(line, _letters()))
            self.asked.setdefault(line, []).append((letter, answer))
            self.ids[answer.pronoun] = f"{line}{letter}"

    def line_of(self, place: Location) -> int:
        return self.first + bisect_right(self.sentences, place[:2], key=lambda own: own[:2]) - 1

    def text_of(self, place: Location) -> str:
        return self.turns[place.turn].text[place.start : place.end]

    def lines(self) -> Iterator[str]:
        previous = None
        for line, (turn, start, end) in enumerate(self.sentences, self.first):
            text, asked, parts = self.turns[turn].text, self.asked.get(line, []), []
            for letter, answer in asked:
                parts += [_escaped(text[start : answer.pronoun.end]), f"[{letter}]"]
                start = answer.pronoun.end
            label = "|" if turn == previous else _label(self.turns[turn].speaker)
            yield _on_one_line(f"{line} {label} {''.join(parts)}{_escaped(text[start:end])}")
            previous = turn
            for letter, answer in asked:
                if said := self.said(answer):
                    yield "    " + _on_one_line(
                        f"{line}{letter} {self.text_of(answer.pronoun)}: {said}"
                    )

    def said(self, answer: Answer) -> str:
        parts = [
            " + ".join(f"{self.line_of(one)} {self.text_of(one)}" for one in answer.phrases),
            ",".join(f"^{self.line_of(one)}" for one in answer.sentences),
            "" if answer.speaker is None else f"@{answer.speaker}",
            answer.verdict,
        ]
        same = self.ids.get(answer.same) if answer.same else None
        return " = ".join(filter(None, [*parts, same])) or (UNKNOWN if answer.same else "")


def _label(speaker: str | None) -> str:
    return re.sub(r"[\\:|]", r"\\\g<0>", speaker or "") + ":"


def _escaped(text: str) -> str:
    return _LIKE_A_MARK.sub(r"\\\g<0>", text)


def _on_one_line(text: str) -> str:
    return escape_controls(" ".join(text.split()))


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))
