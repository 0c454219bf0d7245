"""Cues: WebVTT, SubRip and SubViewer, as meeting tools, recognisers and editors write them.

Teams' times and Zoom's bare `&` are not valid WebVTT, so a strict parser will not do.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise

from ...dialogue import Dialogue, Turn
from ...english.labels import NAME, likeness
from ..source import Source, quote
from .joining import join_pieces, namesakes_apart, warn_of_title, without_marks
from .pattern import SENTENCE_ENDS, learn, usual_spellings
from .times import CLOCK, FRAMES, seconds

TIMING = re.compile(
    rf"({CLOCK})(?:\s{{0,9}}-->\s{{0,9}}|(?<=\.\d\d\d),|(?<={FRAMES}) - )({CLOCK})(?:\s+\w+:\S+)*"
)
_BROKEN_TIMING = re.compile(r"-?\d{1,4}:\S{1,20}\s{0,9}--?>")
_BLOCK = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>|</v>", re.IGNORECASE)
_WEBEX_ID = re.compile(r'\d+ "(.*)"(?: \((\d+)\))?')
# Only the tags that these formats define, so that "a < b and c > d" survives. <rt> is a gloss.
_TAG = re.compile(
    r"<rt>[^<]*|</?(?:[bcisuv]|rt|ruby)(?:\.[^\s<>]*)?>|</?(?:font|lang|span)\b[^<>]*>"
    r"|<[\d:.]{5,}>|\{\\[^{}]*\}|\x1b\[[\d;]*m",
    re.IGNORECASE,
)
_HIGHLIGHT = re.compile(r"<(?:u|b|font [^<>]*)>|$", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_TIMED = "[0:00] "
_UNPADDED = re.compile(r":\d\b")
_padded = partial(re.compile(r"(?<=\.)\d+").sub, lambda fraction: fraction[0].zfill(3))


@dataclass
class _Block:
    start: str
    end: str
    id: str
    line: int
    lines: list[str] = field(default_factory=list)


_Said = Iterator[tuple[_Block, str | None, str]]


def read_subtitles(lines: Iterable[str], source: Source) -> Iterator[Dialogue]:
    written = source.whole(lines)
    source.check_pieces(sum("-->" in line for line in written))
    stripped = [line.replace("\xa0", " ").strip() for line in written]
    is_webvtt = any(line.startswith("WEBVTT") for line in stripped[:10])
    is_unpadded = any(_UNPADDED.search(line) and TIMING.fullmatch(line) for line in stripped)
    if is_unpadded:
        # Microsoft Graph pads no field, not even the milliseconds: 0:0:4.60 is 4.060 seconds.
        stripped = [_padded(line) if TIMING.fullmatch(line) else line for line in stripped]
    cues = _unrolled(_unhighlighted(_cues(stripped, is_webvtt, source)))
    if cues and all(cue.lines[0].startswith("{") for cue in cues) and "spokenText" in str(cues[0]):
        said = _by_metadata(cues, source)
    elif any(_VOICE.search(line) for cue in cues for line in cue.lines):
        said = _by_voice(cues)
    elif any(_WEBEX_ID.fullmatch(cue.id) for cue in cues):
        people = [(m[2], m[1]) if (m := _WEBEX_ID.fullmatch(c.id)) else (None, None) for c in cues]
        names = namesakes_apart(people)
        said = ((cue, name, _plain(*cue.lines)) for cue, name in zip(cues, names, strict=True))
    elif _has_name_lines(cues, is_unpadded or any(re.fullmatch(FRAMES, c.start) for c in cues[:1])):
        said = ((cue, cue.lines[0], _plain(*cue.lines[1:])) for cue in cues)
    else:
        said = _by_label(cues, is_webvtt, source)
    pieces = [
        Turn(name or None, text, source.seconds(cue.start, cue.line), source.seconds(cue.end))
        for cue, name, text in said
    ]
    yield join_pieces(source.stem, pieces, source)


def _cues(lines: list[str], is_webvtt: bool, source: Source) -> list[_Block]:
    cues: list[_Block] = []
    title, id_, in_block, opens_file = {}, "", False, False
    for index, line in enumerate(lines):
        # A cue's first line may be a space, and what follows that is still its text.
        opens_block = (index == 0 or not lines[index - 1]) and (not cues or bool(cues[-1].lines))
        is_before_timing = TIMING.fullmatch("".join(lines[index + 1 : index + 2]))
        is_id = not lines[index - 1] and (_WEBEX_ID.fullmatch(line) or " " not in line)
        opens_aside = is_webvtt and opens_block and bool(_BLOCK.match(line))
        in_block = bool(line) and (in_block or opens_aside)
        opens_file = opens_file or id_ == "1" or line.startswith("WEBVTT")
        if timing := TIMING.fullmatch(line):
            if cues and opens_file and (seconds(timing[1]) or 0) < (seconds(cues[-1].start) or 0):
                raise source.error("a second recording starts here; give each a file", index + 1)
            cues.append(_Block(timing[1], timing[2], id_, index + 1))
            id_, in_block, opens_file = "", False, False
        elif in_block or not line:
            continue
        elif _BROKEN_TIMING.match(line):
            raise source.error(f"cannot read the times in {quote(line)}", index + 1)
        elif is_before_timing and (opens_block or line.isdigit() or is_id):
            id_ = line
        elif not cues:
            title[index + 1] = line
        elif line.isdigit() and opens_block:
            if not TIMING.fullmatch("".join(lines[index + 1 : index + 3])):
                source.warn(f"left out the number of a cue with no times: {quote(line)}", index + 1)
        else:
            cues[-1].lines.append(line)
    if not cues and title:
        raise source.error("found no cue, which starts with a line like 00:01.000 --> 00:04.000")
    warn_of_title({n: line for n, line in title.items() if not line.isdigit()}, source)
    return [cue for cue in cues if cue.lines]


def _unhighlighted(cues: list[_Block]) -> list[_Block]:
    """Whisper and WhisperX can write a sentence once for each word, which is underlined in turn."""
    kept: list[_Block] = []
    reached = -1
    for cue in cues:
        text = " ".join(cue.lines)
        found = _HIGHLIGHT.search(text)
        at = len(_plain(text[: found.start()])) if found and found[0] else -1
        moves_on = at > reached or at < 0 <= reached
        if kept and moves_on and _plain(text) == _plain(*kept[-1].lines):
            kept[-1].end, reached = cue.end, max(at, reached)
        else:
            kept.append(cue)
            reached = at
    return kept


def _unrolled(cues: list[_Block]) -> list[_Block]:
    """Live captions grow, or roll as YouTube's do: a cue starts with the last words shown."""
    whole = [_plain(*cue.lines) for cue in cues]
    grows = [new.startswith(old + " ") for old, new in pairwise([*whole, ""])]
    if sum(grows) >= max(len(cues) / 2, 2):
        cues = [cue for cue, is_partial in zip(cues, grows, strict=True) if not is_partial]
    texts = [[text for line in cue.lines if (text := _plain(line))] for cue in cues]
    shown = [
        next((n for n in range(max(len(new) - 1, 1), 0, -1) if new[:n] == old[-n:]), 0)
        for old, new in pairwise([[], *texts])
    ]
    longer = [bool(n) for n, text in zip(shown[1:], texts[1:], strict=True) if len(text) > 1]
    if sum(longer) <= len(longer) / 2 or sum(map(bool, shown)) < len(cues) / 2:
        return cues
    if all(len(text) > 1 and likeness(text[0]) >= NAME for text in texts):
        return cues
    for cue, count in zip(cues, shown, strict=True):
        cue.lines = [line for line in cue.lines if _plain(line)][count:]
    return [cue for cue in cues if cue.lines]


def _has_name_lines(cues: list[_Block], is_usual: bool) -> bool:
    """Older Teams documents, and video editors, give the speaker a line of their own in a cue."""
    names = Counter(cue.lines[0] for cue in cues)
    is_numbered = all(name.lower().startswith("speaker") for name in names)
    recurs = len(names) < len(cues) > 2
    return (is_usual or is_numbered or recurs) and all(
        len(cue.lines) > 1
        and not re.search(r"[:\[<]|[.,]$|^-", cue.lines[0])
        and (names[cue.lines[0]] > 1 or (likeness(cue.lines[0]) >= NAME and len(cues) > 1))
        for cue in cues
    )


def _by_metadata(cues: list[_Block], source: Source) -> _Said:
    for cue in cues:
        try:
            data = json.loads(" ".join(cue.lines))
            yield cue, without_marks(data["speakerName"] or ""), without_marks(data["spokenText"])
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise source.error("this cue of Teams' metadata is damaged", cue.line) from None


def _by_voice(cues: list[_Block]) -> _Said:
    for cue in cues:
        parts = [None, *_VOICE.split(" ".join(cue.lines))]
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            yield cue, _plain(name or ""), _plain(text or "")


def _by_label(cues: list[_Block], is_webvtt: bool, source: Source) -> _Said:
    texts = [[_plain(line) for line in cue.lines] for cue in cues]
    # The first line of a cue is one with a time, as in a log.
    lines = [(_TIMED if n == 0 else "") + line for text in texts for n, line in enumerate(text)]
    found = learn(lines, source.speakers, (":", "bracket"))[1].labels
    spellings = {} if is_webvtt else usual_spellings(label.name for label in found.values())
    firsts = list(accumulate(map(len, texts), initial=0))[:-1]
    openers = [found[at].name for at in firsts if at in found]
    if len(openers) == 1 and 0 not in found and source.speakers is None:
        found = {}
    known = {*openers, *(source.speakers or ())}
    # Subtitles name a speaker only at a change. Zoom names one in every cue, if it knows who spoke.
    names_every_cue = (is_webvtt and len(openers) >= len(cues) / 2) or (
        sum(name == previous for previous, name in pairwise(openers)) > len(openers) / 10
    )
    speaker, last = None, "."
    for cue, text, first in zip(cues, texts, firsts, strict=True):
        runs_on = text[0][:1].islower() and not last.endswith(SENTENCE_ENDS)
        speaker = None if names_every_cue and not runs_on else speaker
        said: list[str] = []
        for at, line in enumerate(text, first):
            # A wrapped line may start with any word and a colon.
            is_label = at in found and (found[at].name in known or last.endswith(SENTENCE_ENDS))
            label = found[at] if is_label else None
            if label or (speaker and line.startswith((">>", "- "))):
                yield cue, speaker, " ".join(said).strip()
                speaker, said = label and spellings.get(label.name, label.name), []
            said.append(lines[at][label.end :].strip() if label else line)
            last = line
        yield cue, speaker, " ".join(said).strip()


def _plain(*markup: str) -> str:
    # Tags go first, or an escaped "&lt;i&gt;" would be taken for one.
    text = _TAG.sub("", re.sub(r"(?i)<br ?/?>|\[br\]", " ", " ".join(markup)))
    return without_marks(_ENTITY.sub(lambda entity: html.unescape(entity.group()), text))
