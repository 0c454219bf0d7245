"""Reading a pronoun sheet. Answers may stand anywhere in it, and the last one for an id counts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...dialogue import Dialogue, Location, Turn
from ...errors import InputError
from ..controls import unescape_controls
from .answers import UNKNOWN, VERDICTS, Answer, Labelled
from .writer import TITLE, VERSION

_ID = r"\d+[a-z]+"
_TEXT = re.compile(r"(\d+) (?:\||((?:\\.|[^\\:])*):) ?(.*)")
_MARK = re.compile(r"\\(.)|\[([a-z]+)\]")
_ANSWER = re.compile(rf"({_ID})\s+(?:[^\s\d@^]+:\s*)?(.*?)(?:\s*=\s*({_ID}))?")
_PHRASE = re.compile(r"(\d+)\s+(.+)")
_SENTENCES = re.compile(r"\^\d+(?:\s*,\s*\^?\d+)*")
_EXPECTED = f"a line's number and a phrase, ^line, @speaker, an id, or one of {' '.join(VERDICTS)}"


@dataclass
class _Conversation:
    id: str
    turns: list[Turn] = field(default_factory=list)
    lines: dict[int, Location] = field(default_factory=dict)
    pronouns: dict[str, Location] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)


class _Reading(NamedTuple):
    conversations: list[_Conversation]
    faults: list[InputError]


def read_sheet(lines: Iterable[str], source: str | None = None) -> list[Labelled]:
    """A pronoun with no answer, or with "?", is left out."""
    conversations, faults = _read(lines, source)
    if faults:
        raise faults[0]
    return [
        Labelled(
            Dialogue(one.id, tuple(one.turns)),
            tuple(one.lines.values()),
            tuple(
                one.answers[id_]
                for id_ in one.pronouns
                if id_ in one.answers and one.answers[id_].verdict != UNKNOWN
            ),
        )
        for one in conversations
    ]


def sheet_faults(lines: Iterable[str], source: str | None = None) -> Iterator[InputError]:
    """Every bad line, and then every pronoun that has no answer."""
    conversations, faults = _read(lines, source)
    yield from faults
    faulty = {fault.cause.partition(":")[0] for fault in faults}
    for one in conversations:
        for id_ in one.pronouns:
            if id_ not in one.answers and id_ not in faulty:
                yield InputError(f"{id_}: no answer", source)


def _read(lines: Iterable[str], source: str | None) -> _Reading:
    conversations: list[_Conversation] = []
    faults, answers = [], {}
    for number, line in enumerate((unescape_controls(line.strip()) for line in lines), 1):
        try:
            if line.startswith(TITLE) and line != f"{TITLE} {VERSION}":
                raise ValueError(f"this release reads sheets of version {VERSION}")
            if line.startswith("## "):
                conversations.append(_Conversation(line[3:]))
            elif answer := _ANSWER.fullmatch(line):
                answers[answer[1]] = number, answer[2], answer[3]
            elif (text := _TEXT.fullmatch(line)) and conversations:
                _add_line(conversations[-1], int(text[1]), text[2], text[3])
            elif line and not line.startswith("#"):
                raise ValueError("expected a numbered line of text, or an id and its answer")
        except ValueError as error:
            faults.append(InputError(str(error), source, number))
    owners = {id_: one for one in conversations for id_ in one.pronouns}
    for id_, (number, said, same) in answers.items():
        try:
            if id_ not in owners:
                raise ValueError("no pronoun has this id")
            owners[id_].answers[id_] = _answer(owners[id_], id_, said, same)
        except ValueError as error:
            faults.append(InputError(f"{id_}: {error}", source, number))
    return _Reading(conversations, sorted(faults, key=lambda fault: fault.line or 0))


def _add_line(conversation: _Conversation, line: int, label: str | None, marked: str) -> None:
    turns = conversation.turns
    if line in conversation.lines:
        raise ValueError(f"two lines have the number {line}")
    if label is not None or not turns:
        turns.append(Turn(re.sub(r"\\(.)", r"\1", label or "") or None, ""))
    text = turns[-1].text and turns[-1].text + " "
    start, done = len(text), 0
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()] + (mark[1] or "")
        done = mark.end()
        if mark[2]:
            if not (word := re.search(r"(?:(?<!\w)['’](?=em$))?[^\W\d_]+$", text[-40:])):
                raise ValueError(f"{mark[0]} follows no word")
            place = Location(len(turns) - 1, len(text) - len(word[0]), len(text))
            conversation.pronouns[f"{line}{mark[2]}"] = place
    text += marked[done:]
    turns[-1] = replace(turns[-1], text=text)
    conversation.lines[line] = Location(len(turns) - 1, start, len(text))


def _answer(conversation: _Conversation, id_: str, said: str, same: str | None) -> Answer:
    pronoun = conversation.pronouns[id_]
    if re.fullmatch(_ID, said):
        said, same = "", said
    if same is not None and not conversation.pronouns.get(same, pronoun) < pronoun:
        raise ValueError(f"{same} is no earlier pronoun of this conversation")
    answer = Answer(pronoun, same=conversation.pronouns[same] if same else None)
    if said.lower() in VERDICTS:
        return replace(answer, verdict=said.lower())
    if said.startswith("@"):
        return replace(answer, speaker=_speaker(conversation, said[1:].strip()))
    if _SENTENCES.fullmatch(said):
        lines = sorted({int(line) for line in re.findall(r"\d+", said)})
        return replace(answer, sentences=tuple(_line(conversation, n, pronoun) for n in lines))
    if _PHRASE.fullmatch(said):
        parts = re.split(r" \+ (?=\d+ )", said)
        return replace(answer, phrases=tuple(_phrase(conversation, p, pronoun) for p in parts))
    if said or same is None:
        raise ValueError(f"expected {_EXPECTED}")
    return answer


def _speaker(conversation: _Conversation, name: str) -> str:
    """By the whole label, or by a word that only one label has."""
    speakers = list(dict.fromkeys(turn.speaker for turn in conversation.turns if turn.speaker))
    found = (
        [who for who in speakers if who == name]
        or [who for who in speakers if who.casefold() == name.casefold()]
        or [who for who in speakers if name.casefold() in who.casefold().split()]
    )
    if len(found) != 1:
        raise ValueError(f"{name!r} is not one of the speakers: {', '.join(found or speakers)}")
    return found[0]


def _line(conversation: _Conversation, line: int, pronoun: Location) -> Location:
    if line not in conversation.lines:
        raise ValueError(f"this conversation has no line {line}")
    if conversation.lines[line][:2] > pronoun[:2]:
        raise ValueError(f"line {line} comes after the pronoun")
    return conversation.lines[line]


def _phrase(conversation: _Conversation, said: str, pronoun: Location) -> Location:
    """The last place in a line that has these words, and starts before the pronoun."""
    number, words = said.split(maxsplit=1)
    turn, start, end = _line(conversation, int(number), pronoun)
    text = conversation.turns[turn].text
    end_of_starts = min(end, pronoun.start) if turn == pronoun.turn else end
    # "the man ... Oslo" leaves out the middle, unless the line itself has those dots.
    for parts in ([words], _MARK.sub(r"\1", words).split(" ... ")):
        body = ".*?".join(r"\s*".join(map(_literal, part.split())) for part in parts)
        pattern = re.compile(rf"(?<![^\W_])(?=({body})(?![^\W_]))", re.IGNORECASE)
        places = [
            m.span(1) for m in pattern.finditer(text, start, end) if m.start() < end_of_starts
        ]
        if places:
            return Location(turn, *places[-1])
    raise ValueError(f"line {number} does not have {words!r} before the pronoun")


def _literal(word: str) -> str:
    return re.sub("['’]", "['’]", re.escape(word))
