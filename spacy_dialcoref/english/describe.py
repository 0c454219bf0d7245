"""Giving entities their participant and name, and joining those that are one speaker."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..dialogue import Dialogue, Entity, Mention, opening_order
from .naming import is_proper, name_entity, name_parts
from .speakers import Speakers
from .words import FEMININE, MASCULINE, NO_SPEAKER

_SOMEONE_ELSE = MASCULINE | FEMININE | NO_SPEAKER


class Claim(NamedTuple):
    """The speaker that a mention is, or None. doubted: one whose chance was too low."""

    speaker: str | None
    chance: float = 1.0
    doubted: str | None = None


def find_claims(
    speakers: Speakers,
    personal: Mapping[Mention, float],
    addressees: Mapping[Mention, Claim],
    threshold: float,
) -> dict[Mention, Claim]:
    """What is known of mentions before they are linked.

    personal: for every mention, the model's chance that it is a participant.
    addressees: for each "you" in a crowd, the likeliest speaker.
    """
    claims = {}
    for mention, chance in personal.items():
        if speakers.is_no_speaker(mention):
            claims[mention] = Claim(None)
        elif who := speakers.identify(mention):
            claims[mention] = Claim(who)
        elif who := speakers.named(mention):
            claims[mention] = _if_likely(Claim(who, chance), threshold)
        elif speakers.is_crowd and speakers.is_address(mention):
            claim = addressees.get(mention) or Claim(speakers.called(mention), chance)
            claims[mention] = _if_likely(claim, threshold)
    return claims


def _if_likely(claim: Claim, threshold: float) -> Claim:
    return claim if claim.chance > threshold else Claim(None, claim.chance, claim.speaker)


def describe_entities(
    speakers: Speakers,
    entities: Iterable[Entity],
    claims: Mapping[Mention, Claim],
    addressed: Mapping[Mention, float],
    *,
    threshold: float = 0.5,
    merge: bool = True,
) -> list[Entity]:
    """Fill in `participant` and `name`, number the entities from 1, and keep one per speaker.

    addressed: for each "you" between two speakers, the chance that it is not people in general.
    """
    kept: list[Entity] = []
    positions: dict[str, int] = {}
    ids: dict[str, str] = {}
    for entity in entities:
        participant, confidence, _ = _claimed(entity.mentions, claims)
        if participant is None and not any(mention in claims for mention in entity.mentions):
            participant, confidence, _ = _addressed(speakers, entity, addressed, threshold)
        if merge and participant is not None:
            entity = _with_doubts(entity, addressed, confidence)
        if merge and participant in positions:
            position = positions[participant]
            first = entity.mentions[0]
            chance = claims[first].chance if first in claims else confidence
            first = replace(first, score=round(chance, 4))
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


def with_participants(dialogue: Dialogue) -> Dialogue:
    """Mark the speakers' entities in a key: most corpora show them only by an "I"."""
    speakers = Speakers(dialogue)

    def participant(entity: Entity) -> str | None:
        # A corpus that does not say who its entities are has no namesakes to speak of.
        signs = speakers.first_person, *(() if is_stated else [speakers.named])
        return next(filter(None, (sign(m) for sign in signs for m in entity.mentions)), None)

    is_stated = any(entity.participant for entity in dialogue.entities)
    entities = (replace(e, participant=e.participant or participant(e)) for e in dialogue.entities)
    return replace(dialogue, entities=tuple(entities))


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


def _claimed(mentions: Sequence[Mention], claims: Mapping[Mention, Claim]) -> Claim:
    own = [claims[m] for m in mentions if m in claims and claims[m].speaker is not None]
    if not own:
        return Claim(None, 0.0)
    who = Counter(claim.speaker for claim in own).most_common(1)[0][0]
    return Claim(who, max(claim.chance for claim in own if claim.speaker == who))


def _addressed(
    speakers: Speakers, entity: Entity, addressed: Mapping[Mention, float], threshold: float
) -> Claim:
    """Whether an entity that holds a "you", and no "I", is the other of two speakers."""
    addresses = [mention for mention in entity.mentions if mention in addressed]
    chance = sum(addressed[mention] for mention in addresses) / max(len(addresses), 1)
    others = set(map(speakers.addressee, addresses))
    if chance < threshold or len(others) != 1:
        return Claim(None, 0.0)
    who, dialogue = others.pop(), speakers.dialogue
    # Someone called by a name that is not this speaker's is someone else.
    is_renamed = name_parts(who or "") and any(is_proper(dialogue, m) for m in entity.mentions)
    is_other = is_renamed or any(speakers.pronoun(m) in _SOMEONE_ELSE for m in entity.mentions)
    return Claim(None, 0.0) if is_other else Claim(who, chance)
