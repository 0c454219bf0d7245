"""Whether a noun or a noun phrase is plural."""

from collections.abc import Callable, Sequence

from . import lexicon


def is_plural_noun(word: str, lemma: str | None = None) -> bool:
    """For a word in lower case. A dictionary's lemma, if there is one, goes before its ending."""
    if word in lexicon.IRREGULAR_PLURALS or word in lexicon.SINGULARS_IN_S:
        return word in lexicon.IRREGULAR_PLURALS
    return _ends_like_plural(word) if lemma is None else lemma != word


def is_plural(
    words: Sequence[str], written: Sequence[str], noun: Callable[[str], bool] = is_plural_noun
) -> bool | None:
    """Whether a phrase takes a plural verb. None for "Siemens" or "Ines", which don't show it."""
    core = lexicon.find_after_noun(words, range(len(words)), lexicon.POSTMODIFIERS | {"of"})
    head = words[core - 1]
    if "and" in words[:core] or head in lexicon.NUMBERS:
        return True
    return None if _ends_like_plural(head) and not written[core - 1].islower() else noun(head)


def _ends_like_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))
