"""What has been found so far, under entity ids that do not change."""

from collections import Counter
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..dialogue import Bridge, Deixis, Dialogue, Entity, Mention, chain_deixis, opening_order


class Markable(NamedTuple):
    """entity: its id, or None if it does not refer."""

    mention: Mention
    entity: str | None


def in_order(markables: Iterable[Markable]) -> list[Markable]:
    return sorted(markables, key=lambda markable: opening_order(markable.mention))


@dataclass
class Findings:
    """Annotations in the conversation's word numbers.

    markables: by start and end.
    entities: what is known of each, apart from its mentions.
    """

    markables: MutableMapping[tuple[int, int], Markable] = field(default_factory=dict)
    entities: MutableMapping[str, Entity] = field(default_factory=dict)
    deixis: list[Deixis] = field(default_factory=list)
    bridges: list[Bridge] = field(default_factory=list)

    def ids_of(self, mentions: Iterable[Mention]) -> list[str]:
        found = (self.markables.get((mention.start, mention.end)) for mention in mentions)
        return [markable.entity for markable in found if markable and markable.entity]


class Ledger:
    """settled: final. open: of the last few turns, which the next turn may still revise."""

    def __init__(self) -> None:
        self.settled, self.open = Findings(), Findings()
        self.participants: dict[str, str] = {}
        self.count = 0

    def settle(self, end: int) -> list[Mention]:
        """Make final what lies before a word. Returns the markables among that."""
        settled, opened = self.settled, self.open
        markables = in_order(one for one in opened.markables.values() if one.mention.start < end)
        for mention, id_ in markables:
            place = mention.start, mention.end
            settled.markables[place] = opened.markables.pop(place)
            if id_ is not None:
                entity = settled.entities[id_] = opened.entities[id_]
                if entity.participant is not None:
                    self.participants.setdefault(entity.participant, id_)
        settled.deixis += [link for link in opened.deixis if link.anaphor.start < end]
        settled.bridges += [link for link in opened.bridges if link.anaphor.start < end]
        opened.deixis = [link for link in opened.deixis if link.anaphor.start >= end]
        opened.bridges = [link for link in opened.bridges if link.anaphor.start >= end]
        return [mention for mention, _ in markables]

    def revise(
        self, start: int, entities: list[Entity], deixis: list[Deixis], bridges: list[Bridge]
    ) -> None:
        """Replace the open findings with a new reading's, from a word on."""
        found = Findings(
            deixis=[link for link in deixis if link.anaphor.start >= start],
            bridges=[link for link in bridges if link.anaphor.start >= start],
        )
        ids: dict[str, str] = {}
        current = [entity for entity in entities if entity.mentions[-1].start >= start]
        # Speakers choose first, so that each keeps one id when an entity is split.
        for entity in sorted(current, key=lambda entity: entity.participant is None):
            id_ = None
            if entity.referring:
                id_ = ids[entity.id] = self._identify(entity, found)
                known = found.entities.get(id_) or self.settled.entities.get(id_)
                found.entities[id_] = _updated(known or Entity(id_, ()), entity)
            for mention in entity.mentions:
                if mention.start >= start:
                    found.markables[mention.start, mention.end] = Markable(mention, id_)
        for entity in entities:
            if entity.id not in ids and (earlier := next(self._settled_ids(entity), None)):
                ids[entity.id] = earlier
        for entity in current:
            if entity.members and (own := ids[entity.id]) not in self.settled.entities:
                members = tuple(dict.fromkeys(ids[part] for part in entity.members if part in ids))
                if len(members) > 1:
                    found.entities[own] = replace(found.entities[own], members=members)
        self.open = found

    def _identify(self, entity: Entity, found: Findings) -> str:
        """The id that an entity has had: as a speaker, by its settled mentions, or last turn."""
        who = entity.participant
        if who in self.participants:
            return self.participants[who or ""]
        for id_ in self._settled_ids(entity):
            if (
                who is None
                or (found.entities.get(id_) or self.settled.entities[id_]).participant is None
            ):
                return id_
        before = self.open.entities
        own = [id_ for id_, old in before.items() if who is not None and old.participant == who]
        for id_ in [*own, *self.open.ids_of(entity.mentions)]:
            is_free = id_ not in found.entities and id_ not in self.settled.entities
            if is_free and before[id_].participant in (None, who):
                return id_
        self.count += 1
        return str(self.count)

    def _settled_ids(self, entity: Entity) -> Iterator[str]:
        votes = Counter(self.settled.ids_of(reversed(entity.mentions)))
        return (id_ for id_, _ in votes.most_common())

    def annotate(self, dialogue: Dialogue) -> Dialogue:
        markables = in_order([*self.settled.markables.values(), *self.open.markables.values()])
        described = {**self.settled.entities, **self.open.entities}
        groups: dict[str, list[Mention]] = {}
        for mention, own in markables:
            groups.setdefault(own or f"n{len(groups) + 1}-Pseudo", []).append(mention)
        entities = []
        for id_, mentions in groups.items():
            entity = described.get(id_) or Entity(id_, (), referring=False)
            members = tuple(member for member in entity.members if member in groups)
            members = members if len(members) > 1 else ()
            entities.append(replace(entity, mentions=tuple(mentions), members=members))
        return replace(
            dialogue,
            entities=tuple(entities),
            deixis_chains=chain_deixis([*self.settled.deixis, *self.open.deixis]),
            bridges=(*self.settled.bridges, *self.open.bridges),
        )


def _updated(known: Entity, read: Entity) -> Entity:
    """A name stays, unless the entity turns out to be a speaker or to have a proper one."""
    participant = known.participant or read.participant
    is_better = read.name and read.name.istitle() and not (known.name or "").istitle()
    name = participant or (read.name if is_better else known.name or read.name)
    return replace(known, name=name, participant=participant)
