"""What rewriting returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["identity", "agreement", "deixis", "bridging"]


@dataclass(frozen=True, slots=True)
class Edit:
    """A replacement of half-open character offsets in one turn's original text.

    entity: the id of the entity that is meant (a bridge's anchor); None for discourse deixis.
    kind: the link that is spelled out, or "agreement" for a word that changed with its pronoun.
    """

    turn: int
    start: int
    end: int
    original: str
    replacement: str
    entity: str | None
    score: float
    kind: Kind = "identity"


@dataclass(frozen=True, slots=True)
class RewrittenTurn:
    """A turn's new text, and the edits that made it, in order and never overlapping."""

    speaker: str | None
    text: str
    edits: tuple[Edit, ...] = ()


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join([*pieces, text[position:]])


def rounded(score: float) -> float:
    return round(score, 4)


def confidence(score: float | None) -> float:
    """A link with no score was given, not predicted."""
    return 1.0 if score is None else score
