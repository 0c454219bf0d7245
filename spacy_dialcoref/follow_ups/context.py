"""The conversation as it stood at one turn, with what the head's features look up in it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from ..dialogue import Bridge, Mention
from ..english import lexicon
from ..english.words import DEMONSTRATIVES, FEMININE, MASCULINE, NEUTER, THIRD_PLAIN, THIRD_PLURAL
from . import morphology
from .talk import Talk, per_talk
from .topics import has_pronoun, remembered_turns

# What a feature computes: always as many numbers, each from 0 to 1.
Values = Sequence[float]

PRO_FORMS = THIRD_PLAIN | DEMONSTRATIVES | {"one", "ones", "there"}
KINDS = (NEUTER, THIRD_PLURAL, MASCULINE | FEMININE, DEMONSTRATIVES, {"one", "ones"}, {"there"})
COMPARING = frozenset(
    "compare compared different differ difference similar related same better relationship".split()
)
_ASKING = frozenset(
    "tell describe explain know learn want like interested curious give talk hear ok okay mean "
    "interesting thank wow oh".split()
)
_COPULAS = {"is", "are", "was", "were", "'s"}
_GROUPS = (
    {""},
    {"?", ".", "!", ","},
    {"of"},
    {"about"},
    lexicon.PREPOSITIONS,
    {"the"},
    {"a", "an"},
    _COPULAS,
    lexicon.AUXILIARIES,
    {"what", "which"},
    {"and", "or"},
    {"some", "any", "other", "many", "most"},
    {"'s", "'"},
    lexicon.POSSESSIVE_DETERMINERS,
)


class Context:
    """Training reads whole conversations, so nothing here looks beyond the turn.

    own: the earlier turns of its speaker. asked: its stems, less the words of asking.
    """

    def __init__(self, talk: Talk, turn: int) -> None:
        self.talk, self.turn, self.span = talk, turn, talk.span(turn)
        self.words = talk.words[self.span.start : self.span.stop]
        self.mentions: list[Mention] = talk.mentions[turn]
        self.asked: frozenset[str] = subject(talk, turn)
        turns, earlier = talk.dialogue.turns, remembered_turns(talk, turn)
        self.own: list[int] = [t for t in earlier if turns[t].speaker == turns[turn].speaker]
        self.said: frozenset[str] = frozenset().union(*(talk.keys[t] for t in earlier))
        self.phrases: list[Mention] = [m for m in self.mentions if talk.key_of(m)]
        bridges = talk.dialogue.bridges
        self.bridges: list[Bridge] = [b for b in bridges if b.anaphor.start < self.span.stop]

    @cached_property
    def counts(self) -> Counter[str]:
        """In how many of the speaker's earlier turns each stem is."""
        return Counter(stem for t in self.own for stem in self.talk.keys[t])

    def own_after(self, turn: int) -> list[int]:
        return [t for t in self.own if t > turn]

    def antecedents(self, mention: Mention) -> list[Mention]:
        entity = self.talk.entities.get(mention)
        return [m for m in entity.mentions if m.end <= mention.start] if entity else []

    def reaches_back(self, bridge: Bridge) -> bool:
        return bridge.anaphor.start in self.span and bridge.anchor.start < self.span.start


@per_talk
def subject(talk: Talk, turn: int) -> frozenset[str]:
    return talk.keys[turn] - _ASKING


@per_talk
def has_name(talk: Talk, turn: int) -> bool:
    return any(map(talk.is_name, talk.span(turn)))


@per_talk
def is_defining(talk: Talk, turn: int) -> bool:
    """ "What is X?" and "Tell me about X.", with which a new subject usually begins."""
    content = [at for at in talk.span(turn) if talk.stems[at] in subject(talk, turn)]
    if not content or has_pronoun(talk, turn):
        return False
    before = talk.words[talk.span(turn).start : content[0]]
    between = range(content[0], content[-1])
    is_one_run = all(talk.stems[at] or talk.words[at] == "-" for at in between)
    is_aspect = before[-1:] == ("the",) and not any(map(talk.is_name, content))
    return is_one_run and not is_aspect and not (_COPULAS | {"about"}).isdisjoint(before)


@lru_cache(maxsize=20_000)
def groups(word: str) -> Values:
    """Which kinds of function word it is. The first is "", for a sentence's edge."""
    return tuple(word in group for group in _GROUPS)


def classes(word: str) -> Values:
    known = morphology.lemmas(word)
    return "NOUN" in known, "VERB" in known, "ADJ" in known


@lru_cache(maxsize=2_000)
def bucket(value: float, *limits: int) -> Values:
    """Which of the limits the value is within, so that neighbouring values share features."""
    return tuple(value <= limit for limit in limits)
