"""Which mentions are to be spelled out, in either style."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..dialogue import Dialogue, Entity, Mention
from ..english.lexicon import REPLACEABLE
from ..english.spelling import is_mistaken_pronoun, normalise
from ..english.wordforms import is_cut_off, is_joined, is_name_part
from ..english.words import DEMONSTRATIVES, FIRST_PLURAL, FIRST_SINGULAR, SECOND
from ..errors import DialcorefError

PERSONS = {"I": FIRST_SINGULAR, "you": SECOND, "we": FIRST_PLURAL}
# All of "I", "you" and "we", none, or those listed.
Participants = bool | str | Iterable[str]


class Target(NamedTuple):
    mention: Mention
    entity: Entity
    is_pronoun: bool


@dataclass(frozen=True)
class Scope:
    """left: the pronouns that the user keeps. verbatim: the tokens that never change."""

    left: frozenset[str]
    descriptions: bool
    verbatim: frozenset[int]

    def wants(self, word: str) -> bool:
        return word in REPLACEABLE and word not in self.left


def pronouns_left(participants: Participants) -> frozenset[str]:
    if isinstance(participants, str):
        participants = participants.replace(",", " ").split()
    elif not isinstance(participants, Iterable):
        participants = PERSONS if participants else ()
    chosen = {str(person).lower() for person in participants}
    if unknown := chosen - {person.lower() for person in PERSONS}:
        raise DialcorefError(f"participants are 'I', 'you' and 'we', not {min(unknown)!r}")
    return frozenset().union(*(own for key, own in PERSONS.items() if key.lower() not in chosen))


def find_targets(dialogue: Dialogue, scope: Scope) -> Iterator[Target]:
    deictic = {link.anaphor for link in dialogue.deixis}
    turn_starts = set(dialogue.turn_starts)
    for entity in dialogue.entities:
        reach = 0
        for mention in entity.mentions if entity.referring else ():
            # "The man who lost his hat" would be named by itself.
            inside_own_entity = mention.end <= reach
            adjoins_own_entity = mention.start == reach > 0
            reach = max(reach, mention.end)
            if inside_own_entity or mention in deictic or mention.earlier_parts:
                continue
            if mention.start in scope.verbatim or _is_part_of_more(dialogue, mention):
                continue
            word = normalise(dialogue.words[mention.start])
            if mention.end - mention.start > 1:
                definite = word == "the" or word in DEMONSTRATIVES
                if scope.descriptions and definite and mention != entity.mentions[0]:
                    yield Target(mention, entity, False)
            elif scope.wants(word) and not (word in FIRST_PLURAL and entity.participant):
                relative = word == "that" and adjoins_own_entity
                if not relative or mention.start in turn_starts:
                    yield Target(mention, entity, True)


def _is_part_of_more(dialogue: Dialogue, mention: Mention) -> bool:
    """As in "know-it-all", "IT support", "order id" or "he- hello"."""
    return (
        is_joined(dialogue, mention.start)
        or is_joined(dialogue, mention.end + 1)
        or is_cut_off(dialogue, mention.end - 1)
        or is_name_part(dialogue, mention.start)
        or is_mistaken_pronoun(dialogue, mention)
    )
