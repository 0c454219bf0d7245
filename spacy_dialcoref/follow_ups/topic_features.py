"""Features of a candidate topic, and of its fit to a slot. A config picks them by name."""

from collections.abc import Callable

from ..dialogue import Mention
from ..english import lexicon
from ..english.words import NEUTER, THIRD_PLAIN, THIRD_PLURAL
from . import morphology
from .context import (
    COMPARING,
    KINDS,
    Context,
    Values,
    bucket,
    classes,
    groups,
    has_name,
    is_defining,
    subject,
)
from .talk import Talk
from .topics import Topic, has_pronoun, overlap, runs


class Candidate:
    """A topic as one turn sees it.

    openers: the first words of its earlier mentions, such as "it".
    used: the last turn to say it or refer to it. later: the asker's turns since then.
    """

    def __init__(self, c: Context, topic: Topic) -> None:
        talk, self.topic, self.key, self.turns = c.talk, topic, topic.key, topic.turns
        self.source = topic.source(talk)
        self.head = talk.stems[self.source.end - 1]
        entities = filter(None, map(talk.entities.get, () if topic.parts else topic.said))
        unique = {entity.id: entity for entity in entities}.values()
        chain = [m.start for entity in unique for m in entity.mentions if m.start < c.span.start]
        self.openers = {talk.words[at] for at in chain}
        self.used = max(self.turns[-1], talk.dialogue.turn_of(max(chain, default=0)))
        self.later = c.own_after(self.used)
        self.is_plural = bool(topic.parts) or any(talk.is_plural(span) for span in topic.said)


class Gap:
    """A slot, with the (score, stems) of what the pipeline's links say that it means."""

    def __init__(self, c: Context, at: int | None) -> None:
        talk, self.word = c.talk, "" if at is None else c.talk.words[at]
        self.kind = next((kind for kind in KINDS if self.word in kind), ())
        anaphors = c.phrases if at is None else [m for m in c.mentions if m.end == at + 1]
        self.linked = [
            (m.score or 1.0, talk.key_of(earlier)) for m in anaphors for earlier in c.antecedents(m)
        ]
        self.bridged = [
            (b.score or 1.0, talk.key_of(earlier))
            for b in c.bridges
            if b.anaphor in anaphors
            for earlier in [b.anchor, *c.antecedents(b.anchor)]
        ]


def _content(talk: Talk, span: Mention) -> list[int]:
    return [at for at in range(span.start, span.end) if talk.stems[at]]


def _edge_classes(talk: Talk, span: Mention) -> Values:
    first, last = talk.words[_content(talk, span)[0]], talk.words[span.end - 1]
    return *classes(first), *classes(last), not morphology.lemmas(last)


def _wording(talk: Talk, span: Mention) -> Values:
    words = talk.words[span.start : span.end]
    return (
        *(words[0] in group for group in ({"the"}, {"a", "an"}, lexicon.POSSESSIVE_DETERMINERS)),
        words[0].endswith("ing"),
        "of" in words,
        "and" in words,
        any(word in lexicon.PREPOSITIONS and word != "of" for word in words),
    )


def _wholeness(talk: Talk, span: Mention) -> Values:
    """Whether it is a name, and whether it cuts into a compound or a name."""
    content, found = _content(talk, span), runs(talk, talk.dialogue.turn_of(span.start))
    first, last = (
        next((run for run in found if run.start <= at < run.end), span)
        for at in (content[0], span.end - 1)
    )
    return (
        any(map(talk.is_name, content)),
        all(map(talk.is_name, content)),
        first.start == content[0],
        last.end == span.end,
        first.start < content[0] and talk.is_name(content[0] - 1),
        last.end > span.end and talk.is_name(span.end),
    )


def _nesting(talk: Talk, span: Mention) -> Values:
    mentions = talk.mentions[talk.dialogue.turn_of(span.start)]
    around = [m for m in mentions if m.start <= span.start and span.end <= m.end and m != span]
    return (
        bool(around),
        any(m.end > span.end for m in around),
        any(m.start == span.start for m in mentions),
        any(m.end == span.end for m in mentions),
    )


# Of the words that a topic would be copied from, so the same for every turn.
PHRASE_FEATURES: dict[str, Callable[[Talk, Mention], Values]] = {
    "word_before": lambda talk, span: groups(talk.beside(span.start, -1)),
    "word_after": lambda talk, span: groups(talk.beside(span.end - 1, 1)),
    "edge_classes": _edge_classes,
    "wording": _wording,
    "plural": lambda talk, span: [talk.is_plural(span)],
    "wholeness": _wholeness,
    "nesting": _nesting,
}


def _thread(c: Context, t: Candidate) -> Values:
    """Whether the earlier follow-ups were about this topic, or it only came up in one."""
    filled = c.talk.filled
    shares = {turn: overlap(t.key, filled[turn]) for turn in c.own if filled.get(turn)}
    used = max([t.turns[-1], *(turn for turn, share in shares.items() if share > 0.5)])
    complete, later = [turn for turn in c.own if turn not in shares], c.own_after(used)
    before, last = (shares.get(turn, 0.0) for turn in [-1, -1, *c.own][-2:])
    follow_ups = sum(turn in shares for turn in later)
    return (
        *(last, last == 1, before),
        max(shares.values(), default=0.0),
        min(sum(shares.values()), 3) / 3,
        all(map(filled.get, t.turns)),
        bool(complete) and complete[-1] in t.turns,
        *bucket(len(later) - follow_ups, 0, 1, 2),
        *bucket(follow_ups, 0, 1),
        *bucket(len(later), 0, 1, 2),
    )


def _new_subjects(c: Context, t: Candidate) -> Values:
    """The speaker's questions since then that seem to be about something else."""
    talk = c.talk
    fresh = [at for at in t.later if not (has_pronoun(talk, at) or t.key <= talk.keys[at])]
    return (
        *bucket(len(fresh), 0, 1, 2),
        *bucket(sum(is_defining(talk, turn) for turn in fresh), 0, 1),
        *bucket(sum(has_name(talk, turn) for turn in fresh), 0, 1),
    )


def _where_said(c: Context, t: Candidate) -> Values:
    own = [turn in c.own for turn in t.turns]
    return t.turns[0] == 0, t.turns[-1] == c.turn - 1, any(own), not all(own)


def _prominence(c: Context, t: Candidate) -> Values:
    """How much of their subject it was in the turns that said it."""
    talk, subjects = c.talk, {turn: subject(c.talk, turn) for turn in t.turns}
    return (
        any(span in talk.entities for span in t.topic.said),
        all(has_pronoun(talk, turn) for turn in subjects),
        any(t.key == stems and is_defining(talk, turn) for turn, stems in subjects.items()),
        max(len(t.key & stems) / max(len(stems), 1) for stems in subjects.values()),
    )


def _taken_up(c: Context, t: Candidate) -> Values:
    """Whether later turns referred to it."""
    following, said = c.own_after(t.turns[-1]), t.topic.said
    return (
        bool(following) and has_pronoun(c.talk, following[0]),
        not THIRD_PLAIN.isdisjoint(t.openers),
        any(t.head in c.talk.keys[turn] for turn in t.later),
        any(b.anchor in said and b.anaphor.start < c.span.start for b in c.bridges),
        any(b.anaphor in said for b in c.bridges),
    )


def _pair(c: Context, t: Candidate) -> Values:
    if not t.topic.parts:
        return [False] * 4
    turns = t.topic.parts[0].turns
    return True, len(c.own_after(turns[-1])) <= 2, turns[0] == 0, not COMPARING.isdisjoint(c.words)


# Distances are in the asker's turns: an answer is as near as the question that it answers.
TOPIC_FEATURES: dict[str, Callable[[Context, Candidate], Values]] = {
    "thread": _thread,
    "first_said": lambda c, t: bucket(len(c.own_after(t.turns[0])), 0, 1, 2, 4),
    "last_said": lambda c, t: bucket(len(c.own_after(t.turns[-1])), 0, 1, 2, 3, 5),
    "last_used": lambda c, t: bucket(len(t.later), 0, 1, 2, 4),
    "times_said": lambda c, t: bucket(len(set(t.turns)), 1, 2),
    "new_subjects": _new_subjects,
    "times_asked": lambda c, t: bucket(sum(c.counts[s] for s in t.key) / len(t.key), 0, 1, 2),
    "length": lambda c, t: bucket(len(t.key), 1, 2, 3, 4),
    "where_said": _where_said,
    "prominence": _prominence,
    "taken_up": _taken_up,
    "in_question": lambda c, t: (len(t.key & c.asked) / len(t.key), t.head in c.asked),
    "pair": _pair,
}


def _linked(links: list[tuple[float, frozenset[str]]], key: frozenset[str]) -> Values:
    """The best link to the same words, to more than them, and to a part of them."""
    same = more = part = 0.0
    for score, stems in links:
        same = max(same, score * (stems == key))
        more, part = max(more, score * (stems > key)), max(part, score * (stems < key))
    return same, more, part


def _number(gap: Gap, t: Candidate) -> Values:
    is_they = gap.word in THIRD_PLURAL
    return is_they and t.is_plural, is_they and not t.is_plural, gap.word in NEUTER and t.is_plural


FIT_FEATURES: dict[str, Callable[[Gap, Candidate], Values]] = {
    "identity_link": lambda gap, t: _linked(gap.linked, t.key),
    "bridging_link": lambda gap, t: _linked(gap.bridged, t.key),
    "same_entity": lambda gap, t: [any(stems == t.key for _, stems in gap.linked)],
    "number": _number,
    "same_pronoun": lambda gap, t: [not t.openers.isdisjoint(gap.kind)],
    "unsaid": lambda gap, t: [not gap.word],
}
