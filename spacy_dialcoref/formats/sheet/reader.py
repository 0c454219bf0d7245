"""Reading a pronoun sheet. Answers may stand anywhere in it, and the last one for an id counts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ...dialogue import Dialogue, Location, Turn
from ...errors import InputError
from ..controls import unescape_controls
from ..source import Source, quote
from .answers import NO_PRONOUN, NOTHING, UNKNOWN, VERDICTS, Answer, Labelled
from .conventions import CHECKED, TITLE, VERSION, occurrences, plain, seal
from .entities import labelled_dialogue

_NUMBER = "[0-9]{1,9}"
_ID = rf"{_NUMBER}[a-z]+"
_TEXT = re.compile(rf"({_NUMBER}) (?:\||((?>(?:\\.|[^\\:])*)):) ?(.*)")
_MARK = re.compile(r"\\(.)|\[([a-z]+)\]")
_ESCAPE = re.compile(r"\\(.)")
_WORD = re.compile(r"(?:(?<!\w)['’](?=em$))?[^\W\d_]+$", re.IGNORECASE)
# A language model may give its answers as a list, with its ids in bold or as code.
_ANSWER = re.compile(
    rf"(?:[-*•] )?[*`]*((?i:{_ID}))[*`]*[:.)]?[*`]*(?: (?:[^\s\d@^]+:(?!\S) ?)?(?:-> |→ )?(.*))?"
)
_GUESS = re.compile(r" ?(?<!\\)\(guess\b[^()]*?(?:#(\w+))?\)$")
_SAME = re.compile(rf"(?:^| ?(?<!\\)= ?)({_ID})$")
_PHRASE = re.compile(rf"({_NUMBER}):? (.+?)(?: #([1-9][0-9]{{0,5}}))?")
_SENTENCES = re.compile(rf"\^ ?{_NUMBER}(?: ?, ?\^?{_NUMBER})*")
_EXPECTED = f"a line's number and a phrase, ^line, @speaker, an id, or one of {' '.join(VERDICTS)}"
_MOST_FAULTS = 20


@dataclass
class _Conversation:
    """said: each turn's speaker and sentences."""

    id: str
    said: list[tuple[str | None, list[str]]] = field(default_factory=list)
    lines: dict[int, Location] = field(default_factory=dict)
    pronouns: dict[str, Location] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)

    @cached_property
    def dialogue(self) -> Dialogue:
        return Dialogue(self.id, tuple(Turn(who, " ".join(own)) for who, own in self.said))


class _Written(NamedTuple):
    """is_guess: whether this is still what the model said."""

    line: int
    text: str
    is_guess: bool


class _Sheet:
    def __init__(self, lines: Iterable[str], source: str | None) -> None:
        self.source = source
        self.conversations = [_Conversation(Source(source or "sheet").stem)]
        self.faults: list[InputError] = []
        self.written: dict[str, _Written] = {}
        self.checked_to = self._last = 0
        for number, line in enumerate(lines, 1):
            try:
                self._add(" ".join(line.removeprefix("\ufeff").split()), number)
            except ValueError as error:
                self.faults.append(InputError(str(error), source, number))
        # A damaged line of text would make good answers look bad.
        if not self.faults:
            self._interpret()

    def _add(self, line: str, number: int) -> None:
        if line.startswith(TITLE):
            if not self._last:
                # What a language model says before it hands the sheet back.
                self.faults.clear()
            if line != f"{TITLE} {VERSION}":
                raise ValueError(f"this release reads sheets of version {VERSION}")
        elif line.startswith("## "):
            self.conversations.append(_Conversation(unescape_controls(line[3:])))
        elif line.strip("#*`. ").lower() == CHECKED:
            self.checked_to = number
        elif answer := _ANSWER.fullmatch(line):
            id_, text = answer[1].lower(), unescape_controls(answer[2] or "")
            guess = _GUESS.search(text)
            text = text[: guess.start()] if guess else text
            is_guess = guess is not None and guess[1] in (None, seal(text))
            # A correction may be written above the guess that it replaces.
            if text and not (is_guess and id_ in self.written):
                self.written[id_] = _Written(number, text, is_guess)
        elif said := _TEXT.fullmatch(unescape_controls(line)):
            last, self._last = self._last, int(said[1])
            if last and self._last != last + 1:
                raise ValueError(
                    f"expected the sheet's line {last + 1}, not {self._last}: "
                    "its text must stay whole, and in order"
                )
            _add_line(self.conversations[-1], self._last, said[2], said[3])
        elif line and not line.startswith(("#", "```")):
            raise ValueError("expected a numbered line of text, or an id and its answer")

    def _interpret(self) -> None:
        owners = {id_: one for one in self.conversations for id_ in one.pronouns}
        for id_, (number, text, is_guess) in self.written.items():
            try:
                if id_ not in owners:
                    raise ValueError("no pronoun has this id")
                if not is_guess or number < self.checked_to:
                    owners[id_].answers[id_] = _answer(owners[id_], id_, text)
            except ValueError as error:
                self.faults.append(InputError(f"{id_}: {error}", self.source, number))
        self.faults.sort(key=lambda fault: fault.line or 0)

    def labelled(self) -> Iterator[Labelled]:
        if self.faults:
            first, *rest = self.faults
            shown = [first.cause, *map(str, rest[:_MOST_FAULTS])]
            shown += [f"and {len(rest) - _MOST_FAULTS} more"] * (len(rest) > _MOST_FAULTS)
            raise InputError("\n".join(shown), self.source, first.line)
        for one in (one for one in self.conversations if one.lines):
            answers = (one.answers[id_] for id_ in one.pronouns if id_ in one.answers)
            known = tuple(answer for answer in answers if answer.verdict != UNKNOWN)
            yield Labelled(one.dialogue, tuple(one.lines.values()), known)


def opens_sheet(lines: Sequence[str]) -> bool:
    return any(line.split()[:3] == TITLE.split() for line in lines[:10])


def read_sheet(lines: Iterable[str], source: str | None = None) -> list[Labelled]:
    """A pronoun with no answer, with "?", or with a guess that nobody checked is left out."""
    return list(_Sheet(lines, source).labelled())


def read_checked(lines: Iterable[str], source: Source) -> Iterator[Dialogue]:
    """A sheet as a format: its conversations, annotated with the answers that were checked."""
    sheet = _Sheet(source.whole(lines), source.name)
    changed = max((one.line for one in sheet.written.values() if not one.is_guess), default=0)
    passed = [
        w for w in sheet.written.values() if w.is_guess and sheet.checked_to < w.line < changed
    ]
    if passed and not sheet.faults:
        source.warn(
            f"{len(passed)} unchanged answer(s) above this line do not count. If you checked "
            f"them, write {CHECKED!r} on a line below the last one",
            changed,
        )
    for one in sheet.labelled():
        # The model takes this word for a mention, and must be told that it is none.
        answers = (
            replace(a, verdict=NOTHING) if a.verdict == NO_PRONOUN else a for a in one.answers
        )
        dialogue = labelled_dialogue(one._replace(answers=tuple(answers)), source.tokenise)
        yield source.with_names(dialogue)


def sheet_faults(lines: Iterable[str], source: str | None = None) -> Iterator[InputError]:
    """Every bad line, and then every pronoun that has no answer."""
    sheet = _Sheet(lines, source)
    yield from sheet.faults
    ids = (id_ for one in sheet.conversations for id_ in one.pronouns)
    yield from (InputError(f"{id_}: no answer", source) for id_ in ids if id_ not in sheet.written)


def _add_line(conversation: _Conversation, line: int, label: str | None, marked: str) -> None:
    said = conversation.said
    if label is not None or not said:
        said.append((_ESCAPE.sub(r"\1", label or "").strip() or None, []))
    start = conversation.lines[line - 1].end + 1 if said[-1][1] else 0
    text, done, words = "", 0, []
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()] + (mark[1] or "")
        done = mark.end()
        if mark[2]:
            words.append((f"{line}{mark[2]}", _WORD.search(text[-40:]), start + len(text)))
    said[-1][1].append(text := text + marked[done:])
    conversation.lines[line] = Location(len(said) - 1, start, start + len(text))
    for id_, word, end in words:
        if not word or id_ in conversation.pronouns:
            raise ValueError(f"the mark of {id_} must follow a word, once")
        conversation.pronouns[id_] = Location(len(said) - 1, end - len(word[0]), end)


def _answer(conversation: _Conversation, id_: str, text: str) -> Answer:
    """As it is written, or failing that without the marks that prose puts round it."""
    try:
        return _exact_answer(conversation, id_, text)
    except ValueError as error:
        try:
            return _exact_answer(conversation, id_, _bare(text))
        except ValueError:
            raise error from None


def _bare(text: str) -> str:
    return re.sub(r'["`*]|(?<=[^.])\.$', "", plain(text)).strip()


def _exact_answer(conversation: _Conversation, id_: str, said: str) -> Answer:
    pronoun = conversation.pronouns[id_]
    answer = Answer(pronoun)
    if same := _SAME.search(said):
        if not conversation.pronouns.get(same[1], pronoun) < pronoun:
            raise ValueError(f"{same[1]} is no earlier pronoun of this conversation")
        answer, said = Answer(pronoun, same=conversation.pronouns[same[1]]), said[: same.start()]
    if said.lower() in VERDICTS:
        return replace(answer, verdict=said.lower())
    if said.startswith("@"):
        return replace(answer, speaker=_speaker(conversation, said[1:].strip()))
    if _SENTENCES.fullmatch(said):
        lines = sorted({int(line) for line in re.findall(r"\d+", said)})
        return replace(answer, sentences=tuple(_line(conversation, n, pronoun) for n in lines))
    phrases = [_PHRASE.fullmatch(part) for part in re.split(r" \+ (?=\d+ )", said)]
    if all(phrases):
        return replace(
            answer, phrases=tuple(_phrase(conversation, p, pronoun) for p in phrases if p)
        )
    if said or not same:
        raise ValueError(f"expected {_EXPECTED}")
    return answer


def _speaker(conversation: _Conversation, written: str) -> str:
    """By the whole label, or by a word that only one label has."""
    speakers, name = conversation.dialogue.speakers, _ESCAPE.sub(r"\1", written)
    loose = plain(name).casefold()
    found = (
        [who for who in speakers if who == name]
        or [who for who in speakers if plain(who).casefold() in (loose, written.casefold())]
        or [who for who in speakers if loose in plain(who).casefold().replace(",", " ").split()]
    )
    if len(found) != 1:
        raise ValueError(
            f"{quote(name)} is not one of the speakers: {', '.join(found or speakers)}"
        )
    return found[0]


def _line(conversation: _Conversation, line: int, pronoun: Location) -> Location:
    if line not in conversation.lines:
        raise ValueError(f"this conversation has no line {line}")
    if conversation.lines[line][:2] > pronoun[:2]:
        raise ValueError(f"line {line} comes after the pronoun")
    return conversation.lines[line]


def _phrase(conversation: _Conversation, said: re.Match[str], pronoun: Location) -> Location:
    """The last place in a line that has these words, unless `#2` or the like counts them."""
    number, words, count = said.groups()
    line = _line(conversation, int(number), pronoun)
    text, unmarked = conversation.dialogue.turns[line.turn].text, _MARK.sub(r"\1", words)
    # Words may be copied with their marks. "the man ... Oslo" leaves out the middle.
    readings = [
        ([unmarked], count),
        ([words], count),
        (re.split(r" (?:\.\.\.|…) ", unmarked, maxsplit=2), count),
    ]
    for parts, nth in [([f"{unmarked} #{count}"], None)] * bool(count) + readings:
        places = occurrences(parts, text, line, pronoun)
        if places and int(nth or 0) <= len(places):
            return places[int(nth or 0) - 1]
    raise ValueError(f"line {number} does not have {quote(words)} before the pronoun")
