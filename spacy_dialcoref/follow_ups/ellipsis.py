"""Turns that leave out a whole question: "What about tea?", and "yes" to an offer."""

import re
from collections.abc import Iterator

from ..dialogue import Mention
from ..english import lexicon
from ..rewriting.edits import Edit
from . import morphology
from .context import PRO_FORMS
from .filling import quotation, replacement
from .talk import Talk
from .topics import runs, with_opener

_LEAD_IN = re.compile(r"((ok|okay|so|and|but|oh|,) )*((what|how) about|and) ")
_YES = frozenset("yes yeah yep yup sure ok okay please absolutely definitely certainly".split())
_POLITE = frozenset(", . ! thanks thank you do go ahead on i would".split())
_NOT_IN_PHRASE = lexicon.AUXILIARIES | PRO_FORMS | {"?", ".", ","}
_OFFERING = frozenset("like want know hear tell help go ahead".split())


def is_fragment(talk: Talk, turn: int) -> bool:
    """Whether its form alone shows that a turn needs its history."""
    words = [talk.words[at] for at in talk.span(turn)]
    if not (words and talk.span(turn).start):
        return False
    is_bare = words[-1] == "?" and words[0] in {"why", "when", "where"} and not talk.keys[turn]
    return bool(is_bare or _new_phrase(talk, turn) or _accepted(talk, turn))


def accepted_offer(talk: Talk, turn: int, score: float) -> Edit | None:
    """`yes ("Shall I list the vegan dishes?")`, if that question says what it is about."""
    offer = _accepted(talk, turn)
    if offer is None or len(talk.key_of(offer) - _OFFERING) < 2:
        return None
    if not PRO_FORMS.isdisjoint(talk.words[offer.start : offer.end]):
        return None
    return quotation(talk, talk.span(turn).stop, talk.dialogue.text_of(offer), score)


def repeated_question(talk: Talk, turn: int, earlier: int, score: float) -> Edit | None:
    """The earlier turn with the new phrase in place of its one counterpart."""
    new, span = _new_phrase(talk, turn), talk.span(earlier)
    if new is None or not span or not talk.sentence_starts.isdisjoint(span[1:]):
        return None
    found = list(_counterparts(talk, new, earlier))
    if len(found) != 1 or talk.key_of(new) <= talk.keys[earlier]:
        return None
    if not talk.verbatim.isdisjoint([*talk.span(turn), *range(found[0].start, found[0].end)]):
        return None
    _, start, end = talk.dialogue.locate(found[0])
    old, whole = talk.dialogue.turns[earlier].text, talk.span(turn)
    text = (old[:start] + talk.dialogue.text_of(new) + old[end:]).strip()
    return replacement(talk, Mention(whole.start, whole.stop), text, found[0], score, "bridging")


def _new_phrase(talk: Talk, turn: int) -> Mention | None:
    """The X of a turn that is only "What about X?" or "And X?"."""
    span = talk.span(turn)
    words = talk.words[span.start : span.stop - (talk.words[span[-1]] in {"?", "."})]
    found = _LEAD_IN.match(" ".join(words))
    first = found[0].count(" ") if found else 0
    is_clause = not _NOT_IN_PHRASE.isdisjoint(words[first:])
    return Mention(span.start + first, span.start + len(words)) if first and not is_clause else None


def _counterparts(talk: Talk, new: Mention, earlier: int) -> Iterator[Mention]:
    """Phrases with the same noun as the new one, or names where it is a name."""
    preposition = talk.words[new.start] if talk.words[new.start] in lexicon.PREPOSITIONS else ""
    own = [run for run in runs(talk, talk.dialogue.turn_of(new.start)) if run.end > new.start]
    if len(own) != 1 or own[0].end != new.end:
        return
    ending = {mention.end: mention for mention in talk.mentions[earlier]}  # The shortest of each.
    for old in ending.values():
        if _is_name(talk, own[0]):
            fits = _is_name(talk, old) and talk.key_of(new).isdisjoint(talk.key(range(new.start)))
        else:
            fits = talk.words[old.end - 1] == talk.words[new.end - 1]
        # Not a part of a compound, and not "Canada" of "Canada's".
        is_whole = not talk.beside(old.end - 1, 1) or not _continues(talk, old.end)
        start = with_opener(talk, old.start)
        if fits and is_whole and preposition in ("", talk.beside(start, -1)):
            yield Mention(start - bool(preposition), old.end)


def _continues(talk: Talk, at: int) -> bool:
    is_noun = talk.stems[at] and "VERB" not in morphology.lemmas(talk.words[at])
    return bool(is_noun) or talk.words[at] in {"-", "'s"}


def _is_name(talk: Talk, span: Mention) -> bool:
    content = [at for at in range(span.start, span.end) if talk.stems[at]]
    return bool(content) and all(map(talk.is_name, content))


def _accepted(talk: Talk, turn: int) -> Mention | None:
    """The question that ends the turn before, if this turn only says yes to it."""
    span, turns = talk.span(turn), talk.dialogue.turns
    words = {talk.words[at] for at in span}
    if not (span.start and words & _YES and words <= _YES | _POLITE):
        return None
    start = max(at for at in talk.sentence_starts if at < span.start)
    is_polar = talk.words[start] in lexicon.AUXILIARIES | {"want"}
    is_other = turns[talk.dialogue.turn_of(start)].speaker != turns[turn].speaker
    is_asked = is_polar and is_other and talk.words[span.start - 1] == "?"
    return Mention(start, span.start) if is_asked else None
