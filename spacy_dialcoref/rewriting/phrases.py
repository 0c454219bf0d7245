"""Cut a noun phrase down to what can be said again: "a van that I rented" to "the van"."""

from collections.abc import Sequence

from ..english import lexicon
from ..english.quotations import OPENING_MARKS
from ..english.words import DEMONSTRATIVES, PRONOUNS

_LONGEST = 7
_ENDS = lexicon.RELATIVES | lexicon.SUBJECTS | {"you", "(", ";", ":", "—", "–", "--", "?", "!"}
_VAGUE = {"ones", "own", "thing", "things", "stuff"}
_DANGLING = lexicon.POSTMODIFIERS | {"of", ",", "'s", "'", "how", "what", "whether", "why"}
_MARKS = frozenset('"“”„«»')
INDEFINITE = DEMONSTRATIVES | {"a", "an", "one", "another"}


def shorten(words: Sequence[str], *, modifiers: bool = True) -> list[int]:
    """The positions of the words to keep; none if the phrase is no use as a name.

    modifiers: keep a short "in the window", which may be all that tells two kettles apart.
    """
    end = next((at for at in range(1, len(words)) if _ends_phrase(words, at)), len(words))
    kept = list(range(end))
    if len(kept) > _LONGEST or not modifiers:
        kept = kept[: lexicon.find_after_noun(words, kept, lexicon.POSTMODIFIERS)]
    while kept and words[kept[-1]] in _DANGLING:
        kept.pop()
    if sum(words[position] in _MARKS for position in kept) % 2:
        return []  # It ends inside a quotation.
    informative = any(
        lexicon.is_content(words[position]) and words[position] not in PRONOUNS | _VAGUE
        for position in kept
    )
    return kept if informative and len(kept) <= _LONGEST else []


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
