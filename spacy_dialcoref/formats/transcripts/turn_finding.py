"""Finding the turns in a text. `read()` and `nlp(text)` both go by this."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from ...english.labels import FIELDS, NAME, is_role, likeness
from ...english.words import PERSONAL_PRONOUNS
from ..documents import BULLET, EMPHASIS, HEADING
from .messages import prompts_among
from .notices import blank, without_notices
from .openings import Label, read_opening, with_hours
from .pattern import BLANK, Found, Page, is_chat, learn, usual_spellings
from .times import DATE, STAMP

# Offsets must not move, so one character takes the place of each.
_PLAIN = dict.fromkeys(b"\r\x85", "\n") | dict.fromkeys(map(ord, "\u2028\u2029"), "\n")
_PLAIN |= dict.fromkeys(map(ord, "\0\x11\xa0\u202f\ufeff"), " ")
_SPEECH = re.compile(r"[^\0\s](?:[^\0]*[^\0\s])?")
_INLINE = re.compile(r"(?<=[.?!…]) (?=([A-Z]\w*(?: [A-Z\d]\w*)?): )")
_INLINE_TIME = re.compile(r"\[(?:\d\d?:)?\d\d:\d\d(?:\.\d+)?\]")
_FIRST_TIME = re.compile(
    r"(?m)^.{0,80}?(?<![\w:.])(?=[\dO .]{1,5}[:;])([\dO]\d?O?(?:(?: ?[:;] ?|\.?)[\dO]{2}){1,2})\b"
)
_is_clock = re.compile(r"\d\d?(?::\d\d)+").fullmatch
_FIELD = re.compile(rf"(?ix)\W*(?:(?:{FIELDS})\W*?(?::|$)|\w[\w\ ]{{0,30}}:\W+http\S+$)")
_APPENDIX = re.compile(
    rf"(?ix)\W*(?:{FIELDS}|action\ items|conclusions?|consensus|resolutions?|summary)\W*"
)
_EMPHASISED = re.compile(f"{EMPHASIS}+[^{EMPHASIS}]{{1,80}}{EMPHASIS}+")
_LIST = "-*" + BULLET
_HEADER_LINE = re.compile(rf"(?:#+ |{HEADING}).*|[-=_*]{{3,}}|{DATE}|{STAMP}")
_RULE = re.compile(r"(?>(?:[-=_*] ?){3,})")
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
    text, vendors = without_notices(_with_times_mended(text))
    lines = text.split("\n")
    page, (labels, doubts, _) = learn(lines, speakers)
    notes = _end_of_notes(page, labels)
    form = {*range(notes), *(() if speakers else _form(page, labels))}
    labels = {at: label for at, label in labels.items() if at not in form}
    marks = _time_marks(page, labels)
    header = _header(page, labels, form, marks)
    unspoken = {*header, *_sections(page, labels, header)}
    if "A screenplay" in vendors:
        unspoken.update(_action(page, labels))
    unspoken -= page.times & marks.keys()
    lines = [blank(line) if at in unspoken else line for at, line in enumerate(lines)]
    text, passages = "\n".join(lines), []
    spellings = usual_spellings(label.name for label in labels.values() if not label.is_timed)
    starts = {at: mark for at, mark in marks.items() if at not in unspoken} | labels
    for speaker, start, end, time, until in _stretches(text, starts):
        speaker, said = spellings.get(speaker or "", speaker), text[start:end]
        time = with_hours(time) if "IRC" in vendors else time
        said = _INLINE_TIME.sub(lambda match: blank(match[0]), said) if "[" in said else said
        spans = [(start + match.start(), start + match.end()) for match in _SPEECH.finditer(said)]
        # A label with nothing after it is an empty turn.
        is_empty = not spans and speaker is not None and "\0" not in said
        passages += [Passage(speaker, *s, time, until) for s in spans or [(start,) * 2] * is_empty]
    prompts = set() if speakers else prompts_among([passage.speaker for passage in passages])
    passages = [passage for passage in passages if passage.speaker not in prompts]
    doubts = {at: label for at, label in doubts.items() if not labels or at not in unspoken}
    return Findings(passages, page, labels, doubts, sorted(unspoken), spellings)


def _one_turn_a_line(text: str) -> str:
    """Data sets and pasted text may have a whole conversation on one line, or on a few."""
    names = _INLINE.findall(text)
    if len(names) <= text.strip().count("\n") * 2:
        return text
    names = [*(label.name for label in read_opening(text[:200], ":") if label.name), *names]
    order = [name for name, _ in groupby(name for name in names if likeness(name) >= NAME)]
    if len(order) == len(cast := set(order)) and not (order[1:] and all(map(is_role, order))):
        return text
    return _INLINE.sub(lambda match: "\n" if match[1] in cast else " ", text)


def _with_times_mended(text: str) -> str:
    """A mistyped time, like "00: 21:06", has the digits of the good times above and below it."""
    times, pieces, done = list(_FIRST_TIME.finditer(text)), list[str](), 0
    for at, time in enumerate(times if len(times) > 2 else ()):
        if _is_clock(time[1]):
            continue
        mended = re.sub(r"\B(?=(?:\d\d)+$)", ":", re.sub(r"\D", "", time[1].replace("O", "0")))
        near = [mended if other is time else other[1] for other in times[max(at - 1, 0) : at + 2]]
        are_alike = all(_is_clock(one) and len(one) == len(mended) for one in near)
        # Fewer digits may be anything, as in "Speaker 1: 20 of them", unless they are in order.
        if are_alike and (len(mended) == 8 or near == sorted(near)):
            mended = mended.removeprefix("0" * (len(mended) > len(time[1]))).ljust(len(time[1]))
            pieces += text[done : time.start(1)], mended if len(mended) == len(time[1]) else time[1]
            done = time.end()
    return "".join(pieces) + text[done:]


def _end_of_notes(page: Page, labels: Found) -> int:
    """The line after a title like "Transcript", above which no one speaks twice; or else 0."""
    counts = Counter(label.key for label in labels.values())
    limit = next((at for at, x in labels.items() if counts[x.key] > 1), len(page.lines))
    titles = [at for at in page.below if at < limit and _TRANSCRIPT.fullmatch(page.text(at))]
    first = min(labels or page.clocks, default=0)
    ends = [at + 1 for at in titles if at < first or _is_heading(page, at)]
    return max(ends if labels else ends[:1], default=0)


def _form(page: Page, labels: Found) -> set[int]:
    """Fields in a paragraph above the conversation, where "Interviewer: Mara Lee" is no turn."""
    counts, fields = Counter(label.key for label in labels.values()), list[int]()
    # The conversation below them may have times and no names.
    are_values = not any(x.is_timed or page.said(at, x)[-1:] in ".?!" for at, x in labels.items())
    if are_values and len(labels) > 1 and len(page.clocks) > 1 and min(page.clocks) > max(labels):
        return set(labels)
    for at, label in labels.items():
        value = page.said(at, label)
        is_name = " " in value and likeness(value) >= NAME
        if label.is_timed or _is_spoken(value) or not (is_name or counts[label.key] == 1):
            gap = max((n for n in range(at) if not page.text(n)), default=0)
            fields = [field for field in fields if field < gap]
            is_form = len(fields) > 1 or any(_FIELD.match(page.text(n)) for n in range(gap))
            return set(fields if is_form or len(labels) > len(counts) + 2 else ())
        fields.append(at)
    return set()


def _header(page: Page, labels: Found, form: set[int], marks: Found) -> list[int]:
    """The lines above the first speaker are speech, unless they have the form of a header."""
    first = min(labels or page.clocks.keys() - form, default=len(page.lines))
    stamps = page.times & marks.keys()
    above = {at: page.text(at) for at in page.written if at < first and at not in stamps}
    if first == len(page.lines):
        return sorted(above.keys() & form)
    formal = form | {at for at, x in above.items() if _FIELD.match(x) or _HEADER_LINE.fullmatch(x)}
    unspoken = [at for at in above if at in formal or not _is_speech(page, at)]
    label = labels.get(first, Label("", 0))
    # In a timed layout, what was said has a time.
    if label.is_timed and sum(" " in above[at] for at in unspoken) > 1:
        return list(above)
    is_apart = not page.text(first - 1) or not page.text(first, label.end)
    is_title = label.is_timed or any(re.search(r"\d|\s[A-Z]", above[at]) for at in unspoken)
    return unspoken if formal or (is_apart and is_title) else []


def _sections(page: Page, labels: Found, header: list[int]) -> Iterator[int]:
    """A document's headings, and what is listed under them. In a chat they are the assistant's."""
    is_listed = is_appendix = False
    # A table of contents shows which plain lines are headings.
    contents = {page.text(at, page.clocks[at].end) for at in header if at in page.clocks}
    if not any(label.is_timed for label in labels.values()):
        titles = (at for at, c in page.clocks.items() if likeness(page.text(at, c.end)) > NAME)
        contents |= {page.text(at) for at in titles if page.below.get(at) in labels}
    last, has_sections = max(labels, default=len(page.lines)), not is_chat(labels)
    for at in page.written:
        line, above, below = page.text(at), page.above.get(at), page.below.get(at)
        is_answer = above in labels and not page.text(above, labels[above].end)
        if at in labels:
            is_listed = is_appendix = False
        elif _RULE.fullmatch(line):
            is_between = below is None or below in labels or _is_heading(page, below)
            if is_appendix or is_listed or (labels and is_between):
                yield at
        elif has_sections and not is_answer and (_is_heading(page, at) or line in contents):
            is_listed = bool(labels)
            is_appendix = bool(_APPENDIX.fullmatch(line)) or (is_appendix and at > last)
            # With no names, an interviewer's questions may be the headings.
            if labels or not _is_spoken(line):
                yield at
        else:
            is_listed = is_listed and (line[0] in _LIST or not _is_speech(page, at))
            yield from [at] * (is_appendix or is_listed)


def _is_heading(page: Page, at: int) -> bool:
    line = page.lines[at].strip()
    if line[:1] == HEADING or page.text(at - 1):
        return line[:1] == HEADING
    below = page.text(at + 1) if at + 1 < len(page.lines) else ""
    is_set_off = _RULE.fullmatch(below) or (not below and _EMPHASISED.fullmatch(line))
    return bool(not below and re.match("#+ ", line)) or bool(is_set_off and not _is_spoken(line))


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


def _is_speech(page: Page, at: int) -> bool:
    """A long line may start a sentence that is wrapped."""
    wraps = takewhile(lambda n: n + 1 in page.above and len(page.text(n)) > 55, range(at, at + 4))
    return _is_spoken(page.text(at)) or any(_is_spoken(page.text(n + 1)) for n in wraps)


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


def _stretches(text: str, starts: Found) -> Iterator[Passage]:
    """The text from each label or time to the next."""
    offsets = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    current, is_label = Passage(None, 0, 0), False
    for at, label in sorted(starts.items()):
        has_words = _SPEECH.search(text, current.start, offsets[at])
        if has_words or (is_label and label.name):
            yield current._replace(end=offsets[at])
        # A time on a line of its own belongs to the label beside it.
        time = label.time or (None if has_words or is_label else current.time)
        # In a dated log, an entry with no name is nobody's.
        is_nobodys = has_words and re.match(DATE, label.time or "")
        speaker = label.name or (None if is_nobodys else current.speaker)
        current = Passage(speaker, offsets[at] + label.end, 0, time, label.until)
        is_label = bool(label.name)
    if is_label or _SPEECH.search(text, current.start):
        yield current._replace(end=len(text))
