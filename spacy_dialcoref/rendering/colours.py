"""Which entities stand out, and in which colour."""

from itertools import cycle

from ..dialogue import Dialogue, Entity

COLOUR_COUNT = 12


def is_chain(entity: Entity) -> bool:
    """Whether something is known about an entity beyond its being mentioned."""
    linked = len(entity.mentions) > 1 or entity.members or entity.participant is not None
    return entity.referring and bool(linked)


def assign_colours(dialogue: Dialogue) -> tuple[dict[str, int], dict[str, int]]:
    """Number the speakers and the chains' ids. A speaker's colour is kept for that speaker."""
    speakers = dict(zip(dialogue.speakers, cycle(range(COLOUR_COUNT))))
    others = cycle(range(min(len(speakers), COLOUR_COUNT // 2), COLOUR_COUNT))
    # Colours run out, so the entities that are mentioned most get the different ones.
    chains = {
        entity.id: speakers[entity.participant] if entity.participant in speakers else next(others)
        for entity in sorted(dialogue.entities, key=lambda entity: -len(entity.mentions))
        if is_chain(entity)
    }
    return speakers, chains
