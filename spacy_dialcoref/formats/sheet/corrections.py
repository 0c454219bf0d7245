"""A pipeline's result, with the answers of a sheet in place of its own."""

from dataclasses import replace

from ...dialogue import (
    Candidate,
    Dialogue,
    Entity,
    Mention,
    chain_deixis,
    is_checked,
    opening_order,
)
from ...english.naming import name_entity


def corrected(resolved: Dialogue, sheet: Dialogue) -> Dialogue:
    """Each checked pronoun moves to the entity of its answer. The two have the same tokens."""
    checked = {m for entity in sheet.entities for m in entity.mentions if is_checked(m)}
    if not checked:
        return resolved
    gone = checked | _crossing(resolved, sheet)
    entities = {entity.id: entity for entity in resolved.entities}
    owners = {m: e.id for e in resolved.entities for m in e.mentions if m not in gone}
    speakers = {e.participant: e.id for e in resolved.entities if e.participant}

    def owner(mention: Mention, *, referring: bool = True, who: str | None = None) -> str:
        if mention not in owners:
            owners[Mention(mention.start, mention.end, score=1.0)] = id_ = f"+{len(entities)}"
            entities[id_] = Entity(id_, (), participant=who, referring=referring)
        return owners[mention]

    answers = {entity.id: entity for entity in sheet.entities}
    for answer in sheet.entities:
        who, phrase = answer.participant, None
        for index, mention in enumerate(answer.mentions):
            if mention not in checked:
                phrase = mention
                continue
            if who in speakers:
                id_ = speakers[who]
            elif who:
                id_ = speakers[who] = owner(mention, who=who)
            elif index:
                id_ = owner(answer.mentions[index - 1])
                entities[id_] = replace(entities[id_], referring=True)
            else:
                id_ = owner(mention, referring=answer.referring)
                members = (owner(_latest(answers[one], mention)) for one in answer.members)
                entities[id_] = replace(entities[id_], members=tuple(dict.fromkeys(members)))
            sure = (Candidate(phrase.start, phrase.end, 1.0),) if phrase else ()
            owners.pop(mention, None)
            owners[Mention(mention.start, mention.end, score=1.0, candidates=sure)] = id_
    links = [link for link in resolved.deixis if link.anaphor not in gone]
    return replace(
        resolved,
        entities=_rebuilt(resolved, entities, owners),
        deixis_chains=chain_deixis([*links, *(replace(link, score=1.0) for link in sheet.deixis)]),
        bridges=tuple(b for b in resolved.bridges if gone.isdisjoint((b.anaphor, b.anchor))),
    )


def _latest(entity: Entity, pronoun: Mention) -> Mention:
    return max((m for m in entity.mentions if m < pronoun), default=entity.mentions[0])


def _crossing(resolved: Dialogue, sheet: Dialogue) -> set[Mention]:
    """The pipeline's mentions that overlap a phrase of the sheet, with neither inside the other."""
    over: dict[int, list[Mention]] = {}
    for phrase in (m for entity in sheet.entities for m in entity.mentions):
        for edge in range(phrase.start + 1, phrase.end):
            over.setdefault(edge, []).append(phrase)
    return {
        m
        for entity in resolved.entities
        for m in entity.mentions
        if any(phrase.end < m.end for phrase in over.get(m.start, ()))
        or any(phrase.start > m.start for phrase in over.get(m.end, ()))
    }


def _rebuilt(
    dialogue: Dialogue, entities: dict[str, Entity], owners: dict[Mention, str]
) -> tuple[Entity, ...]:
    groups: dict[str, list[Mention]] = {}
    for mention in sorted(owners, key=opening_order):
        groups.setdefault(owners[mention], []).append(mention)
    referring = [id_ for id_ in groups if entities[id_].referring]
    ids = {id_: str(number) for number, id_ in enumerate(referring, 1)}
    others = (id_ for id_ in groups if id_ not in ids)
    ids |= {id_: f"n{number}-Pseudo" for number, id_ in enumerate(others, 1)}
    return tuple(
        replace(
            old := entities[id_],
            id=ids[id_],
            mentions=tuple(mentions),
            members=tuple(ids[member] for member in old.members if member in ids),
            name=name_entity(dialogue, mentions, old.participant) if old.referring else None,
        )
        for id_, mentions in groups.items()
    )
