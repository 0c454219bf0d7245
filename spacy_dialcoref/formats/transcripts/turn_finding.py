"""Finding the turns in a text. `read()` and `nlp(text)` both go by this."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from ...english.words import PERSONAL_PRONOUNS
from ..documents import HEADING
from .messages import prompts_among
from .names import FIELDS, NAME, is_role, likeness
from .notices import blank, without_notices
from .openings import Label, read_opening, with_hours
from .pattern import BLANK, Found, Page, is_chat, learn, usual_spellings
from .times import DATE, STAMP

# Offsets must not move, so one character takes the place of each.
_PLAIN = dict.fromkeys(b"\r\x85", "\n") | dict.fromkeys(map(ord, "\u2028\u2029"), "\n")
_PLAIN |= dict.fromkeys(map(ord, "\0\x11\xa0\u202f\ufeff"), " ")
_SPEECH = re.compile(r"[^\0\s](?:[^\0]*[^\0\s])?")
_INLINE = re.compile(r"(?<=[.?!…]) (?=([A-Z]\w*(?: [A-Z\d]\w*)?): )")
_INLINE_TIME = re.compile(r"\[\d\d?:\d\d:\d\d(?:\.\d+)?\]")
_FIELD = re.compile(rf"\W*(?:{FIELDS})\W*?(?::|$)", re.VERBOSE | re.IGNORECASE)
_HEADER_LINE = re.compile(rf"(?:#+ |{HEADING}).*|[-=_*]{{3,}}|{DATE}|{STAMP}")
_RULE = re.compile(r"(?:[-=_*] ?){3,}+")
_TRANSCRIPT = re.compile(r"(?i)\W*(?:\w+ ){0,2}transcript(?:ion)?\W*")
_GREETING = re.compile(r"(?i)(?:hello|hey|hi|good \w+|ok|okay|so|thanks?|welcome|yes|no)\b")


class Passage(NamedTuple):
    """Words with nothing but speech between them, by their offsets in the text."""

    speaker: str | None
    start: int
    end: int
    time: str | None = None
    until: str | None = None


class Findings(NamedTuple):
    """unspoken: the indices of the lines of titles and headings, if they are no vendor's own."""

    passages: list[Passage]
    page: Page
    labels: Found
    doubts: Found
    unspoken: list[int]
    spellings: dict[str, str]


def find_turns(
    text: str, speakers: Collection[str] | None = None
) -> list[tuple[str | None, int, int]]:
    """Find each turn's speaker, and the offsets of what was said, without label or outer space.

    A line with no label continues the turn before it. Text before the first label has no speaker.
    speakers: the only names that count as labels. By default they are told from the text.
    """
    return [passage[:3] for passage in find_passages(text, speakers).passages]


def find_passages(text: str, speakers: Collection[str] | None = None) -> Findings:
    text = _one_turn_a_line(text.replace("\r\n", " \n").translate(_PLAIN))
    text, vendors = without_notices(text)
    lines = text.split("\n")
    page, (labels, doubts, _) = learn(lines, speakers)
    form = set() if speakers else _form(page, labels)
    labels = {at: label for at, label in labels.items() if at not in form}
    marks = _time_marks(page, labels)
    unspoken = {*_header(page, labels, form), *_sections(page, labels)}
    if "A screenplay" in vendors:
        unspoken.update(_action(page, labels))
    unspoken -= page.times & marks.keys()
    lines = [blank(line) if at in unspoken else line for at, line in enumerate(lines)]
    text, passages = "\n".join(lines), []
    spellings = usual_spellings(labels.values())
    starts = {at: mark for at, mark in marks.items() if at not in unspoken} | labels
    for speaker, start, end, time, until in _stretches(lines, starts):
        speaker, said = spellings.get(speaker or "", speaker), text[start:end]
        time = with_hours(time) if "IRC" in vendors else time
        said = _INLINE_TIME.sub(lambda match: blank(match[0]), said) if "[" in said else said
        spans = [(start + match.start(), start + match.end()) for match in _SPEECH.finditer(said)]
        # A label with nothing after it is an empty turn.
        is_empty = not spans and speaker is not None and "\0" not in said
        passages += [Passage(speaker, *s, time, until) for s in spans or [(start,) * 2] * is_empty]
    prompts = set() if speakers else prompts_among([passage.speaker for passage in passages])
    passages = [passage for passage in passages if passage.speaker not in prompts]
    doubts = {at: label for at, label in doubts.items() if at not in unspoken}
    return Findings(passages, page, labels, doubts, sorted(unspoken), spellings)


def _one_turn_a_line(text: str) -> str:
    """Data sets and pasted text may have a whole conversation on one line, or on a few."""
    names = _INLINE.findall(text)
    if len(names) <= text.strip().count("\n") * 2:
        return text
    names = [*(label.name for label in read_opening(text[:200], ":").labels), *names]
    order = [name for name, _ in groupby(name for name in names if likeness(name) >= NAME)]
    if len(order) == len(cast := set(order)) and not (order[1:] and all(map(is_role, order))):
        return text
    return _INLINE.sub(lambda match: "\n" if match[1] in cast else " ", text)


def _form(page: Page, labels: Found) -> set[int]:
    """Fields above the conversation, where "Interviewer: Mara Lee" is no turn."""
    fields, keys = set[int](), [label.key for label in labels.values()]
    for at, label in labels.items():
        value = page.text(at, label.end)
        words = [word for word in value.split() if word not in ("and", "of", "&")]
        is_value = words and not any(word.islower() and word.isalpha() for word in words)
        if label.is_timed or not is_value or _is_spoken(value.removesuffix(")")):
            # A form is set apart from the turns.
            return fields if not page.text(at - 1) or at - 1 not in fields else set()
        if len(words) < 2 and (len(fields) > 20 or keys.count(label.key) > 1 or not fields):
            if not _FIELD.match(page.text(page.above.get(at))):
                return fields if not page.text(at - 1) else set()
        fields.add(at)
    return set()


def _header(page: Page, labels: Found, form: set[int]) -> list[int]:
    """The lines above the first speaker are speech, unless they have the form of a header."""
    first = min(labels or page.clocks, default=0)
    above = {at: page.text(at) for at in page.written if at < first and at not in page.times}
    end = max((at for at, line in above.items() if _TRANSCRIPT.fullmatch(line)), default=-1)
    formal = {
        at
        for at, line in above.items()
        if at <= end or at in form or _FIELD.match(line) or _HEADER_LINE.fullmatch(line)
    }
    # In a timed layout, what was said has a time.
    label = labels.get(first)
    is_apart = label and (not page.text(first - 1) or not page.text(first, label.end))
    if formal or (label and is_apart and (label.is_timed or label.shape != ":")):
        return [at for at, line in above.items() if at in formal or not _is_spoken(line)]
    return []


def _sections(page: Page, labels: Found) -> Iterator[int]:
    """A document's headings, and what is listed under them. In a chat they are the assistant's."""
    is_listed, is_appendix, last = False, False, max(labels, default=0)
    has_sections = not is_chat(labels)
    for at in page.written:
        line = page.text(at)
        if at in labels:
            is_listed = False
        elif _RULE.fullmatch(line):
            below = page.below.get(at)
            if labels and (below is None or below in labels or page.text(below)[0] == HEADING):
                yield at
        elif line[0] == HEADING and has_sections:
            is_listed = bool(labels)
            is_appendix |= at > last > 0 and bool(_FIELD.match(line))
            yield at
        elif is_appendix or (is_listed := is_listed and (line[0] in "-*" or not _is_spoken(line))):
            yield at


def _action(page: Page, labels: Found) -> Iterator[int]:
    """In a screenplay, a speech is the paragraph under a name, but for its directions."""
    is_speech = False
    for at in page.written if labels else ():
        line, above = page.text(at), page.above.get(at)
        if at in labels:
            if page.text(at, labels[at].end):
                return
            is_speech = True
        else:
            is_speech = is_speech and (above == at - 1 or above in labels)
            if not is_speech or (line[0], line[-1]) == ("(", ")"):
                yield at


def _is_spoken(line: str) -> bool:
    words = re.findall(r"\w+", line := re.sub(r"https?://\S+", "", line).strip(BLANK))
    is_sentence = line[:1].islower() or line.endswith((".", "?", "!", "…", '"', "”"))
    is_personal = _GREETING.match(line) or PERSONAL_PRONOUNS.intersection(map(str.lower, words))
    is_long = sum(map(str.islower, words)) > 12
    return bool(is_sentence or is_personal or is_long or _INLINE_TIME.match(line))


def _time_marks(page: Page, labels: Found) -> dict[int, Label]:
    """The times that open lines. "10:30" may be an answer, but not in a file that is timed so."""
    clocks = {at: clock for at, clock in page.clocks.items() if at not in labels}
    first = min(labels, default=len(page.lines))
    opens = [at for at in page.clocks if at <= first]
    is_habit = len(page.clocks) > 1 or (opens and labels)
    is_inline = is_habit and any(at not in page.times for at in opens)
    is_timed = first in labels and labels[first].is_timed
    is_alone = (is_habit and (opens or is_timed)) or len(page.times) > 2
    return {
        at: clock
        for at, clock in clocks.items()
        for written in [page.lines[at][: clock.end].strip(BLANK)]
        # Nobody answers with a time in brackets, or with one like 00:05:00.
        if (":" in written and (written[0] in "[(" or written.count(":") > 1))
        or (is_alone if at in page.times else is_inline)
        if ":" in written or is_inline or page.above.get(at) in labels
    }


def _stretches(lines: list[str], starts: Found) -> Iterator[Passage]:
    """The text from each label or time to the next."""
    offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))
    current, last, is_label = Passage(None, 0, 0), 0, False
    for at in sorted(starts):
        label, offset = starts[at], offsets[at]
        rest = lines[last][current.start - offsets[last] :], *lines[last + 1 : at]
        has_words = at > last and any(map(_SPEECH.search, rest))
        if has_words or (is_label and label.name):
            yield current._replace(end=offset)
        # A time on a line of its own belongs to the label beside it.
        time = label.time or (None if has_words or is_label else current.time)
        # In a dated log, an entry with no name is nobody's.
        speaker = label.name or (None if has_words and _is_dated(label) else current.speaker)
        current = Passage(speaker, offset + label.end, 0, time, label.until)
        last, is_label = at, bool(label.name)
    if is_label or any(
        map(_SPEECH.search, [lines[last][current.start - offsets[last] :], *lines[last + 1 :]])
    ):
        yield current._replace(end=offsets[-1] - 1)


def _is_dated(label: Label) -> bool:
    return bool(label.time and re.match(DATE, label.time))
