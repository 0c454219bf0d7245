"""Learning from dialogues in which only pronouns are labelled, each with its nearest phrase."""

from collections.abc import Iterable
from dataclasses import replace

from ..dialogue import Dialogue, Mention, is_checked, opening_order
from ..english.words import SECOND
from ..scoring.pronouns import agree


def checked_pronouns(dialogue: Dialogue) -> list[Mention]:
    """Those that have an answer, but for "you": that answer says only who is meant."""
    mentions = (mention for entity in dialogue.entities for mention in entity.mentions)
    asked = (m for m in mentions if is_checked(m) and dialogue.words[m.start].lower() not in SECOND)
    return sorted(asked)


def snapped(dialogue: Dialogue, found: Iterable[Mention]) -> Dialogue:
    """With each labelled phrase as the extractor has it: a sheet is loose about where one ends."""
    own = {mention for entity in dialogue.entities for mention in entity.mentions}
    found = set(found)
    free = found - own

    def snap(phrase: Mention) -> Mention:
        if phrase in found or is_checked(phrase):
            return phrase
        near = (m for m in free if m.start < phrase.end and phrase.start < m.end)
        alike = [m for m in near if m.start == phrase.start or agree(m, phrase)]
        # A phrase that opens with a possessive is not that possessive.
        alike = [m for m in alike if m.end - m.start > 1 or m.end == phrase.end]
        if not alike:
            return phrase
        best = min(
            alike, key=lambda m: (2 * abs(m.start - phrase.start) + abs(m.end - phrase.end), m)
        )
        free.remove(best)
        return replace(phrase, start=best.start, end=best.end)

    entities = (
        replace(entity, mentions=tuple(sorted(map(snap, entity.mentions), key=opening_order)))
        for entity in dialogue.entities
    )
    return replace(dialogue, entities=tuple(entities))
