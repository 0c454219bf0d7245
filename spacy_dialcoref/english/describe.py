"""Giving entities their participant and name, and joining those that are one speaker."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..dialogue import Entity, Mention, opening_order
from .naming import is_proper, name_entity, name_parts
from .speakers import Speakers
from .words import FEMININE, FIRST_PLURAL, MASCULINE, NEUTER, THIRD_PLURAL

_SOMEONE_ELSE = MASCULINE | FEMININE | NEUTER | THIRD_PLURAL | FIRST_PLURAL
# How often the order of turns alone finds the one who is spoken to, among three or more.
_BY_TURN_ORDER = 0.5


def describe_entities(
    speakers: Speakers,
    entities: Iterable[Entity],
    addressed: Mapping[Mention, float],
    *,
    threshold: float = 0.5,
    merge: bool = True,
) -> list[Entity]:
    """Fill in `participant` and `name`, number the entities from 1, and keep one per speaker.

    addressed: for each "you", the probability that it means a participant, not people in general.
    """
    kept: list[Entity] = []
    positions: dict[str, int] = {}
    ids: dict[str, str] = {}
    for entity in entities:
        participant, confidence = _find_participant(speakers, entity, addressed, threshold)
        if merge and participant is not None:
            entity = _with_doubts(entity, addressed, confidence)
        if merge and participant in positions:
            position = positions[participant]
            first = replace(entity.mentions[0], score=round(confidence, 4))
            mentions = (*kept[position].mentions, first, *entity.mentions[1:])
            kept[position] = replace(kept[position], mentions=mentions)
        else:
            position = len(kept)
            members = entity.members if participant is None else ()
            kept.append(Entity(str(position + 1), entity.mentions, members, None, participant))
            if participant is not None:
                positions[participant] = position
        ids[entity.id] = str(position + 1)
    return [_finish(speakers, entity, ids) for entity in kept]


def _with_doubts(entity: Entity, addressed: Mapping[Mention, float], confidence: float) -> Entity:
    """A "you" is no more surely one speaker than it is anyone, or than its entity is theirs."""
    mentions = (
        replace(m, score=round(min(m.score, addressed[m], confidence), 4))
        if m in addressed and m.score is not None
        else m
        for m in entity.mentions
    )
    return replace(entity, mentions=tuple(mentions))


def _finish(speakers: Speakers, entity: Entity, ids: dict[str, str]) -> Entity:
    mentions = entity.mentions
    if entity.participant is not None:
        mentions = tuple(sorted(mentions, key=opening_order))
    members = tuple(dict.fromkeys(ids[member] for member in entity.members if member in ids))
    name = name_entity(speakers.dialogue, mentions, entity.participant)
    return Entity(
        entity.id, mentions, members if len(members) > 1 else (), name, entity.participant
    )


def _find_participant(
    speakers: Speakers, entity: Entity, addressed: Mapping[Mention, float], threshold: float
) -> tuple[str | None, float]:
    certain = [who for who in map(speakers.identify, entity.mentions) if who is not None]
    addresses = [mention for mention in entity.mentions if mention in addressed]
    if certain:
        return Counter(certain).most_common(1)[0][0], 1.0
    if not addresses:
        return None, 0.0
    confidence = sum(addressed[mention] for mention in addresses) / len(addresses)
    if confidence < threshold or any(speakers.pronoun(m) in _SOMEONE_ELSE for m in entity.mentions):
        return None, 0.0
    said_by = {speakers.speaker_of(mention) for mention in addresses}
    votes = Counter(
        who for who in map(speakers.addressee, addresses) if who not in {None, *said_by}
    )
    if not votes:
        return None, 0.0
    addressee = votes.most_common(1)[0][0]
    # Someone called by a name that is not this speaker's is someone else.
    if name_parts(addressee or "") and any(
        is_proper(speakers.dialogue, m) for m in entity.mentions
    ):
        return None, 0.0
    if len(speakers.dialogue.speakers) > 2 and addressee not in map(speakers.called, addresses):
        confidence *= _BY_TURN_ORDER
    return addressee, confidence
