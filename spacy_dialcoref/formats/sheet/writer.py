"""Writing a pronoun sheet. docs/adapting.md describes it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_lowercase

from ...dialogue import Location
from ..controls import escape_controls
from .answers import UNKNOWN, Answer, Labelled
from .conventions import CHECKED, TITLE, VERSION, occurrences, seal

HELP = f"""\
# Under each line are the model's guesses for its marked words. Change the wrong ones, and no text.
# Then write the word {CHECKED} on a line of its own, below the last guess that you looked at.
# Below that line, only the answers that you changed count. An answer is one of these:
#   7 a new kettle         the nearest earlier noun phrase for the same thing, here in line 7
#   7 Sam + 9 his sister   several phrases, taken together
#   7a                     the same thing as that earlier pronoun
#   ^7                     what line 7 says
#   @Ana                   that speaker
#   group                  a "you" for several of those present
#   new                    something that nothing earlier names
#   -                      nothing ("it rains"), or people in general
#   x                      it is no pronoun here ("that car")
#   ?                      you cannot tell
"""
# What a phrase or a name may hold, that would otherwise be read as part of the answer's grammar.
_LIKE_GRAMMAR = re.compile(r"[=+#]|\((?=guess)")
_LIKE_A_MARK = re.compile(r"\\|\[(?=[a-z]+\])")


def write_sheet(conversations: Iterable[Labelled], preface: str = "") -> Iterator[str]:
    """Lines are numbered through the whole sheet, so that every pronoun's id is its own."""
    yield f"{TITLE} {VERSION}\n{preface}"
    first = 1
    for labelled in conversations:
        yield f"\n## {_on_one_line(labelled.dialogue.id) or 'dialogue'}\n"
        yield from (f"{line}\n" for line in _Page(labelled, first).lines())
        first += len(labelled.sentences)


class _Page:
    def __init__(self, labelled: Labelled, first: int) -> None:
        self.turns, self.sentences, self.first = labelled.dialogue.turns, labelled.sentences, first
        self.speakers = {None, *(self.turns[one.turn].speaker for one in self.sentences)}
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
                if said := " ".join(self.said(answer).split()):
                    if answer.confidence is not None:
                        said += f"  (guess {answer.confidence:.0%} #{seal(said)})"
                    word = self.text_of(answer.pronoun)
                    yield escape_controls(f"    {line}{letter} {word}: {said}")

    def said(self, answer: Answer) -> str:
        phrases = [self.phrase(one, answer.pronoun) for one in answer.phrases]
        is_ahead = any(one[:2] > answer.pronoun[:2] for one in answer.sentences)
        # A speaker who says nothing has no line.
        if is_ahead or not all(phrases) or answer.speaker not in self.speakers:
            return UNKNOWN
        parts = [
            " + ".join(phrases),
            ",".join(f"^{self.line_of(one)}" for one in answer.sentences),
            "" if answer.speaker is None else f"@{_quoted(answer.speaker)}",
            answer.verdict,
        ]
        same = self.ids.get(answer.same) if answer.same else None
        return " = ".join(filter(None, [*parts, same])) or (UNKNOWN if answer.same else "")

    def phrase(self, place: Location, pronoun: Location) -> str:
        """Empty for one that a sheet cannot name, such as half of a word."""
        line, words = self.line_of(place), self.text_of(place)
        text = self.turns[place.turn].text
        places = occurrences([words], text, self.sentences[line - self.first], pronoun)
        if place not in places:
            return ""
        count = "" if place == places[-1] else f" #{places.index(place) + 1}"
        return f"{line} {_quoted(words)}{count}"


def _quoted(words: str) -> str:
    return _LIKE_GRAMMAR.sub(r"\\\g<0>", _escaped(words))


def _label(speaker: str | None) -> str:
    return re.sub(r"[\\:|]", r"\\\g<0>", speaker or "") + ":"


def _escaped(text: str) -> str:
    return _LIKE_A_MARK.sub(r"\\\g<0>", text)


def _on_one_line(text: str) -> str:
    return escape_controls(" ".join(text.split()))


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))
