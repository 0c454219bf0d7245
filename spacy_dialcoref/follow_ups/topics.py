"""The earlier phrases that a follow-up might be about."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..dialogue import Mention
from ..english import lexicon
from ..english.words import PRONOUNS, THIRD_PLAIN, THIRD_PLURAL
from . import morphology
from .ordinals import list_items, picked_items
from .talk import Talk, per_talk
from .window import FARTHEST_TURN

_LONGEST = 9
_WORDS = 600
_OPENING = 40
_BETWEEN = lexicon.PREPOSITIONS | lexicon.ARTICLES | {"and", "'s", "-", "up", "out", "as", "my"}
_DROPPED = (lexicon.QUANTIFIERS | PRONOUNS | {"some", "another", "other", "many"}) - {"my", "our"}
_DROPPED = (_DROPPED - {"your"}) | {"?", "*", "|", "`", ":"}
_THEY = THIRD_PLURAL & THIRD_PLAIN
OPENERS = lexicon.ARTICLES | {"my", "our", "your"}


@dataclass
class Topic:
    """Every place where the same content words were said.

    key: their stems. said: oldest first. turns: where they were said, or picked from a list.
    parts: for "A and B", the two topics that were said apart.
    """

    key: frozenset[str]
    said: list[Mention] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    parts: tuple["Topic", ...] = ()

    def source(self, talk: Talk) -> Mention:
        """The place to copy it from."""
        return min(self.said, key=lambda span: (span not in talk.entities, span.start))


def remembered_turns(talk: Talk, turn: int) -> list[int]:
    """The recent turns, and the first, which often sets the subject."""
    return [0, *range(max(turn - FARTHEST_TURN, 1), turn)] if turn else []


def find_topics(talk: Talk, turn: int) -> list[Topic]:
    asker, asked = talk.dialogue.turns[turn].speaker, talk.keys[turn]
    topics: dict[frozenset[str], Topic] = {}
    subjects: list[Topic] = []
    for earlier in remembered_turns(talk, turn):
        is_own, last = talk.dialogue.turns[earlier].speaker == asker, None
        for span, key in _phrases(talk, (earlier, is_own)):
            if _is_remembered(talk, span, earlier, turn):
                topic = topics.get(key) or topics.setdefault(key, Topic(key))
                topic.said.append(span)
                topic.turns.append(earlier)
                if span in talk.entities and (last is None or last[0] < span.end):
                    last = span.end, topic
        if is_own and last and not has_pronoun(talk, earlier) and last[1] not in subjects:
            subjects.append(last[1])
    pairs = [
        Topic(first.key | second.key, second.said, second.turns, (first, second))
        for index, second in list(enumerate(subjects))[-2:]
        for first in subjects[max(index - 2, 0) : index]
        if not (first.key <= second.key or second.key <= first.key)
    ]
    is_plural = any(talk.words[at] in _THEY for at in talk.span(turn))
    return [topic for topic in [*topics.values(), *pairs[: 4 * is_plural]] if topic.key - asked]


@per_talk
def _phrases(talk: Talk, which: tuple[int, bool]) -> list[tuple[Mention, frozenset[str]]]:
    """Those of a turn, which is the asker's own or not, with their stems."""
    turn, is_own = which
    spans = {_trim(talk, mention) for mention in talk.mentions[turn]}
    spans |= {*list_items(talk, turn), *(item for _, item in picked_items(talk, turn) if item)}
    # The mention extractor finds neither a compound's parts nor "cycling to work".
    spans |= set(_stretches(talk, turn) if is_own else _names(talk, turn))
    ordered = sorted(spans, key=lambda span: (span.end, -span.start))
    return [(s, key) for s in ordered if (key := talk.key_of(s)) and _is_repeatable(talk, s)]


def _is_remembered(talk: Talk, span: Mention, earlier: int, turn: int) -> bool:
    """Of a turn that is far back, only the opening is."""
    starts = talk.dialogue.turn_starts
    return span.start - starts[earlier] < _OPENING or starts[turn] - span.start < _WORDS


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The F of two sets of stems, of which one at least is not empty."""
    return 2 * len(first & second) / (len(first) + len(second))


@per_talk
def has_pronoun(talk: Talk, turn: int) -> bool:
    return any(talk.words[at] in THIRD_PLAIN and not talk.stems[at] for at in talk.span(turn))


@per_talk
def runs(talk: Talk, turn: int) -> list[Mention]:
    """The unbroken stretches of content words."""
    found: list[Mention] = []
    for at in filter(talk.stems.__getitem__, talk.span(turn)):
        gap = talk.words[found[-1].end : at] if found else None
        joins = gap in {(), ("-",)} and at not in talk.sentence_starts
        found.append(Mention(found.pop().start if joins else at, at + 1))
    return found


def with_opener(talk: Talk, start: int) -> int:
    return start - (talk.beside(start, -1) in OPENERS)


def as_topic(talk: Talk, mention: Mention) -> Mention | None:
    """The part of a mention that can be said again, if it has one."""
    span = _trim(talk, mention)
    return span if span.start < span.end and _is_repeatable(talk, span) else None


def _trim(talk: Talk, mention: Mention) -> Mention:
    start, end = mention.start, mention.end
    while start < end and not talk.stems[start] and talk.words[start] not in OPENERS:
        start += 1
    while start < end and not talk.stems[end - 1]:
        end -= 1
    return Mention(start, end)


def _is_repeatable(talk: Talk, span: Mention) -> bool:
    """Whether it is short, and holds nothing that needs the history or is no part of a phrase."""
    return span.end - span.start <= _LONGEST and not any(
        not talk.stems[at] and talk.words[at] in _DROPPED for at in range(span.start, span.end)
    )


def _stretches(talk: Talk, turn: int) -> Iterator[Mention]:
    """From one content word to another, with nothing between but prepositions and the like."""
    span = talk.span(turn)
    for start in span:
        if not talk.stems[start] or talk.beside(start, -1) == "-":
            continue
        classes = morphology.lemmas(talk.words[start]).keys()
        if classes <= {"VERB", "ADV"} and classes and talk.words[start][-3:] not in {"ing", "ted"}:
            continue
        crossed = False
        is_inside_name = talk.is_name(start) and talk.beside(start, -1) and talk.is_name(start - 1)
        for at in range(start, min(start + _LONGEST, span.stop)):
            following = talk.beside(at, 1)
            if talk.stems[at]:
                ends_run = not following or not talk.stems[at + 1]
                if following != "-" and (ends_run or not crossed) and _may_end(talk, at):
                    yield Mention(with_opener(talk, start), at + 1)
            elif talk.words[at] in _BETWEEN and not is_inside_name:
                crossed |= talk.words[at] != "-"
            else:
                break
            if not following:
                break


def _may_end(talk: Talk, at: int) -> bool:
    classes = morphology.lemmas(talk.words[at])
    return not classes or "NOUN" in classes or talk.is_name(at) or talk.words[at].endswith("ing")


def _names(talk: Talk, turn: int) -> Iterator[Mention]:
    for run in runs(talk, turn):
        if all(talk.written[at][0].isupper() for at in range(run.start, run.end)):
            yield Mention(with_opener(talk, run.start), run.end)
