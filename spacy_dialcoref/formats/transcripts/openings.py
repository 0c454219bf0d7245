"""Reducing a line's opening to the ways in which it could be a name, a time and a separator."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ...english.labels import name_key
from ..documents import BULLET, EMPHASIS, HEADING, QUOTATION
from .joining import without_marks
from .times import DATE, SPELLED, STAMP

_LONGEST = 200
_DAY = r"(?:Today|Yesterday|[A-Z][a-z]{2,5}day|[A-Z][a-z]{2} [ \d]?\d(?:st|nd|rd|th)?),?(?: at)? "
_POINT = (
    rf"{STAMP}, {DATE}|(?:{_DAY})?{STAMP}|{DATE}(?:,? (?:\w+\.? )?\d\d?[.:h]\d\d(?:\.\d\d)?)?"
    rf"|\d\d\.\d\d\.\d\d|\d\d(?: \d\d){{3}}|(?:\d+h ?)?\d+m ?\d+s|(?:\d+|an?) [a-z]+ ago|{SPELLED}"
)
_TO = r" ?(?:--?>|[-–—→]|to) ?"
_SECONDS = r"\d+(?:\.\d+s?|s)"
_SPAN = rf"(?:{_POINT})(?:{_TO}(?:{_POINT}))?|{_SECONDS}{_TO}{_SECONDS}"
# As diarisation scripts print them. Elsewhere in a line, two numbers are just that.
_SPAN += rf"|(?<![\w,;] )(?:start=)?{_SECONDS},? (?:stop=|end=)?{_SECONDS}(?! [a-z]+[ .,])"
_TIME = re.compile(
    rf"[\[({{<]{{1,2}} ?(?:{_SPAN}|{_SECONDS}) ?[\])}}>]{{1,2}}|(?<![\w:.])@?(?!-)(?:{_SPAN})(?!\w)"
)
_MAY_HAVE_TIME = re.compile(r"\d[:./ -]\d|\d ?[hms]| ago|\d,? (?:19|20)\d\d|\d [A-Z]")
_VALUE = re.compile(rf"(?!-){STAMP}|(?<![\d.]){_SECONDS}(?![\d.])|{SPELLED}(?! ago)")
_OF_DAY = re.compile(rf"{_DAY}|, {DATE}")
_STARRED = re.compile(r"(\*{1,3}|(?<![^\s>\]])_{1,2})(?=[^\s*_])(.{1,120}?)\1(?![^\W_]*_)")

# In the patterns below, a time has become a run of T, and E is where emphasis starts or ends.
_T = "\x11"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!\\)E", EMPHASIS, re.sub(r"(?<!\\)T", _T, pattern)))


_NUMBER = r"\s*\d{1,5}(?:[.)]\s|\s+(?=[\[<E]|[^\W\d]\S*(?: [A-Z\d]\S*){0,3}:\s))"
_LEAD = _compile(rf"(?:{_NUMBER})?(?:[^\w\[<({{【\"“‘'@+]|[+@](?!\w))*")
_AFTER_TIME = _compile(r".*TE*(?::|\s[-–—|](?=\s))?E*")
_WHEN = r"[E\s,|·•–—-]{0,9}(?:at |on )?T++"
_SIGN = r"(?:[-–—>|=~»›;/→]{1,3}(?=E*(?:\s|$))|—)"
_SEPARATORS = {
    ":": rf"(?:{_WHEN}(?: \([^()]*\))?)?[E ]{{0,4}}(?::+(?=[\sET\"“'‘(\[]|$|[^\W\d])|：)",
    "bracket": rf"E*(?:{_WHEN})?E*(?: ?{_SIGN}| ?[:：]+(?=\s|$)|(?=\s|$))",
    "time": rf"{_WHEN}E*(?: ?{_SIGN}|(?=\s|$))",
    "sign": rf"[E ]{{0,4}}{_SIGN}",
    "gap": r"(?:E*(?:\t|  )|E+ )(?=\s*+[^\s:])",
    "stop": r"(?<!\bM[rsx])(?<!\bM[RS])(?<!\bM[Rr][Ss])(?<!\bD[Rr])E*\.(?=E*(?:\s|$))",
    "alone": r"(?<![.?!,…-])E*$",
    # Only for names that the user gives.
    "space": "",
}
_TAILS = {
    shape: _compile(rf"(?:{tail})E*(?P<later>\s*E*T++E*)?") for shape, tail in _SEPARATORS.items()
}
# A line with none of these is not searched for the shape.
_NEEDED = {":": ":：", "bracket": "[<({【", "time": _T, "sign": "-–—>|=~»›;/→"}
_ENCLOSED = re.compile(
    r"\[([^\[\]]+)\]|<[@+%~& ]?([^<>/]+)>|\(((?:[^()]|\([^()]*\))+)\)|\{([^{}]+)\}|【(.+)】"
)
# "#90 Posted by: mara | 9:00", or any other field whose value is a name.
_FIELD = _compile(
    r"(?:\d+\W+)?(?:(?=Post|.*[\d:T])(?P<by>(?:Answer|Comment|Message|Post|Repl)\w* (?:#?\d+ )?by)"
    r"[:E]*|[\w ]+E*:E*)"
    r" +E*(?P<name>[^:|TE]{1,60}?)E*(?:(?<![.?!,])$|(?: \w+ed)?(?: at| on)?[:,|(E -]+T)"
)
_BULLETS = str.maketrans(
    "*•+" + BULLET + HEADING + QUOTATION, "----#>", f" \t\0{EMPHASIS}{_T}:|~\u200e"
)
SHAPES = tuple(_SEPARATORS)[:-1]


class Label(NamedTuple):
    """What introduces a speaker. `end` is where the line's text starts.

    shape: the kind of separator. lead: a bullet, number or other sign before the name.
    later: a time after the separator, and its end, where that time may have been said.
    """

    name: str
    end: int
    time: str | None = None
    until: str | None = None
    shape: str = ":"
    lead: str = ""
    is_timed: bool = False
    is_emphasised: bool = False
    is_spaced: bool = True
    later: tuple[str, int] | None = None

    @property
    def key(self) -> str:
        return name_key(self.name)


def read_opening(
    line: str, shapes: Collection[str] = SHAPES, speakers: Collection[str] | None = None
) -> list[Label]:
    """A time that the line starts with comes first, as a label with no name."""
    indent = len(line) - len(line.lstrip())
    head = line[indent : indent + _LONGEST].replace("\0", " ").rstrip()
    if "*" in head or "_" in head:
        head = _STARRED.sub(lambda m: m[2].join([EMPHASIS * len(m[1])] * 2), head)
    times = list(_TIME.finditer(head)) if _MAY_HAVE_TIME.search(head) else []
    for time in times:
        head = head[: time.start()] + _T * len(time[0]) + head[time.end() :]
    start = len(next(_LEAD.finditer(head))[0])
    prefix, labels = head[:start], []
    if before := _AFTER_TIME.match(prefix):
        written = [time[0] for time in times if time.start() < start]
        labels.append(Label("", indent + before.end(), *_values(written), is_timed=True))
        prefix = prefix[: prefix.index(_T)] + prefix[before.end() :]
    lead = re.sub(r"\d+[.)]?", "1", prefix.translate(_BULLETS))[:1] if prefix else ""
    field = _FIELD.match(head, start) if len(shapes) > 1 and (speakers or " by" in head) else None
    if field and (field["by"] or field["name"] in (speakers or ())):
        when, until = _values([time[0] for time in times])
        labels.append(Label(field["name"], len(line), when, until, "field", lead, bool(times)))
        if field["by"]:
            return labels
    for shape in (*shapes, "space") if speakers and len(shapes) > 1 else shapes:
        if shape in _NEEDED and not any(map(head.__contains__, _NEEDED[shape])):
            continue
        at = _end_of_given(head, start, speakers or ()) if shape == "space" else start + 1
        if shape == "bracket":
            at = enclosed.end() if (enclosed := _ENCLOSED.match(head, start)) else start
        find = _TAILS[shape].match if shape == "bracket" else _TAILS[shape].search
        if not (tail := find(head, at)) or not 0 < tail.start() - start <= 80:
            continue
        name = without_marks(head[start : tail.start()])
        if name.count(" ") > 9:
            continue
        if enclosed := _ENCLOSED.fullmatch(name):
            shape, name = name[0] if shape != ":" else shape, enclosed[enclosed.lastindex or 0]
        if _T in name or ":" in name or shape == "bracket" or not name.strip():
            continue
        end, written = tail.end(), [time[0] for time in times if time.start() < tail.end()]
        # In "Ines: 10:30 suits me", the time is said.
        later = None
        if tail["later"] and written[-1][0].isalnum() and written[-1].count(":") < 2:
            later = written.pop(), indent + end
            end = tail.start("later")
        if shape == "time" and end == len(head):
            shape = "time alone"
        is_spaced = head[end - 1] != ":" or not head[end : end + 1].strip()
        traits = shape, lead, bool(written), EMPHASIS in head[: start + 1], is_spaced, later
        when, until = _values(written)
        labels.append(Label(name.strip(), indent + end, when, until, *traits))
    return labels


def _end_of_given(head: str, start: int, speakers: Collection[str]) -> int:
    rest = head[start:].casefold() + " "
    names = [name for name in speakers if rest.startswith(name.casefold() + " ")]
    return start + max(map(len, names), default=0)


def _values(written: list[str]) -> tuple[str | None, str | None]:
    """The start and the end, in the forms that `times.seconds` reads."""
    found = _VALUE.findall(text := " ".join(written))
    if found and _OF_DAY.search(text):
        found = [with_hours(time) for time in found]
    start, end, *_ = *found, None, None
    return start, end


def with_hours(time: str | None) -> str | None:
    """09:30 as a time of day, and not as minutes and seconds."""
    return time and re.sub(r"^\d\d?:\d\d$", r"\g<0>:00", time)
