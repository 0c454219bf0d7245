"""Speakers under other labels, which teach that a name is evidence of a speaker, and no proof."""

from random import Random

from ..dialogue import Dialogue, rename_speakers
from ..english import Speakers
from ..english.lexicon import is_content
from ..english.naming import TITLES, name_parts
from ..english.spoken_names import spoken_name

_GIVEN = "Ada Bram Cleo Dev Edie Farid Greta Hugo Isla Jonas Kemi Luis Noor Otto Pia Ravi".split()
_FAMILY = "Abara Brandt Costa Dunne Eriksen Fujita Garza Haddad Ivanov Joshi Kowal Lund".split()
# The share of namesakes that are common nouns, where the talk has proper ones too.
_COMMON = 0.2


def with_namesake(dialogue: Dialogue, chance: Random) -> Dialogue:
    """Speakers get the names that they are called by. One who has none gets something else's."""
    speakers = Speakers(dialogue)
    own = {e.participant: e for e in dialogue.entities if e.participant}
    unnamed = [who for who in dialogue.speakers if who not in speakers.names.values()]
    called = {who: spoken_name(speakers, own[who]) for who in unnamed if who in own}
    labels = {who: _label(name.text, chance) for who, name in called.items() if name}
    taken = {
        speakers.lower[token]
        for one in own.values()
        for m in one.mentions
        for token in range(m.start, m.end)
    }
    words = sorted(
        {
            dialogue.words[m.end - 1]
            for entity in dialogue.entities
            for m in entity.mentions
            if entity.referring
            and (m.end - m.start == 1 or speakers.lower[m.start].rstrip(".") in TITLES)
            and is_content(word := speakers.lower[m.end - 1])
            and name_parts(word) == {word}
            and word not in taken
        }
    )
    proper = [word for word in words if word.istitle()]
    pool = proper if proper and chance.random() > _COMMON else words
    if pool and (free := [who for who in unnamed if who not in labels]):
        word = chance.choice(pool).title()
        as_family = chance.random() < 0.5
        labels[chance.choice(free)] = (
            f"{chance.choice(_GIVEN)} {word}" if as_family else _label(word, chance)
        )
    if len({labels.get(who, who) for who in dialogue.speakers}) < len(dialogue.speakers):
        return dialogue
    return rename_speakers(dialogue, lambda who: labels.get(who, who))


def _label(name: str, chance: Random) -> str:
    return name if " " in name or chance.random() < 0.3 else f"{name} {chance.choice(_FAMILY)}"
