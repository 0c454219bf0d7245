"""Names, times and users' text, as both views show them."""

import re
from collections.abc import Iterator, Mapping

from ..dialogue import Dialogue, Entity, Mention
from ..english.naming import name_entity
from ..english.words import is_pronoun

# Control characters, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n|[\u2028\u2029]")
LONGEST_NAME = 48
_LONGEST_QUOTE = 90


def visible(text: str) -> str:
    """Write out the characters that would act on a display, such as ESC as `\\x1b`."""
    return _UNSAFE.sub(lambda match: ascii(match.group())[1:-1], _LINE_BREAK.sub("\n", text))


def one_line(text: str, longest: int | None = None) -> str:
    text = " ".join(text.split())
    if longest is None or len(text) <= longest:
        return text
    return text[:longest].rsplit(" ", 1)[0] + "…"


def quote(dialogue: Dialogue, mention: Mention) -> str:
    return one_line(dialogue.text_of(mention), _LONGEST_QUOTE)


def full_mentions(dialogue: Dialogue, entity: Entity) -> Iterator[Mention]:
    """An entity's mentions that are more than a pronoun."""
    return (m for m in entity.mentions if not is_pronoun(dialogue.words[m.start : m.end]))


def entity_names(dialogue: Dialogue, preferred: Mapping[str, str] | None = None) -> dict[str, str]:
    """A name for every entity: its own, its members', or else its first full mention.

    preferred: names to use in place of entities' own, by id.
    """

    def own(entity: Entity) -> str:
        name = (preferred or {}).get(entity.id) or entity.name
        if not (name := name or name_entity(dialogue, entity.mentions, entity.participant)):
            name = dialogue.text_of(next(full_mentions(dialogue, entity), entity.mentions[0]))
        return one_line(name, LONGEST_NAME)

    plain = {entity.id: own(entity) for entity in dialogue.entities}
    names = dict(plain)
    for entity in dialogue.entities:
        members = [plain[id_] for id_ in entity.members if id_ in plain]
        if members and entity.name is None:
            names[entity.id] = " + ".join(members)
    return names


def clock(seconds: float) -> str:
    minutes, second = divmod(int(abs(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    sign = "-" if seconds <= -1 else ""
    return f"{sign}{hours}:{minute:02}:{second:02}" if hours else f"{sign}{minute}:{second:02}"


def when(dialogue: Dialogue, turn: int) -> str:
    """What the page calls a turn: its time, or else its number."""
    start = dialogue.turns[turn].start
    return f"turn {turn + 1}" if start is None else clock(start)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
