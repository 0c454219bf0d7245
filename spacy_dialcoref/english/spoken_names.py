"""What a speaker is called in the conversation, where their label is only "B" or "Speaker 2".

The name goes in for every "I" of that speaker, so one predicted link is not enough. They must give
the name themselves, or answer to it.
"""

import re
from math import prod
from typing import NamedTuple

from ..dialogue import Dialogue, Entity, Mention
from .lexicon import is_content
from .naming import TITLES, name_from_label, name_of, name_parts
from .speakers import Speakers

# These open a sentence, and so have a capital, as a name does: "Sir, you dropped this."
_FORMS_OF_ADDRESS = frozenset(
    "anybody anyone boss buddy dear dude everybody everyone folks guys honey ma'am madam man mate "
    "people sir somebody someone".split()
)
_INTRODUCTION = re.compile(r"\b(i (am|['’]?m)|(name|this|it) (is|['’]?s))( ,| uh| um)*$")
_GIVEN = 0.95
# A call can be to someone who is absent, however often it is made. Among three or more, one call
# is not enough.
_CALLED, _CALLED_ONCE_IN_CROWD = 0.9, 0.75
_SURE_ENOUGH = 0.8


class SpokenName(NamedTuple):
    text: str
    chance: float


def spoken_names(dialogue: Dialogue) -> dict[str, str]:
    """For each such entity's id, its name and then the label: "Declan (B)"."""
    speakers, names = Speakers(dialogue), {}
    for entity in dialogue.entities:
        label = entity.name or entity.participant or ""
        if entity.participant and not name_parts(label) and (name := spoken_name(speakers, entity)):
            names[entity.id] = f"{name.text} ({label})"
    return names


def spoken_name(speakers: Speakers, entity: Entity) -> SpokenName | None:
    """The likeliest name among a participant's mentions, unless it is in doubt."""
    texts: dict[str, str] = {}
    positions: dict[str, list[int]] = {}
    for position, mention in enumerate(entity.mentions):
        if name := _personal_name(speakers.dialogue, mention):
            if mention.score is None:
                return SpokenName(name, 1.0)
            # "Sam Soffes" is called "Sam" later.
            word = next((w for w in name.split() if w.lower().rstrip(".") not in TITLES), name)
            texts.setdefault(word, name)
            positions.setdefault(word, []).append(position)
    chances = {word: _chance(speakers, entity, word, own) for word, own in positions.items()}
    if not any(chances.values()):
        return None
    best = max(chances, key=chances.__getitem__)
    own, rival = chances.pop(best), max(chances.values(), default=0.0)
    # At most one of the two is right.
    chance = own * (1 - rival) / (1 - own * rival)
    return SpokenName(texts[best], chance) if chance >= _SURE_ENOUGH else None


def _personal_name(dialogue: Dialogue, mention: Mention) -> str | None:
    text = name_of(dialogue, mention) or ""
    is_bare = all(word.istitle() and is_content(word.lower()) for word in text.split())
    is_name = is_bare and not text.endswith(("'", "’")) and text.lower() not in _FORMS_OF_ADDRESS
    return name_from_label(text) if is_name else None


def _chance(speakers: Speakers, entity: Entity, word: str, positions: list[int]) -> float:
    """That the name at these positions of an entity is its participant's."""
    mentions, who = entity.mentions, entity.participant
    own = (mentions[at] for at in positions if speakers.speaker_of(mentions[at]) == who)
    if any(_introduces(speakers, mention) for mention in own):
        return _GIVEN
    if speakers.is_crowd and word in speakers.said_by[who]:
        return 0.0  # People seldom say their own names.
    calls = (at for at in positions if _answerer(speakers, mentions[at]) == who)
    # A first mention is tied to its entity by the next one's link.
    links = (mentions[min(max(at, 1), len(mentions) - 1)].score or 0.0 for at in calls)
    most = _CALLED_ONCE_IN_CROWD if speakers.is_crowd else _CALLED
    return min(1 - prod(1 - min(link, most) for link in links), _CALLED)


def _answerer(speakers: Speakers, name: Mention) -> str | None:
    """If a name is called out, who speaks next, or else who spoke last."""
    before, after = speakers.neighbours[speakers.dialogue.turn_of(name.start)]
    is_call = speakers.is_apart(name.start, name.end) and name.start not in speakers.quoted
    return (after or before) if is_call else None


def _introduces(speakers: Speakers, name: Mention) -> bool:
    dialogue, lower = speakers.dialogue, speakers.lower
    turn = dialogue.turn_of(name.start)
    before = " ".join(lower[max(name.start - 6, dialogue.turn_starts[turn]) : name.start])
    is_said = _INTRODUCTION.search(before) or lower[name.end : name.end + 1] == ["here"]
    return bool(is_said) and name.start not in speakers.quoted
