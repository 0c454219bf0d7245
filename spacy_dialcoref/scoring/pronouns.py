"""Whether pronouns get the right noun phrase, and "you" the right participant (docs/scoring.md)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..dialogue import Dialogue, Mention, is_checked
from ..english.words import SECOND, THIRD, is_pronoun

Pairs = Sequence[tuple[Dialogue, Dialogue]]
# How many answers are right, how many were given, and how many the key has.
Tally = tuple[int, int, int]

# A reflexive is never in doubt.
_SCORED = frozenset(word for word in THIRD if "sel" not in word and word.isalpha())


class Judged(NamedTuple):
    confidence: float | None
    right: bool


def score_pronouns(pairs: Pairs) -> dict[str, float]:
    """Pronoun F: precision is over the key's third-person pronouns that the response answers."""
    return measures(*add_up(count_pronouns(*pair) for pair in pairs))


def count_pronouns(key: Dialogue, response: Dialogue) -> Tally:
    return tally(judge_pronouns(key, response), sum(map(bool, named_pronouns(key).values())))


def judge_pronouns(key: Dialogue, response: Dialogue) -> Iterator[Judged]:
    """A pronoun's answer is the nearest noun phrase before it in its entity."""
    ours = {pronoun: (pronoun.score, own) for pronoun, own in named_pronouns(response).items()}
    for pronoun, phrases in named_pronouns(key).items():
        score, answers = ours.get(pronoun, (None, ()))
        if answers:
            yield Judged(score, any(agree(answers[-1], phrase) for phrase in phrases))


def score_addressees(pairs: Pairs) -> dict[str, float]:
    """Among three or more speakers, whether a "you" that is given to a participant means them."""
    return measures(*add_up(count_addressees(*pair) for pair in pairs))


def count_addressees(key: Dialogue, response: Dialogue) -> Tally:
    return tally(judge_addressees(key, response), len(list(judge_addressees(key, key))))


def judge_addressees(key: Dialogue, response: Dialogue) -> Iterator[Judged]:
    meant = {m: entity.participant for entity in key.entities for m in entity.mentions}
    for entity in response.entities if len(key.speakers) > 2 else ():
        for mention in entity.mentions if entity.participant is not None else ():
            if mention in meant and key.text_of(mention).lower() in SECOND:
                yield Judged(mention.score, meant[mention] == entity.participant)


def named_pronouns(dialogue: Dialogue) -> dict[Mention, tuple[Mention, ...]]:
    """Each third-person pronoun, with the noun phrases before it in its entity."""
    found = {}
    for entity in dialogue.entities:
        phrases: tuple[Mention, ...] = ()
        for mention in entity.mentions:
            words = dialogue.words[mention.start : mention.end]
            if not is_pronoun(words):
                phrases += (mention,)
            elif words[0].lower() in _SCORED and is_checked(mention):
                found[mention] = phrases
    return found


def agree(one: Mention, other: Mention) -> bool:
    """Whether two phrases end on the same word, or overlap in half the words of the longer."""
    longer = max(one.end - one.start, other.end - other.start)
    return one.end == other.end or 2 * overlap(one, other) >= longer


def overlap(one: Mention, other: Mention) -> int:
    return min(one.end, other.end) - max(one.start, other.start)


def tally(answers: Iterable[Judged], wanted: int) -> Tally:
    right = [answer.right for answer in answers]
    return sum(right), len(right), wanted


def add_up(tallies: Iterable[Tally]) -> Tally:
    right, found, wanted = map(sum, zip((0, 0, 0), *tallies, strict=True))
    return right, found, wanted


def measures(right: int, found: int, wanted: int) -> dict[str, float]:
    return {
        "precision": right / found if found else 0.0,
        "recall": right / wanted if wanted else 0.0,
        "f1": 2 * right / (found + wanted) if right else 0.0,
    }
