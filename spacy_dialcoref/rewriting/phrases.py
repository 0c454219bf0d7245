"""Cut a noun phrase down to what can be said again: "a van that I rented" to "the van"."""

from __future__ import annotations

from collections.abc import Sequence

from ..english import lexicon
from ..english.quotations import OPENING_MARKS
from ..english.words import DEMONSTRATIVES, PRONOUNS

_LONGEST = 7
_ENDS = lexicon.RELATIVES | lexicon.SUBJECTS | {"you", "(", ";", ":", "—", "–", "--", "?", "!"}
_MODIFIERS = (lexicon.PREPOSITIONS - {"of"}) | {"called", "named", "like"}
_VAGUE = {"ones", "own", "thing", "things", "stuff"}
INDEFINITE = DEMONSTRATIVES | {"a", "an", "one", "another"}


def shorten(words: Sequence[str], *, modifiers: bool = True) -> list[int]:
    """The positions of the words to keep; none if the phrase is no use as a name.

    modifiers: keep a short "in the window", which may be all that tells two kettles apart.
    """
    end = next((at for at in range(1, len(words)) if _ends_phrase(words, at)), len(words))
    kept = list(range(end))
    if len(kept) > _LONGEST or not modifiers:
        kept = kept[: _find(words, kept, _MODIFIERS)]
    while kept and words[kept[-1]] in _MODIFIERS | {"of", ",", "'s", "'"}:
        kept.pop()
    informative = any(
        lexicon.is_content(words[position]) and words[position] not in PRONOUNS | _VAGUE
        for position in kept
    )
    return kept if informative and len(kept) <= _LONGEST else []


def is_plural(words: Sequence[str], written: Sequence[str]) -> bool | None:
    """Whether a phrase takes a plural verb. None for "Siemens" or "Ines", which don't show it."""
    core = _find(words, range(len(words)), _MODIFIERS | {"of"})
    if "and" in words[:core]:
        return True
    head = words[core - 1]
    if head in lexicon.IRREGULAR_PLURALS or head in lexicon.NUMBERS:
        return True
    if not head.endswith("s") or head.endswith(("ss", "us", "is")):
        return False
    return head not in lexicon.SINGULARS_IN_S if written[core - 1].islower() else None


def _ends_phrase(words: Sequence[str], position: int) -> bool:
    word, previous = words[position], words[position - 1]
    if word == ",":
        # A list goes on, "tea, milk and sugar"; an aside does not.
        rest = words[position + 1 :]
        return "and" not in rest or not lexicon.RELATIVES.isdisjoint(rest)
    if word in OPENING_MARKS and words[0] not in OPENING_MARKS:
        return lexicon.is_content(previous) and OPENING_MARKS.isdisjoint(words[:position])
    if previous in lexicon.COORDINATORS or previous == "-":
        return False
    if word == "to" and position + 1 < len(words) and words[position + 1] in lexicon.VERBS:
        return True
    return word in _ENDS or word in lexicon.AUXILIARIES - {"'s", "can", "will", "may"}


def _find(words: Sequence[str], positions: Sequence[int], wanted: frozenset[str]) -> int:
    """The index in `positions` of the first wanted word that follows a noun, else the length."""
    for index, position in enumerate(positions[1:], 1):
        hyphenated = "-" in words[position - 1 : position + 2]
        if words[position] in wanted and not hyphenated:
            return index
    return len(positions)
