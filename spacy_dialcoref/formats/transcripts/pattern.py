"""Learning a text's own pattern of labels: the shape that recurs, with names that take turns."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...english.labels import (
    CLAUSE,
    NAME,
    NO_NAME,
    PHRASE,
    WORD,
    is_role,
    likeness,
    name_key,
    without_aside,
)
from ..documents import EMPHASIS
from .messages import ASSISTANT_ROLES, USER_ROLES
from .openings import SHAPES, Label, read_opening

SENTENCE_ENDS = tuple('.?!…"”)]。？！')
BLANK = f" \t\0{EMPHASIS}"
Found = dict[int, Label]

_ENOUGH = 2
# Whatever stands in these shapes is a name, however little it looks like one.
_NICKNAMES = ("<", "field")
_SAMPLE = 1000
_ASSISTANTS = ASSISTANT_ROLES - {"bot"} | {"chatgpt", "claude", "copilot", "gemini"}
_VALUE = re.compile(r"(?:[\d$£€]|http).{0,200}(?<![.?!])$")
_OPENS_LOW = re.compile(r"[a-z\d]").match
_TITLED = re.compile(r"(?:Mr|Mrs|Ms|Dr|Chair\w*|Senator|Secretary|The)\b")
_DIGITS = re.compile(r"\d+(?:[:;.,'] ?\d+)+")
_FENCE = re.compile(r"(?:^|\s)(```+|~~~+)[\w+#-]*\s*$")


class Habit(NamedTuple):
    """A trait of a labelled line, and the points for it where most of a file's labels agree."""

    has: Callable[["Page", int, Label], object]
    kept: int = 0
    lacking: int = 0
    extra: int = 0


# fmt: off
_HABITS = {
    "time": Habit(lambda page, at, label: label.is_timed, kept=3, lacking=-3),
    "time first": Habit(lambda page, at, label: at in page.clocks or not label.is_timed, 0, -3),
    "emphasis": Habit(lambda page, at, label: label.is_emphasised, kept=2, lacking=-3, extra=-2),
    "bullet": Habit(lambda page, at, label: label.lead, lacking=-2, extra=-6),
    "indent": Habit(lambda page, at, label: page.lines[at].startswith(("  ", "\t")), 0, -3, -6),
    "new paragraph": Habit(lambda page, at, label: not page.text(at - 1), lacking=-3),
    "own line": Habit(lambda page, at, label: not page.text(at, label.end), lacking=-1, extra=-1),
    "capitals": Habit(lambda page, at, label: without_aside(label.name)[1:].isupper(), 1, -2),
    "sentence start": Habit(lambda page, at, label: not _OPENS_LOW(page.said(at, label)), 0, -1),
    "sentence end": Habit(
        lambda page, at, label: page.said(at, label).endswith(SENTENCE_ENDS), lacking=-1),
}
# fmt: on


class Pattern(NamedTuple):
    """labels: by line. doubts: lines of the same shape that were nearly taken as labels."""

    labels: Found
    doubts: Found
    strength: float = 0


class Page:
    """A text's lines, and each way in which they could open."""

    def __init__(
        self, lines: Sequence[str], speakers: Collection[str] | None, shapes: Collection[str]
    ) -> None:
        self.lines: Sequence[str] = lines
        self.speakers = speakers
        self.written = [at for at, line in enumerate(lines) if line.strip(BLANK)]
        self.above = {at: above for above, at in pairwise(self.written)}
        self.below = dict(pairwise(self.written))
        self.openings = {at: read_opening(lines[at], shapes, speakers) for at in self.written}
        self.clocks: Found = {n: x.pop(0) for n, x in self.openings.items() if x and not x[0].name}
        # In a log, a fence may be opened by one person and closed by another.
        unlabelled = set(_in_code(lines)) - self.clocks.keys()
        # A line that is both set in and quoted is inside a message, unless every line is.
        quoted = {at for at in self.written if lines[at].startswith("  > ")}
        for at in unlabelled | (quoted if len(quoted) < len(self.written) else set()):
            self.openings.pop(at, None)
        self.times = {at for at, clock in self.clocks.items() if not self.text(at, clock.end)}
        self.directions = {at for at in self.written if self.text(at)[-1] in ")]"} - self.times

    def text(self, at: int | None, start: int = 0) -> str:
        return "" if at is None or at < 0 else self.lines[at][start:].strip(BLANK)

    def said(self, at: int, label: Label) -> str:
        """The first line of what follows a label."""
        below = self.below.get(at)
        below = self.below.get(below) if below in self.times else below
        return self.text(at, label.end) or self.text(below)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", " ".join(self.lines)))

    @cached_property
    def by_shape(self) -> dict[str, Found]:
        found: dict[str, Found] = defaultdict(dict)
        for at, opening in self.openings.items():
            for label in opening:
                found[label.shape].setdefault(at, label)
        for labels in found.values():
            later = {at: label.later for at, label in labels.items() if label.later}
            for at, (time, end) in later.items() if len(later) > max(len(labels) / 2, 1) else ():
                labels[at] = labels[at]._replace(end=end, time=time, is_timed=True)
        # The time of a name that stands alone may be on the line below it, or the line above.
        for labels in found.values() if self.times else ():
            alone = {at for at, label in labels.items() if not self.text(at, label.end)}
            sides = (alone & set(map(side.get, self.times)) for side in (self.above, self.below))
            for at in max(sides, key=lambda side: sum(likeness(labels[n].name) for n in side)):
                labels[at] = labels[at]._replace(is_timed=True)
        # Among labels with colons, hearings have "Q." and "A.", and minutes have IRC's "<nick>".
        for shape, names in (("stop", {"Q", "A"}), ("gap", {"Q", "A"}), ("<", None)):
            other = {at: one for at, one in found[shape].items() if not names or one.name in names}
            is_examined = names and any(label.name == "Q" for label in other.values())
            if len(other) > 1 and (is_examined or (not names and len(other) < len(found[":"]))):
                found[":"] = dict(sorted((found[":"] | other).items()))
        return {shape: found[shape] for shape in sorted(found, key=":".__ne__) if found[shape]}


def learn(
    lines: Sequence[str], speakers: Collection[str] | None = None, shapes: Collection[str] = SHAPES
) -> tuple[Page, Pattern]:
    """speakers: the only names that count. shapes: the only kinds of separator."""
    if len(lines) > _SAMPLE and len(shapes) > 1:
        found = learn(lines[:_SAMPLE], speakers, shapes)[1].labels
        used = {":", *(label.shape.split()[0] for label in found.values())}
        used |= set() if found and "field" not in used else {"time", "["}
        shapes = [s for s in shapes if s in used or (s == "bracket" and used & set("[<({【"))]
    page = Page(lines, speakers, shapes)
    patterns = [_pattern(page, shape, found) for shape, found in page.by_shape.items()]
    return page, max(patterns, key=lambda pattern: pattern.strength, default=Pattern({}, {}))


def find_labels(
    lines: Sequence[str], speakers: Collection[str] | None = None
) -> list[Label | None]:
    """The label on each line that has one, where it can only be `Name:`, as in a cue or a cell."""
    return list(map(learn(lines, speakers, ":")[1].labels.get, range(len(lines))))


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """Where people type the labels, "MARA", "Mara" and "Mara." are one speaker.

    So is "Mara (laughing)". "Mara (Sales)" is another, unless it only introduces the one Mara.
    """
    usual: dict[tuple[str, str], str] = {}
    counts = Counter(names)
    first = {without_aside(name): name for name in reversed(counts)}
    cores, spellings = Counter(map(without_aside, counts)), {}
    for name, _ in counts.most_common():
        core = without_aside(name)
        introduces = counts[name] == 1 and first[core] == name and cores[core] == 2
        is_direction = name[len(core) :].strip("([ ")[:1].islower()
        plain = core if core in counts and (is_direction or introduces) else name
        key = name_key(name), plain[len(core) :].casefold()
        spellings[name] = usual.setdefault(key, plain)
    return {name: plain for name, plain in spellings.items() if plain != name}


def is_chat(labels: Found) -> bool:
    """An assistant's answers are full of headings. A mere bot may hand over to a person."""
    keys = {label.key for label in labels.values()}
    return bool(keys & _ASSISTANTS and keys & {"you", *USER_ROLES})


def _pattern(page: Page, shape: str, found: Found) -> Pattern:
    if given := {name.casefold(): name for name in page.speakers or ()}:
        found = {
            at: label._replace(name=name)
            for at, label in found.items()
            if (name := given.get(label.name.casefold()) or given.get(label.key))
        }
    elif shape not in (":", *_NICKNAMES):
        # A heading has a body, which a row of a timetable or a list of people does not.
        found = {at: label for at, label in found.items() if _has_body(page, at, found)}
    if not found or (page.speakers is not None and not given):
        return Pattern({}, {})
    scores, habits = _scores(page, shape, found)
    cast = {label.key for at, label in found.items() if given or scores[at] >= _ENOUGH}
    labels = {at: label for at, label in found.items() if label.key in cast}
    # Whoever types labels forgets a colon now and then.
    marks = [name for name in ("time", "emphasis", "capitals") if habits.get(name)]
    for at, opening in page.openings.items() if marks else ():
        for label in opening if at not in labels else ():
            is_alike = all(_HABITS[name].has(page, at, label) for name in marks)
            if is_alike and label.key in cast and label.shape != "stop" and page.said(at, label):
                labels.setdefault(at, label)
    # A label that is set in from the others is quoted, or an item of a list.
    plain = [_HABITS[name] for name in ("bullet", "indent") if habits.get(name) is False]
    labels = {
        at: label
        for at, label in sorted(labels.items())
        if not any(habit.has(page, at, label) for habit in plain)
    }
    counts = Counter(label.key for label in labels.values())
    if not labels or not (given or _is_conversation(page, shape, labels, marks)):
        # Names that are set off, but never come again, may as well be headings.
        are_names = len(counts) > 1 and all(likeness(x.name) >= NAME for x in labels.values())
        is_set_off = "emphasis" in marks or all(x.lead == "#" for x in labels.values())
        return Pattern({}, labels, 1e-9) if are_names and is_set_off else Pattern({}, {})
    strength = sum(
        max(scores.get(at, 0), 1) * (1 if counts[label.key] > 1 else 0.3)
        for at, label in labels.items()
    )
    # Whatever opens the text has the first claim: the rest may be inside its messages.
    strength *= (1 - min(labels) / len(page.lines)) * (2 if min(labels) == page.written[0] else 1)
    strength *= 1 if shape in (":", *_NICKNAMES) else 0.8 if marks or shape == "[" else 0.3
    near = (at for at in found.keys() - labels.keys() if scores[at] >= _ENOUGH - 2)
    doubts = {at: found[at] for at in sorted(near) if likeness(found[at].name) >= NAME}
    # A speaker beside digits that are no time is a label gone wrong.
    for at in page.openings.keys() - labels.keys() if "time" in marks else ():
        line, count = _DIGITS.subn("0:00", page.lines[at][:80], 1)
        for label in read_opening(line) if count and at not in found else ():
            if label.is_timed and label.shape == shape and label.key in counts:
                doubts[at] = label
    return Pattern(labels, doubts, strength * (10 if is_chat(labels) else 1))


def _has_body(page: Page, at: int, found: Found) -> bool:
    label, below = found[at], page.below.get(at)
    if page.text(at, label.end):
        return True
    if not page.said(at, label).strip(":") or (
        label.time and below in page.clocks and below not in page.times
    ):
        return False
    other = found.get(below or 0)
    return not other or other.is_timed < label.is_timed or likeness(other.name) < NAME or (
        other.is_emphasised < label.is_emphasised or other.name.isupper() < label.name.isupper()
    )  # fmt: skip


def _scores(page: Page, shape: str, found: Found) -> tuple[dict[int, int], dict[str, bool]]:
    """The evidence that each line opens a turn, and the habits of the lines that surely do."""
    counts, chat = Counter(label.key for label in found.values()), is_chat(found)
    likely = {at: label for at, label in found.items() if likeness(label.name) >= PHRASE}
    core = {
        at: label
        for at, label in likely.items()
        if (is_role(label.key) or label.key in _ASSISTANTS if chat else counts[label.key] > 1)
    }
    # A room or a device may have any name, which only its times show to be one.
    core = core or likely or {at: x for at, x in found.items() if x.is_timed and counts[x.key] > 2}
    habits = _habits(page, core)
    order = [label.key for label in core.values()]
    is_duet = len(set(order)) == 2 < len(order) and all(a != b for a, b in pairwise(order))
    covered = sum(1 if page.text(at, label.end) else 2 for at, label in found.items())
    covered += len(page.directions - found.keys())
    is_dense = covered >= 0.9 * (len(page.written) - len(page.times)) > 1
    # Where most times have no name, a time is no sign of one.
    is_stamped = len(page.clocks) - len(page.times) <= 1.25 * len(found)
    is_spaced = sum(label.is_spaced for label in found.values()) >= len(found) / 2
    scores, first, is_timed = {}, page.written[0], habits.get("time", False)
    opener = min(core, default=0)
    settled: dict[str, int] = {}
    for at, label in found.items():
        if score := settled.get(label.key):
            scores[at] = score
            continue
        said, above = page.said(at, label), page.text(page.above.get(at))
        is_once, name, habit_points = counts[label.key] == 1, without_aside(label.name), []
        for trait, usual in habits.items():
            habit = _HABITS[trait]
            points = (habit.lacking, habit.kept) if usual else (0, habit.extra)
            is_void = trait == "time" and not is_stamped
            habit_points.append(0 if is_void else points[bool(habit.has(page, at, label))])
        is_marked = habits.get("emphasis") and label.is_emphasised and shape == ":" and at > opener
        is_odd = is_once and not is_marked and min(habit_points, default=0) < 0
        is_logged = is_timed and is_stamped and label.is_timed and shape in ":<"
        is_bare = shape in ("stop", "alone") and name.istitle()
        is_sentence = is_bare and shape == "stop" and not _TITLED.match(name)
        is_asked = above.endswith("?") and (is_dense or name.istitle())
        least = WORD if is_marked else CLAUSE if is_logged or shape in _NICKNAMES else NO_NAME
        is_initials = habits.get("capitals") and name.isupper() and len(name) < 4
        evidence = {
            "its name": max(likeness(label.name), NAME if is_initials else least),
            "the file's habits": sum(habit_points),
            "a nickname or a log's entry": 3 * (shape in _NICKNAMES) + bool(is_logged),
            "a heading with no time": -3 * (shape != ":" and is_timed > label.is_timed),
            "it recurs": 2 * (not is_once),
            "nearly every line has this shape": 2 * is_dense,
            "no space follows": -5 * (is_spaced and not label.is_spaced),
            "it opens the text": at == first and len(counts) > 1,
            "it asks, or answers": is_asked or (is_dense and said.endswith("?")),
            "it is spoken of": 2 * (is_odd and name.istitle() and page.words[name] > 1),
            "it disturbs two speakers' turns": -3 * (is_odd and is_duet),
            "it is in an assistant's answer": -5 * (chat and at not in core),
            "a colon announces it": -3 * (is_odd and above.endswith(":") and at - 1 in page.below),
            "a setting's name": -2 * (is_odd and name.islower()),
            "a value follows": -4 * (is_odd and bool(_VALUE.match(said)) and above[-1:] != "?"),
            "it is a common word": -3 * (is_bare and page.words[name.lower()] > 0),
            "it may be a sentence": -5 * (is_once and is_sentence),
        }
        scores[at] = sum(evidence.values())
        if scores[at] >= _ENOUGH:
            settled[label.key] = scores[at]
    return scores, habits


def _habits(page: Page, core: Found) -> dict[str, bool]:
    """Whether the labels have each trait, where nearly all agree."""
    habits, sample = {}, list(core.items())[:: len(core) // 500 + 1]
    for name, habit in _HABITS.items() if sample else ():
        share = sum(bool(habit.has(page, *each)) for each in sample) / len(sample)
        if share >= 0.8 and (len(sample) > 1 or name == "time"):
            habits[name] = True
        elif share <= (0.49 if name in ("bullet", "indent") else 0.2):
            habits[name] = False
    # Some logs line their colons up.
    if len({label.end for label in core.values()}) == 1 and not habits.get("time"):
        habits.pop("indent", None)
    return habits


def _is_conversation(page: Page, shape: str, labels: Found, marks: list[str]) -> bool:
    """Prose has colons too, and any short line has the shape of a name."""
    counts, first = Counter(label.key for label in labels.values()), min(labels)
    recurring = sum(count for count in counts.values() if count > 1)
    before = sum(at < first for at in page.written if at not in page.times)
    if not any(label.is_spaced for label in labels.values()) and len(counts) < 2:
        return False
    if shape == ":":
        is_known = recurring or any(map(is_role, counts)) or "time" in marks
        return bool(is_known) or before <= max(len(labels), len(page.written) / 10)
    if shape in _NICKNAMES or is_chat(labels) or (marks and all(map(is_role, counts))):
        # One byline is an article's.
        return len(labels) > 1 or not (before or shape == "field")
    if not any(likeness(label.name) >= NAME for label in labels.values()):
        return False
    if "time" in marks:
        # Times that are said, unlike those of turns, need not differ; and most times have a name.
        times = {label.time or at for at, label in labels.items()}
        least = 0.75 * len(page.clocks.keys() - page.times) if shape == "gap" else 0
        if len(times) == (shape == "time") or len(labels) <= max(least, len(page.clocks) / 4):
            return False
        # Chapters have times too, but no title twice.
        is_plain = labels[first].lead != "#" and shape != "(" and before < 10
        is_pair = len(labels) + labels[first].is_emphasised > min(before, 1)
        is_clear = shape != "stop" and (len(counts) > 1 or shape not in ("gap", "sign"))
        return is_clear and bool(recurring or (is_plain and is_pair))
    if len(counts) < 2 or (recurring < len(labels) / 3 and (before or shape != "[")):
        return False
    # With nothing to set them off, the names must be many.
    is_marked = marks or shape == "[" or labels[first].lead == "#"
    return recurring + (not before) > len(page.written) / (
        40 if is_marked else 3 if shape == "stop" else 12
    )


def _in_code(lines: Sequence[str]) -> Iterator[int]:
    opened, fence = 0, ""
    for index, line in enumerate(lines):
        if fence and line.lstrip().startswith(fence):
            # A whole transcript may be in a fence, which no message is.
            if index - opened < 0.8 * len(lines):
                yield from range(opened + (not lines[opened].lstrip().startswith(fence)), index + 1)
            fence = ""
        elif not fence and ("```" in line or "~~~" in line) and (match := _FENCE.search(line)):
            opened, fence = index, match[1]
