"""What a speaker is called in the conversation, where their label is only "B" or "Speaker 2"."""

import re
from collections import Counter

from ..dialogue import Dialogue
from .naming import name_of, name_parts
from .words import is_pronoun

_POSSESSIVE = re.compile(r"['’]s$")
# These open a sentence, and so have a capital, as a name does: "Sir, you dropped this."
_FORMS_OF_ADDRESS = frozenset(
    "anybody anyone boss buddy dear dude everybody everyone folks guys honey ma'am madam man mate "
    "people sir somebody someone".split()
)
_MOST_WORDS = 3


def spoken_names(dialogue: Dialogue) -> dict[str, str]:
    """For each such entity's id, its most frequent name and then the label: "Declan (B)"."""
    names = {}
    for entity in dialogue.entities:
        label = entity.name or entity.participant
        if entity.participant is None or not label or name_parts(label):
            continue
        texts = (_POSSESSIVE.sub("", name_of(dialogue, m) or "") for m in entity.mentions)
        if counts := Counter(text for text in texts if text != label and _is_name(text)):
            names[entity.id] = f"{counts.most_common(1)[0][0]} ({label})"
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    return (
        len(words) <= _MOST_WORDS
        and all(word[0].isupper() and not is_pronoun([word]) for word in words)
        and text.lower() not in _FORMS_OF_ADDRESS
        and bool(name_parts(text))
    )
