"""How sure it is that a mention means what another one names.

A pronoun's score is its chance of meaning the candidate that it was given. Any other score covers
one link, so those on the way back to a name are multiplied.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from math import exp, log

from ..dialogue import Entity, Mention
from ..english import Speakers
from ..english.words import FIRST_PLURAL, THIRD
from .edits import confidence

MOST_MEMBERS = 4
# Members have no scores. Those that the text does not list together are right half the time.
_GUESSED_MEMBERS = 0.5
# Among three or more, "you" and "we" may be those present. With no name in its turn, neither is
# surer than this by its links alone.
_ONE_OF_SEVERAL = 0.7


class Certainty:
    def __init__(self, speakers: Speakers) -> None:
        self._speakers = speakers
        self._dialogue = dialogue = speakers.dialogue
        self._positions: dict[tuple[str, Mention], int] = {}
        self._logs: dict[str, list[float]] = {}
        self._anchors: dict[str, list[int]] = {}
        for entity in dialogue.entities:
            self._positions |= {(entity.id, m): index for index, m in enumerate(entity.mentions)}
            scores = (
                1.0 if self._is_answered(entity, m) else max(confidence(m.score), 1e-9)
                for m in entity.mentions
            )
            self._logs[entity.id] = list(accumulate(map(log, scores)))

    def position(self, entity: Entity, mention: Mention) -> int:
        return self._positions[entity.id, mention]

    def _is_answered(self, entity: Entity, mention: Mention) -> bool:
        """Whether a pronoun's likeliest candidate is its entity, so that its score stands alone."""
        if not mention.candidates or self._speakers.lower[mention.start] in FIRST_PLURAL:
            return False
        return (entity.id, Mention(*mention.candidates[0][:2])) in self._positions

    def phrase_meant(self, entity: Entity, mention: Mention) -> Mention | None:
        """The phrase that a speaker's "he" or "she" stands for, unless that is their own name."""
        speakers = self._speakers
        if not self._is_answered(entity, mention) or speakers.pronoun(mention) not in THIRD:
            return None
        phrase = Mention(*mention.candidates[0][:2])
        is_theirs = speakers.pronoun(phrase) or speakers.named(phrase) == entity.participant
        return None if is_theirs else phrase

    def between(self, entity: Entity, one: int, other: int) -> float:
        """That the mentions at two positions of an entity mean the same."""
        logs = self._logs[entity.id]
        return exp(-abs(logs[one] - logs[other]))

    def of_phrase(self, entity: Entity, mention: Mention, source: int) -> float:
        """That a mention means what its entity's mention at that position names."""
        dialogue, position = self._dialogue, self.position(entity, mention)
        is_we = self._speakers.pronoun(mention) in FIRST_PLURAL
        may_be_those_present = (
            mention.score is not None
            and is_we
            and len(dialogue.speakers) > 2
            and dialogue.turn_of(mention.start) != dialogue.turn_of(entity.mentions[source].start)
        )
        # A "we" follows the "we" before it, so a phrase among them is as doubtful as its own link.
        chain = self.between(entity, source - (is_we and 0 < source < position), position)
        chain *= confidence(mention.score) if self._is_answered(entity, mention) else 1.0
        return chain * (_ONE_OF_SEVERAL if may_be_those_present else 1.0)

    def of_participant(self, entity: Entity, mention: Mention) -> float:
        """That a mention is its entity's speaker, whom an "I" or a vocative pins down."""
        speakers, position = self._speakers, self.position(entity, mention)
        if speakers.identify(mention) == entity.participant:
            return 1.0
        if speakers.named(mention) == entity.participant or self._is_answered(entity, mention):
            return confidence(mention.score)
        is_address = speakers.is_address(mention)
        if is_address and (
            len(self._dialogue.speakers) == 2 or speakers.called(mention) == entity.participant
        ):
            # It can be nobody else, so the links before it are no risk.
            return confidence(mention.score)
        if entity.id not in self._anchors:
            pinned = (speakers.identify(m) == entity.participant for m in entity.mentions)
            self._anchors[entity.id] = [index for index, is_so in enumerate(pinned) if is_so]
        anchors = self._anchors[entity.id]
        if before := bisect_left(anchors, position):
            chain = self.between(entity, anchors[before - 1], position)
        else:
            chain = self._from_start(entity, position)
        return chain * (_ONE_OF_SEVERAL if is_address and mention.score is not None else 1.0)

    def of_members(self, entity: Entity, mention: Mention, members: frozenset[str]) -> float:
        """That a mention means these entities, and no more."""
        is_sure = entity.mentions[0].score is None or self.are_listed(members)
        chain = self._from_start(entity, self.position(entity, mention))
        return chain * (1.0 if is_sure else _GUESSED_MEMBERS)

    def are_listed(self, members: frozenset[str]) -> bool:
        """Whether the text has these entities as "A, B and C"."""
        return members in self._lists

    def _from_start(self, entity: Entity, position: int) -> float:
        return exp(self._logs[entity.id][position])

    @cached_property
    def _lists(self) -> set[frozenset[str]]:
        starting, ending = defaultdict(list), defaultdict(list)
        for entity in self._dialogue.entities:
            for mention in entity.mentions if entity.referring else ():
                starting[mention.start].append(entity.id)
                ending[mention.end].append((mention.start, entity.id))
        words, lists = self._speakers.lower, set[frozenset[str]]()
        for position in (index for index, word in enumerate(words) if word in ("and", "&")):
            end = position - (words[position - 1] == ",")
            runs = [(end, frozenset([id_])) for id_ in starting[position + 1]]
            for _ in range(MOST_MEMBERS - 1):
                grown = [(start, ids | {id_}) for at, ids in runs for start, id_ in ending[at]]
                lists.update(ids for _, ids in grown)
                runs = [(at - 1, ids) for at, ids in grown if words[at - 1] in (",", "and")]
        return lists
