"""Pronouns by person, number and gender, and the other words that the heads are told about."""

from collections.abc import Sequence
from functools import lru_cache

FIRST_SINGULAR = frozenset({"i", "me", "my", "mine", "myself"})
FIRST_PLURAL = frozenset({"we", "us", "our", "ours", "ourselves"})
SECOND = frozenset({"you", "your", "yours", "yourself", "yourselves", "u", "ur", "ya"})
MASCULINE = frozenset({"he", "him", "his", "himself"})
FEMININE = frozenset({"she", "her", "hers", "herself"})
NEUTER = frozenset({"it", "its", "itself"})
THIRD_PLURAL = frozenset({"they", "them", "their", "theirs", "themselves", "'em"})
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
THIRD = MASCULINE | FEMININE | NEUTER | THIRD_PLURAL
# Those that a follow-up spells out: no reflexive, and no possessive that stands alone.
THIRD_PLAIN = frozenset("it its they them their he him his she her".split())
# The pronouns that stand for something that the talk has named, or points at.
POINTING = THIRD | DEMONSTRATIVES
POINTING_PLURAL = THIRD_PLURAL | {"these", "those"}
# A thing or a group is never a participant.
NO_SPEAKER = NEUTER | FIRST_PLURAL | POINTING_PLURAL
PERSONAL_PRONOUNS = FIRST_SINGULAR | FIRST_PLURAL | SECOND | THIRD
PRONOUNS = PERSONAL_PRONOUNS | DEMONSTRATIVES | {"here", "there", "one", "which", "who"}
# The released weights were trained with exactly these three lists, and with the groups above.
IN_RULES = frozenset(
    "i me my mine you your yours he him his she her their it its here there".split()
)
RULE_POSSESSIVES = frozenset({"my", "your", "his", "her"})
# The word before the first of these is usually the head of a noun phrase.
AFTER_HEAD = frozenset(
    ", ( about at by for from i in like of on that they to we where which who with you".split()
)
# The pronoun that a word is, if it is a whole mention: "I'll", "we're" and "we'll" stay one token
# when they are written with no apostrophe, and role-players use the old forms of "you".
_RESPELLED = {
    "ill": "i",
    "were": "we",
    "well": "we",
    **dict.fromkeys(("ye", "thee", "thou"), "you"),
    "thy": "your",
}
# After a word, each marks it as cut off.
DASHES = "-‐‑–—"


def as_mention(word: str) -> str:
    """The usual form of a word in lower case that is a mention by itself."""
    word = word.rstrip(DASHES)  # Cut off, by a tokenizer other than ours.
    return _RESPELLED.get(word, word)


def pronoun_of(words: Sequence[str]) -> str | None:
    """The pronoun that these, the words of a mention, are. It may be stammered: "we- we"."""
    word = _pronoun(words[0]) if words else None
    if word is None or len(words) == 1:
        return word
    return word if all(as_mention(w.lower()) in (word, "", ",") for w in words[1:]) else None


@lru_cache(maxsize=50_000)
def _pronoun(word: str) -> str | None:
    return usual if (usual := as_mention(word.lower())) in PRONOUNS else None


def is_pronoun(words: Sequence[str]) -> bool:
    return pronoun_of(words) is not None
