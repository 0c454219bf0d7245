"""A mention's words as they were written, so that a name keeps its case and its hyphens."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from ..dialogue import Dialogue, Mention
from . import lexicon
from .spelling import normalise, touches_previous
from .words import DASHES, PRONOUNS

_JOINERS = frozenset("-‐‑/")
_GRAMMAR = lexicon.FUNCTION_WORDS | lexicon.QUANTIFIERS | PRONOUNS
_FALSE_START = re.compile(rf"([^\W\d_]+)( ?)[{DASHES}]+ \1\w", re.IGNORECASE)
# After a hyphen, these and participles make an adjective of a whole name: "London-based".
_SUFFIXES = frozenset("free friendly like only related specific style type wide".split())


class Word(NamedTuple):
    """form: what to look up in the word lists; a name's "US" or "Who" is in none of them."""

    token: int
    written: str
    form: str
    spaced: bool


def words_of(dialogue: Dialogue, mention: Mention) -> list[Word]:
    """A compound like "x-ray" is one word, and so is "Pri-", however they were tokenised."""
    start, end, tokens = mention.start, mention.end, dialogue.words
    while is_joined(dialogue, end + 1) and not _is_suffix(tokens[end + 1].lower()):
        end += 2
    end += is_cut_off(dialogue, end - 1)
    words: list[Word] = []
    for token in range(start, end):
        text = tokens[token]
        goes_on = is_joined(dialogue, token) or is_joined(dialogue, token + 1)
        if words and (goes_on or is_cut_off(dialogue, token - 1)):
            text = words[-1].written + text
            words[-1] = words[-1]._replace(written=text, form=text.lower())
        elif len(parts := text.split()) > 1:  # Merged by a host.
            words += (Word(token, part, normalise(part), True) for part in parts)
        elif text.strip("*"):
            numeral = text == "I" and start < token == end - 1 and tokens[token - 1].istitle()
            # "This one" may just start a sentence anew; "My Little Pony" goes on in capitals.
            is_cased = token > start or text[1:].isupper() or tokens[end - 1].istitle()
            named = numeral or (
                text.lower() in _GRAMMAR and is_cased and is_name_part(dialogue, token)
            )
            form = text if named else normalise(text)
            words.append(Word(token, text, form, not touches_previous(dialogue, token)))
    return words


def join_words(words: Iterable[Word]) -> str:
    return "".join(" " * word.spaced + word.written for word in words).lstrip()


def is_cut_off(dialogue: Dialogue, token: int) -> bool:
    """Whether a dash follows this word at once, and is no compound's: "we- we", "Pri--Priya"."""
    words = dialogue.words
    if token + 1 >= len(words) or words[token + 1].strip(DASHES) or not words[token].isalpha():
        return False
    if not touches_previous(dialogue, token + 1) or is_joined(dialogue, token + 2):
        return False
    # A long dash also sets off an aside, after a whole word.
    is_resumed = "".join(words[token + 2 : token + 3]).lower().startswith(words[token].lower())
    return words[token + 1] in _JOINERS or is_resumed


def is_false_start(dialogue: Dialogue, mention: Mention) -> bool:
    """Whether a mention ends in a piece of the next word: "Pri- Priya", "he- hello"."""
    last = mention.end - 1 - (not dialogue.words[mention.end - 1].strip(DASHES))
    found = _FALSE_START.match(" ".join(dialogue.words[last : last + 3]))
    # A dash that stands free is no cut: "I got it - items and all".
    return found is not None and (not found[2] or touches_previous(dialogue, last + 1))


def is_joined(dialogue: Dialogue, token: int) -> bool:
    """Whether a token goes on from the hyphen or the slash of a compound."""
    return (
        1 < token < len(dialogue.words)
        and dialogue.words[token - 1] in _JOINERS
        and dialogue.words[token][0].isalnum()
        and touches_previous(dialogue, token - 1)
        and touches_previous(dialogue, token)
    )


def is_name_part(dialogue: Dialogue, token: int) -> bool:
    """Whether a word has capitals that its place does not explain: "IT", "The Last of Us"."""
    word, turn = dialogue.words[token], dialogue.turn_of(token)
    if word.islower() or word == "I":
        return False
    first, end = dialogue.turn_starts[turn : turn + 2]
    near = dialogue.words[max(first, token - 2) : min(end, token + 3)]
    if word.isupper() and len(word) > 1:
        return not "".join(near).isupper()
    if token == first or not dialogue.words[token - 1].isalnum():
        return False
    sentences = dialogue.turns[turn].sentences
    index = bisect_left(sentences, token - first, key=lambda sentence: sentence.start)
    return index == len(sentences) or sentences[index].start != token - first


def _is_suffix(word: str) -> bool:
    return word in _SUFFIXES or lexicon.is_participle(word)
