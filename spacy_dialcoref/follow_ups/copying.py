"""Saying an earlier phrase again, as the speaker of the newest turn would."""

from typing import Literal, NamedTuple

from ..dialogue import Mention
from ..english import lexicon
from ..english.disfluency import fluent
from ..english.wordforms import join_words, words_of
from . import morphology
from .talk import Talk
from .topics import OPENERS, Topic

Number = Literal["singular", "plural"]


class Phrase(NamedTuple):
    """ "a heat pump for a flat" is the opener "a", "heat", the head "pump", and the rest.

    is_common: whether the head is a common noun, whose number may change.
    """

    opener: str
    before: str
    head: str
    after: str
    is_common: bool

    @property
    def bare(self) -> str:
        return self.before + self.head + self.after

    @property
    def whole(self) -> str:
        return f"{self.opener} {self.bare}".lstrip()

    @property
    def is_plural(self) -> bool:
        return morphology.is_plural(self.head.lower())

    def in_number(self, number: Number) -> "Phrase":
        if not self.is_common:
            return self
        if number == "singular":
            return self._replace(head=morphology.singular(self.head))
        opener = "" if self.opener in {"a", "an"} else self.opener
        return self._replace(opener=opener, head=morphology.plural(self.head))

    def unqualified(self) -> "Phrase":
        """After "the blue kettle", "the red one" is a red kettle, and not a blue one."""
        first, space, rest = self.before.partition(" ")
        return self._replace(before=rest) if space and morphology.is_gradable(first) else self

    def indefinite(self) -> "Phrase":
        word = self.bare.split()[0].split("-")[0]
        if word[:2].isupper():  # Read letter by letter.
            has_vowel = word[0] in "AEFHILMNORSX"
        else:
            word = word.lower()
            has_vowel = word.startswith((*"aeiou", "hour", "hones")) and not word.startswith(
                ("eu", "one", "uni", "use", "usu", "uti", "uku")
            )
        return self._replace(opener="an" if has_vowel else "a")


def copy_topic(talk: Talk, topic: Topic) -> Phrase:
    if not topic.parts:
        return copy_phrase(talk, topic.source(talk))
    first, second = (copy_topic(talk, part) for part in topic.parts)
    return Phrase(first.opener, f"{first.bare} and ", second.whole, "", False)


def copy_phrase(talk: Talk, span: Mention) -> Phrase:
    has_opener = talk.words[span.start] in OPENERS and not talk.stems[span.start]
    start = span.start + has_opener
    cuts = (
        at
        for at in range(start + 1, span.end)
        if talk.words[at] in lexicon.PREPOSITIONS and talk.words[at - 1] != "-"
    )
    head = next(cuts, span.end) - 1
    turn, left, right = talk.dialogue.locate(Mention(start, span.end))
    _, head_left, head_right = talk.dialogue.locate(Mention(head, head + 1))
    text = talk.dialogue.turns[turn].text
    if not has_opener and _has_borrowed_capital(talk, start):
        text = text[:left] + text[left].lower()[0] + text[left + 1 :]
    edges = (left, head_left), (head_left, head_right), (head_right, right)
    before, noun, after = (text[a:b].replace("\n", " ").replace("\r", "") for a, b in edges)
    said = words_of(talk.dialogue, span)
    if (words := fluent(said)) and words != said:
        words = words[words[0].form in OPENERS and has_opener :]
        if own := [word for word in words if word.token <= head]:
            noun, whole = own[-1].written, join_words(own)
            before, after = whole.removesuffix(noun), join_words(words).removeprefix(whole)
    # An abbreviation has a plural too: "VPNs".
    is_common = (noun.islower() or noun[:2].isupper()) and not noun.endswith("ing")
    is_common &= "and" not in talk.words[start:head] and not talk.words[start].endswith("ing")
    return Phrase(_opener(talk, span, turn) if has_opener else "", before, noun, after, is_common)


def _opener(talk: Talk, span: Mention, turn: int) -> str:
    word, turns = talk.words[span.start], talk.dialogue.turns
    if word in {"a", "an"}:
        # "What is a cog?" is about any cog, and "I rented a van." about one van.
        return word if turns[turn].text.rstrip()[-1] != "." else "the"
    if word == "the":
        is_title = talk.written[span.start] == "The" and talk.beside(span.start, -1) in {"*", "_"}
        return "The" if is_title else word
    if turns[turn].speaker == turns[-1].speaker:
        return word
    swapped = {"my": "your", "your": "my"} if len(talk.dialogue.speakers) == 2 else {}
    return swapped.get(word, "the")


def _has_borrowed_capital(talk: Talk, at: int) -> bool:
    """ "Jaguars live there" gives "jaguars", but "Notion is free" keeps its name."""
    word = talk.words[at]
    if at not in talk.sentence_starts or talk.is_name(at) or not talk.written[at].istitle():
        return False
    if talk.beside(at, 1) and talk.is_name(at + 1):
        return False
    is_capital_elsewhere = any(
        talk.is_name(i) for i, other in enumerate(talk.words) if other == word
    )
    classes = morphology.lemmas(word)
    is_ordinary = word in talk.written or morphology.is_plural(word) or word.endswith("ing")
    return (is_ordinary or "NOUN" not in classes) and not is_capital_elsewhere
