"""Word classes and number, from LemmInflect's dictionary."""

from functools import lru_cache

from ..english import lexicon
from ..english.number import is_plural_noun
from ..english.words import PRONOUNS

_EMPTY = PRONOUNS | lexicon.QUANTIFIERS | {"ones", "be", "been", "many", "most", "other", "else"}
# One of these may be "they".
COLLECTIVES = frozenset(
    "army band club committee company council couple crew family firm government group hotel "
    "party people restaurant shop staff team".split()
)


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """By universal part of speech, for a word in lower case. Empty for one that is unknown."""
    # Importing it registers extensions on Token, which merely loading a pipeline must not do.
    from lemminflect import getAllLemmas

    return getAllLemmas(word)


def is_content(word: str) -> bool:
    return lexicon.is_content(word) and word not in _EMPTY


def stem(word: str) -> str:
    """What the singular and the plural of a word in lower case have in common."""
    return lemmas(word).get("NOUN", (word,))[0].removesuffix("s")


def is_plural(word: str) -> bool:
    return is_plural_noun(word, lemmas(word).get("NOUN", (None,))[0])


def singular(written: str) -> str:
    word = written.lower()
    if not is_plural(word):
        return written
    return _in_case_of(written, lemmas(word).get("NOUN", (word.removesuffix("s"),))[0])


def plural(written: str) -> str:
    from lemminflect import getInflection

    word = written.lower()
    return written if is_plural(word) else _in_case_of(written, getInflection(word, "NNS")[0])


def is_gradable(word: str) -> bool:
    """As "blue" and "old" are, and "electric" is not."""
    from lemminflect import getAllInflections

    return any("JJR" in getAllInflections(lemma, "ADJ") for lemma in lemmas(word).get("ADJ", ()))


def _in_case_of(written: str, word: str) -> str:
    """ "VPNs" gives "VPN", and "iPad" gives "iPads"."""
    pairs = zip(written.ljust(len(word)), word, strict=False)
    return "".join(old if old.lower() == new else new for old, new in pairs)
