"""Text files and documents: transcripts, minutes and chat logs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...dialogue import Dialogue, Turn
from ...english.labels import WORD, likeness
from ...english.words import PRONOUNS
from ..documents import EMPHASIS, HEADING
from ..documents.markdown import LOOKS_LIKE_MARKDOWN, markdown_text
from ..source import Source, quote
from .accounting import check_final
from .joining import join_pieces, warn_of_title, without_marks
from .pattern import is_chat
from .times import CLOCK, seconds
from .turn_finding import Findings, find_passages, find_turns

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NUMBERED = re.compile(
    rf"(?im)^[-=#*\[ {HEADING}{EMPHASIS}]*(?:call|chat|conversation|dialog(?:ue)?|interview|session"
    rf"|transcript) #?\d+[-=#*\]: {EMPHASIS}]*$"
)
_RULE = re.compile(r"(?m)^[-=*_]{3,} *$")
_WRITER = re.compile(r"(?i)\W*(?:author|by|from|name|poster|sender|user ?name)\W*:\W*(.{0,40}\w)")
_FIRST_WORDS = re.compile(r"(?:\d+\. )?\W*(\w\S*)(?: \S+){0,2}? (?:[A-Z][a-z]|I\b)")


def read_text(lines: Iterable[str], source: Source) -> Iterator[Dialogue]:
    written = source.whole(lines)
    source.check_pieces(sum(":" in line or line[0] in "<[" for line in written))
    text = _COLOUR.sub("", "".join(written))
    source.check_bytes(text)
    if source.name.lower().endswith((".md", ".markdown")) or LOOKS_LIKE_MARKDOWN.search(text):
        text = markdown_text(text)
    parts, line = _parts(text, source), 1
    for number, part in enumerate(parts, 1):
        yield _read(part, f"{source.stem}-{number}" if parts[1:] else source.stem, line, source)
        line += part.count("\n")


def _parts(text: str, source: Source) -> list[str]:
    """Cut at headings like "Call 2", or at rules that have other speakers on either side."""
    for border in (_NUMBERED, _RULE):
        first, *rest = parts = border.split(text)
        if len(rest) < (2 if border is _NUMBERED else 1):
            continue
        casts = [{t[0] for t in find_turns(part, source.speakers)} - {None} for part in parts]
        if not casts[0]:
            parts, casts = [first + rest[0], *rest[1:]], casts[1:]
        are_apart = all(len(a) > 1 < len(b) and a.isdisjoint(b) for a, b in pairwise(casts))
        if len(parts) > 1 and all(casts) and (are_apart or border is _NUMBERED):
            return parts
    return [text]


def _read(text: str, id: str, line: int, source: Source) -> Dialogue:
    passages, page, _, doubts, unspoken, spellings = found = find_passages(text, source.speakers)
    if source.speakers is None and (at := _left_in_text(found, text)) is not None:
        raise source.error(
            f"lines like {quote(without_marks(page.lines[at]))} seem to start with a speaker or a "
            "time, in no pattern that holds for the file; name the speakers with --speakers",
            line + at,
        )
    warn_of_title({line + at: page.lines[at] for at in unspoken}, source)
    for at, label in doubts.items():
        advice = "if it is a speaker, name them all with --speakers"
        taken = "a title" if at in unspoken else "speech"
        source.warn(f"took {quote(label.name)} for {taken}; {advice}", line + at, once="label")
    for name, usual in spellings.items():
        source.warn(f"took the speaker {quote(name)} for {quote(usual)}", once="spelling")
    if absent := set(source.speakers or ()) - {passage.speaker for passage in passages}:
        source.warn(f"no line starts with the speaker {quote(min(absent))}")
    pieces = [
        Turn(speaker, without_marks(text[start:end]), source.seconds(time), source.seconds(until))
        for speaker, start, end, time, until in passages
    ]
    if all(piece.start is not None for piece in pieces):
        check_final(line, pieces, source)
    return join_pieces(id, pieces, source)


def _left_in_text(found: Findings, text: str) -> int | None:
    """The first line of a pattern that was not learned: names that recur, or times that run on."""
    page, labels, taken = found.page, found.labels, {*found.labels, *found.unspoken}
    if is_chat(labels):
        return None
    # Some blogs sign a comment below it.
    if labels and (last := labels.get(page.written[-1])) and last.shape == "field":
        return min(labels)
    least = max(4, len(labels) / 4, len(page.written) / 20)
    unowned = sum(end - start for speaker, start, end, *_ in found.passages if speaker is None)
    is_unowned = unowned > sum(end - start for _, start, end, *_ in found.passages) / 2
    rest = {
        at: page.text(at, clock.end if (clock := page.clocks.get(at)) else 0)
        for at in page.openings
        if at not in taken and at not in page.times
    }
    groups = [
        {at: label.name for at, label in shaped.items() if at in rest}
        for shape, shaped in page.by_shape.items()
        if is_unowned or shape in (":", "time", "time alone")
        if shape not in ("stop", "alone") or len(shaped) > len(rest) / 3
    ]
    # A name as the value of a field, with the words below it.
    if len({label.key for label in labels.values()}) < 2:
        groups.append({at: m[1] for at in page.below if (m := _WRITER.fullmatch(page.text(at)))})
    # A name with only a space after it: `Mara We left early.`
    words = {at: word[1] for at, line in rest.items() if (word := _FIRST_WORDS.match(line))}
    few = {word for word, count in Counter(words.values()).most_common(8) if count > 1}
    few = {word for word in few if word == word.lower() or not page.words[word.lower()]} - PRONOUNS
    if sum(word in few for word in words.values()) > 0.4 * len(page.written) - len(page.times):
        groups.append({at: word for at, word in words.items() if word in few})
    cast = tuple({label.name for label in labels.values() if label.is_timed})
    run_on = [at for at, line in rest.items() if at in page.clocks and line.startswith(cast)]
    if len(run_on) > max(1, len(labels) / 3):
        return run_on[0]
    for names in groups:
        counts = Counter(name for name in names.values() if likeness(name) >= WORD)
        left = [at for at, name in names.items() if counts[name] > 1]
        if len(left) >= least and len({names[at] for at in left}) > 1:
            return left[0]
    times = {at: time[0] for at, line in rest.items() if (time := re.search(CLOCK, line[:60]))}
    order = [seconds(time) or 0 for time in times.values()]
    runs_on = sum(one < other for one, other in pairwise(order)) >= 0.8 * len(order) - 1
    return min(times) if runs_on and len(times) >= max(least - 1, len(rest) / 4) else None
