"""VisPro and LitBank, which mark only some mentions, as labels for their third-person pronouns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..dialogue import PRONOUN_LAYER, UNCHECKED, Dialogue, Entity, opening_order
from ..english.words import THIRD, is_pronoun
from .measuring_sets import read_mmc, read_mudoco


def read_vispro(lines: Iterable[str], source: str) -> Iterator[Dialogue]:
    return map(_only_pronouns, read_mudoco(lines, source))


def read_litbank(lines: Iterable[str], source: str) -> Iterator[Dialogue]:
    # A word that opens and closes no mention has an empty last column.
    return map(_only_pronouns, read_mmc((line.replace("\t\n", "\t-\n") for line in lines), source))


def _only_pronouns(dialogue: Dialogue) -> Dialogue:
    """Keep the noun phrases, as unchecked, and the third-person pronouns that follow one."""
    lower, entities = [word.lower() for word in dialogue.words], []
    for entity in dialogue.entities:
        kept = []
        for mention in entity.mentions:
            words = lower[mention.start : mention.end]
            if not is_pronoun(words):
                kept.append(replace(mention, attributes=(UNCHECKED,)))
            elif kept and " ".join(words) in THIRD:
                kept.append(mention)
        if not all(mention.attributes for mention in kept):
            entities.append(Entity(entity.id, tuple(kept)))
    entities.sort(key=lambda entity: opening_order(entity.mentions[0]))
    return replace(dialogue, entities=tuple(entities), layers=frozenset({PRONOUN_LAYER}))
