"""A phrase as a name: without its stammers, cut-off words, greeting and quantifier."""

import re

from ..dialogue import Dialogue, Mention
from . import lexicon
from .wordforms import Word, is_name_part, words_of
from .words import DASHES, SECOND, is_pronoun

_PAUSES = frozenset({",", "...", "…", "-", "--", "–", "—"})
# The most words that a speaker says again, or goes back over after breaking off.
_LONGEST_REPEAT = 3
# Doubled on purpose.
_DOUBLED = frozenset(
    "baden bang bora bye can cha duran fifty go hush mahi no pago pom sing so tom tuk walla win "
    "yo".split()
)
# No stammer, though the next part starts the same way: "re-release", "D-Day".
_PREFIXED = re.compile(r"(re|co|de|pre|un|e)-\w+|d-day|t-tests?|b-ball|c-corp", re.IGNORECASE)
_GREETING = re.compile(
    rf"(?P<sure>{'|'.join(lexicon.GREETINGS)}|thank you|good (morning|afternoon|evening|night)) "
    r"|(dear|morning|oh|ok|okay|please|so|sorry|thanks|welcome|well|yeah|yes) "
)
_QUANTIFIER = re.compile(
    r"((the|these|those|so|too|very|quite|not) )?(a )?"
    r"(many|several|few|numerous|countless) (more )?"
    r"|(quite )?an? (whole |large |small |good |great |huge |awful )?"
    r"(lot|couple|number|bunch|handful|load|ton|deal) of |such an? "
    r"|((tens|hundreds) of )?(lots|loads|plenty|tons|dozens|hundreds|thousands|[mb]illions) of "
    r"|((so|too) )?(much|some) (more |fewer )?|(all|both|most|more|fewer|enough) "
)


def name_words(dialogue: Dialogue, mention: Mention) -> list[Word]:
    """The words that say who or what is meant. No words, if that is in doubt."""
    words = _without_greeting(dialogue, fluent(words_of(dialogue, mention)), mention.end)
    words = _without_quantifier(dialogue, words)
    return [] if is_pronoun([word.form for word in words]) else words


def fluent(words: list[Word]) -> list[Word]:
    """Without hesitations, repeats and false starts. No words, if one that counts was cut off."""
    words = _without_hesitations([_unstammered(word) for word in words])
    kept: list[Word] = []
    fragment = ""
    for index, word in enumerate(words):
        if _is_fragment(words, index):
            fragment = word.form.rstrip(DASHES).lower()
        elif not fragment or word.form not in _PAUSES:
            start = _restart(kept, words[index : index + _LONGEST_REPEAT], bool(fragment))
            is_mended = start < len(kept) or word.form.lower().startswith(fragment[:2])
            if len(fragment) > 2 and not is_mended:
                return []  # It may be a whole word, which the name needs: "the ADX- 16 trial".
            kept[start:], fragment = [word._replace(spaced=True) if fragment else word], ""
    # What broke off last was the head: "the red va-".
    return [] if fragment else kept


def _unstammered(word: Word) -> Word:
    """The last try of "J-J-John"."""
    if "-" not in word.written or _PREFIXED.fullmatch(word.written):
        return word
    parts, first = word.written.lower().split("-"), 0
    while parts[first].isalpha() and "".join(parts[first + 1 : first + 2]).startswith(parts[first]):
        first += 1
    if not first or (first == 1 and parts[0] == parts[1] and parts[0] in _DOUBLED):
        return word
    written = word.written.split("-", first)[-1]
    return word._replace(written=written, form=written.lower())


def _without_hesitations(words: list[Word]) -> list[Word]:
    """With the commas around them. After a number, "mm" is a unit."""
    dropped = set()
    for index, word in enumerate(words):
        if word.form in lexicon.HESITATIONS and not (index and words[index - 1].form[-1].isdigit()):
            near = range(max(index - 1, 0), min(index + 2, len(words)))
            dropped |= {index, *(at for at in near if words[at].form in _PAUSES)}
    return [word for index, word in enumerate(words) if index not in dropped]


def _is_fragment(words: list[Word], index: int) -> bool:
    written = words[index].written
    if not written[0].isalpha():
        return False
    after = [word.form for word in words[index + 1 : index + 4]]
    if written[-1] in DASHES:
        # The hyphen of "pre- and post-war" stands for a word.
        is_listed = after[1:] and after[0] in ("and", "or", "to") and "-" in after[1][:-1]
        return not is_listed
    # With no mark, "the re remote" is told by its letters, and so is "Pri... Priya".
    is_paused = bool(after) and after[0] in _PAUSES - {","}
    following = "".join(after[is_paused : is_paused + 1])
    is_stub = written.islower() and lexicon.is_content(written) and written != following
    return (is_paused or is_stub) and following.startswith(written.lower())


def _restart(kept: list[Word], coming: list[Word], is_broken: bool) -> int:
    """How many of the words so far stand, given that the coming ones may say the last again."""
    end = len(kept) - (bool(kept) and kept[-1].form in _PAUSES)
    form = coming[0].form
    for start in range(end - 1, max(end - _LONGEST_REPEAT, 0) - 1, -1):
        said = [word.form for word in kept[start:end]]
        if said[0] == form and form[0].isalpha() and form not in _DOUBLED:
            is_again = is_broken or said == [word.form for word in coming[: len(said)]]
        elif is_broken:  # "a gre- the red van"
            is_again = {form, said[0]} <= lexicon.DETERMINERS
        else:  # "a the van", but not "vitamin A, the pill"
            is_again = start == len(kept) - 1 and {form, kept[-1].written} <= lexicon.ARTICLES
        if is_again:
            return start
    return len(kept)


def _opening(pattern: re.Pattern[str], dialogue: Dialogue, words: list[Word]) -> re.Match | None:
    """The match at a phrase's start, unless its capital makes it a name: "I like Hello Kitty"."""
    found = pattern.match("".join(f"{word.form} " for word in words[:5]))
    return None if not found or is_name_part(dialogue, words[0].token) else found


def _without_greeting(dialogue: Dialogue, words: list[Word], end: int) -> list[Word]:
    while found := _opening(_GREETING, dialogue, words):
        rest = words[found[0].count(" ") :]
        if rest and rest[0].form in _PAUSES | {"!"}:
            rest = rest[1:]
        elif rest and rest[0].written[0].isupper():
            # "Hello Priya, ..." greets her, but "Hello Fresh delivers" may be a firm.
            is_last = dialogue.turn_of(end) != dialogue.turn_of(end - 1)
            after = "" if is_last else dialogue.words[end].lower()
            if after.isalnum() and after not in lexicon.SUBJECTS | SECOND:
                return []
        elif not found["sure"] and not (rest and rest[0].form in lexicon.DETERMINERS):
            break  # "welcome packs"
        words = rest
    return words


def _without_quantifier(dialogue: Dialogue, words: list[Word]) -> list[Word]:
    """Once met, "many tourists" are "the tourists". "Many of the tourists" are not."""
    if found := _opening(_QUANTIFIER, dialogue, words):
        rest, is_whole = words[found[0].count(" ") :], found[0] in ("all ", "both ")
        if is_whole and rest and rest[0].form == "of":
            rest = rest[1:]
        forms = [word.form for word in rest]
        if not rest or forms[0] in ("of", "than") or "ago" in forms:
            return []
        if found[0] == "all " and rest[0].written.istitle():
            return []  # It may be a name: "All Saints".
        if forms[0] in lexicon.DETERMINERS:
            return rest if is_whole else []
        if found[0] == "both " and "and" in forms:
            return rest
        the = words[0]._replace(written="the", form="the")
        return [] if is_pronoun(forms) else [the, *rest]
    first = next((word.form for word in words if word.form not in ("almost", "nearly")), "")
    return [] if first in lexicon.QUANTIFIERS else words
