"""What a sheet says of a pronoun. Places count characters, so they hold for any tokeniser."""

from dataclasses import dataclass
from typing import NamedTuple

from ...dialogue import Dialogue, Location

# The answers that point at nothing in the text.
NOTHING, NEW, GROUP, NO_PRONOUN, UNKNOWN = VERDICTS = "-", "new", "group", "x", "?"


@dataclass(frozen=True, slots=True)
class Answer:
    """phrases: the noun phrase that the pronoun stands for, or several that it takes together.

    sentences: the sentences that it points at, for discourse deixis.
    same: an earlier pronoun with the same referent.
    verdict: one of `VERDICTS`.
    confidence: the model's, if this is its guess.
    """

    pronoun: Location
    phrases: tuple[Location, ...] = ()
    sentences: tuple[Location, ...] = ()
    speaker: str | None = None
    same: Location | None = None
    verdict: str | None = None
    confidence: float | None = None


class Labelled(NamedTuple):
    """A conversation, the place of each of its sentences, and answers in the order of the text."""

    dialogue: Dialogue
    sentences: tuple[Location, ...]
    answers: tuple[Answer, ...]
