"""Which of the links marked in a dialogue a resolver got right.

The key marks only the mentions under test, so corpus metrics do not apply: whatever else the
response finds is neither right nor wrong. The response has its own tokens and sentences, so the
two are compared by character locations.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..dialogue import Bridge, Deixis, Dialogue, Entity, Mention
from ..english.words import PRONOUNS
from ..errors import DialcorefError

KINDS = ("identity", "participant", "members", "deixis", "bridging", "non_referring")


class Check(NamedTuple):
    """One link of the key. `kind` is one of `KINDS`, and `text` is the mention that links."""

    kind: str
    text: str
    correct: bool


def check_links(key: Dialogue, response: Dialogue) -> list[Check]:
    """Check every link of `key` against a response that has the same turns."""
    if [turn.text for turn in key.turns] != [turn.text for turn in response.turns]:
        raise DialcorefError(f"the response to {key.id!r} does not have the key's turns")
    return [
        Check(kind, key.text_of(mention), correct)
        for kind, mention, correct in _Comparison(key, response).links()
    ]


class _Comparison:
    def __init__(self, key: Dialogue, response: Dialogue) -> None:
        self.key = key
        self.response = response
        self.marked = {m: entity for entity in key.entities for m in entity.mentions}
        self.predicted = {m: entity for entity in response.entities for m in entity.mentions}
        candidates = [
            *self.predicted,
            *(link.anaphor for link in response.deixis),
            *(mention for link in response.bridges for mention in (link.anaphor, link.anchor)),
        ]
        self.matches = _match(key, list(self.marked), response, candidates)

    def links(self) -> Iterator[tuple[str, Mention, bool]]:
        for entity in self.key.entities:
            for index, mention in enumerate(entity.mentions):
                found = self._entity_for(mention)
                if not entity.referring:
                    yield "non_referring", mention, found is not None and not found.referring
                elif entity.participant is not None:
                    participant = found.participant if found else None
                    yield "participant", mention, participant == entity.participant
                elif index:
                    yield "identity", mention, self._identity(found, entity, index)
            if entity.members:
                yield "members", entity.mentions[0], self._members(entity)
        for deixis in self.key.deixis:
            yield "deixis", deixis.anaphor, self._deixis(deixis)
        for bridge in self.key.bridges:
            yield "bridging", bridge.anaphor, self._bridging(bridge)

    def _entity_for(self, mention: Mention) -> Entity | None:
        match = self.matches.get(mention)
        return self.predicted.get(match) if match else None

    def _held(self, found: Entity) -> set[Mention]:
        """The marked mentions in a predicted entity."""
        return {mention for mention, match in self.matches.items() if match in found.mentions}

    def _stands_for(self, found: Entity, entity: Entity) -> bool:
        if entity.participant is not None and found.participant == entity.participant:
            return True
        return not self._held(found).isdisjoint(entity.mentions)

    def _identity(self, found: Entity | None, entity: Entity, index: int) -> bool:
        held = self._held(found) if found and found.referring else set()
        return held <= set(entity.mentions) and not held.isdisjoint(entity.mentions[:index])

    def _members(self, entity: Entity) -> bool:
        found = self._entity_for(entity.mentions[0])
        if found is None or len(found.members) != len(entity.members):
            return False
        wanted = [member for member in self.key.entities if member.id in entity.members]
        given = [member for member in self.response.entities if member.id in found.members]
        pairs = [(g.id, w.id) for g in given for w in wanted if self._stands_for(g, w)]
        return len({g for g, _ in pairs}) == len({w for _, w in pairs}) == len(wanted)

    def _deixis(self, link: Deixis) -> bool:
        given = {
            word
            for found in self.response.deixis
            if found.anaphor == self.matches.get(link.anaphor)
            for antecedent in found.antecedents
            for word in _words(self.response, antecedent)
        }
        # The response splits sentences its own way, so the antecedents need only mostly agree.
        wanted = [_words(self.key, antecedent) for antecedent in link.antecedents]
        covered = all(_mostly_in(words, given) for words in wanted)
        return covered and _mostly_in(given, set().union(*wanted))

    def _bridging(self, link: Bridge) -> bool:
        entity = self.marked[link.anchor]
        return any(
            self._stands_for(self.predicted.get(found.anchor, Entity("", (found.anchor,))), entity)
            for found in self.response.bridges
            if found.anaphor == self.matches.get(link.anaphor)
        )


def _match(
    key: Dialogue, marked: list[Mention], response: Dialogue, candidates: list[Mention]
) -> dict[Mention, Mention]:
    """Pair marked mentions with predicted ones, each at most once, exact extents first."""
    free = {response.locate(candidate): candidate for candidate in candidates}
    matches = {m: free.pop(key.locate(m)) for m in marked if key.locate(m) in free}
    for mention in marked:
        if mention in matches or key.text_of(mention).lower() in PRONOUNS:
            continue
        here, words = key.locate(mention), _words(key, mention)
        near = []
        for there, candidate in free.items():
            if there.turn == here.turn and (there.start == here.start or there.end == here.end):
                others = _words(response, candidate)
                if _mostly_in(words, others) and _mostly_in(others, words):
                    near.append((len(words ^ others), there))
        if near:
            matches[mention] = free.pop(min(near)[1])
    return matches


def _words(dialogue: Dialogue, mention: Mention) -> set[tuple[int, int]]:
    """The turn and offset of each word in a mention, whatever the tokens are."""
    turn, start, end = dialogue.locate(mention)
    words = re.finditer(r"\w+", dialogue.turns[turn].text)
    return {(turn, word.start()) for word in words if start <= word.start() < end}


def _mostly_in(words: set[tuple[int, int]], others: set[tuple[int, int]]) -> bool:
    return 2 * len(words & others) > len(words)
