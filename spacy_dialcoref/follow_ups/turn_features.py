"""Features of a turn, of its slots and of its words. A config picks them by name."""

from collections.abc import Callable

from ..dialogue import Mention
from ..english import lexicon
from ..english.words import DEMONSTRATIVES
from . import morphology
from .context import (
    COMPARING,
    KINDS,
    PRO_FORMS,
    Context,
    Values,
    bucket,
    classes,
    groups,
    has_name,
    is_defining,
    subject,
)
from .topics import has_pronoun

_MARKERS = ("?", "of", "the", "i", "about", "there", "which", "other")


def _names(c: Context) -> Values:
    talk = c.talk
    return (
        has_name(talk, c.turn),
        any(talk.is_name(at) and talk.stems[at] not in c.said for at in c.span),
        any(talk.stems[at] and not morphology.lemmas(talk.words[at]) for at in c.span),
    )


def _shared_subject(c: Context) -> Values:
    """With the first turn, and with the speaker's last."""
    first, last = subject(c.talk, 0), subject(c.talk, c.own[-1]) if c.own else frozenset()
    return bool(c.asked & first), len(c.asked & first) / max(len(first), 1), bool(c.asked & last)


def _turn_links(c: Context) -> Values:
    return (
        any(map(c.antecedents, c.phrases)),
        any(c.talk.words[m.start] != "the" for m in c.phrases),
        max((b.score or 1.0 for b in c.bridges if c.reaches_back(b)), default=0.0),
    )


TURN_FEATURES: dict[str, Callable[[Context], Values]] = {
    "content_words": lambda c: bucket(len(c.asked), 0, 1, 2, 3, 4, 6),
    "earlier_questions": lambda c: bucket(len(c.own), 1, 2, 4),
    "noun_phrases": lambda c: bucket(len(c.phrases), 0, 1, 2),
    "repeated_words": lambda c: bucket(len(c.asked & c.said), 0, 1),
    "has_pronoun": lambda c: [has_pronoun(c.talk, c.turn)],
    "after_follow_up": lambda c: [bool(c.own and c.talk.filled.get(c.own[-1]))],
    "asks_definition": lambda c: [is_defining(c.talk, c.turn)],
    "names": _names,
    "shared_subject": _shared_subject,
    "turn_links": _turn_links,
    "compares": lambda c: [not COMPARING.isdisjoint(c.words)],
    "function_words": lambda c: [word in c.words for word in _MARKERS],
    "first_word": lambda c: [c.words[0] == w for w in ("what", "how", "why", "who", "tell")],
}


def _slot_kind(c: Context, at: int | None) -> Values:
    word = "" if at is None else c.talk.words[at]
    return [at is None, *(word in kind for kind in (*KINDS, lexicon.POSSESSIVE_DETERMINERS))]


def _slot_links(c: Context, at: int | None) -> Values:
    if at is None:
        return [0.0] * 6
    talk, mention = c.talk, Mention(at, at + 1)
    earlier, deixis = c.antecedents(mention), {d.anaphor.start: d for d in talk.dialogue.deixis}
    return (
        mention in talk.entities,
        talk.non_referring.get(mention, 0.0),
        at in deixis and (deixis[at].score or 1.0),
        bool(earlier),
        any(m.start in c.span and talk.key_of(m) for m in earlier),
        any(m.end <= at for m in c.mentions),
    )


SLOT_FEATURES: dict[str, Callable[[Context, int | None], Values]] = {
    "slot_kind": _slot_kind,
    "slot_links": _slot_links,
}


def _content(c: Context, at: int) -> Values:
    """Whether it is a content word, an unknown one, before another, and a name."""
    talk, is_content = c.talk, bool(c.talk.stems[at])
    is_before = bool(talk.beside(at, 1) and talk.stems[at + 1])
    is_unknown = is_content and not morphology.lemmas(talk.words[at])
    return is_content, is_unknown, is_before, talk.is_name(at)


def _word_form(c: Context, at: int) -> Values:
    word = c.talk.words[at]
    is_superlative = word.endswith("est") and "ADJ" in morphology.lemmas(word)
    return morphology.is_plural(word), is_superlative, word in PRO_FORMS, word in COMPARING


def _word_mentions(c: Context, at: int) -> Values:
    ending = [m for m in c.mentions if m.end == at + 1]
    openers = {c.talk.words[m.start] for m in ending}
    return (
        bool(ending),
        any(m.start <= at < m.end - 1 for m in c.mentions),
        "the" in openers,
        not DEMONSTRATIVES.isdisjoint(openers),
        any(map(c.antecedents, ending)),
        max((b.score or 1.0 for b in c.bridges if b.anaphor.end == at + 1), default=0.0),
    )


WORD_FEATURES: dict[str, Callable[[Context, int], Values]] = {
    "word_group": lambda c, at: groups(c.talk.words[at])[1:],
    "previous_word": lambda c, at: groups(c.talk.beside(at, -1)),
    "next_word": lambda c, at: groups(c.talk.beside(at, 1)),
    "word_class": lambda c, at: classes(c.talk.words[at]),
    "content": _content,
    "word_form": _word_form,
    "word_repeated": lambda c, at: [c.talk.stems[at] in c.said],
    "word_mentions": _word_mentions,
}
