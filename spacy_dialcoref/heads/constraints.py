"""Rules that keep two pronouns apart, given who said them (Li et al., 2022, section 2.2)."""

from itertools import product

import torch
from torch import Tensor

from ..errors import DialcorefError
from .word_table import Group, Rows, look_up

# literal: the paper's, where a span that starts with a pronoun ("my lord") counts as the pronoun.
# bare: one-word spans only.
# dialogue: bare, but not in quotations, and among three or more speakers two may share a "you".
READINGS = ("none", "literal", "bare", "dialogue")
_PERSONS = (Group.FIRST, Group.SECOND, Group.MASCULINE, Group.FEMININE)
_LONGEST_LITERAL = 5
# What it costs to join two people's "my flight". Siblings do share "my mother", so it is no ban.
OTHER_OWNER_COST = 12.0


def _forbidden() -> Tensor:
    """Indexed by same speaker, then by each span's group and whether it is a bare possessive."""
    table = torch.zeros(2, len(Group), 2, len(Group), 2, dtype=torch.bool)
    for one, other in product(_PERSONS, _PERSONS):
        table[1, one, :, other, :] = one != other  # C1
        table[0, one, :, other, :] = one == other and one <= Group.SECOND  # C2
    for place, opposite in ((Group.HERE, Group.THERE), (Group.THERE, Group.HERE)):  # C3
        table[:, place, :, [Group.THEY, Group.IT, opposite], :] = True
        table[:, place, :, :, 1] = True
    return (table | table.permute(0, 3, 4, 1, 2)).reshape(2, len(Group) * 2, len(Group) * 2)


_FORBIDDEN = _forbidden()


def check_reading(reading: str) -> str:
    if reading not in READINGS:
        raise DialcorefError(f"Unknown constraints {reading!r}. Choose from {READINGS}.")
    return reading


def conflicts(anaphors: Rows, antecedents: Rows, *, reading: str) -> Tensor:
    """Mark the candidates that a rule forbids. Returns a boolean (anaphors, candidates)."""
    same_speaker = anaphors.speaker == antecedents.speaker
    if reading == "none":
        return torch.zeros_like(same_speaker)
    found = _is_forbidden(same_speaker, _code(anaphors, reading), _code(antecedents, reading))
    if reading == "dialogue":
        both_you = (anaphors.group == Group.SECOND) & (antecedents.group == Group.SECOND)
        found &= ~(both_you & anaphors.crowded.bool())
    return found


def other_owners(anaphors: Rows, antecedents: Rows) -> Tensor:
    """C1 and C2 for the possessives that open two phrases. Returns (anaphors, candidates)."""
    one, other = (
        spans.rule_group * (spans.possessive * (spans.width > 1) * (spans.quoted == 0))
        for spans in (anaphors, antecedents)
    )
    found = _is_forbidden(anaphors.speaker == antecedents.speaker, one * 2, other * 2)
    return found & ~((one == Group.SECOND) & (other == Group.SECOND) & anaphors.crowded.bool())


def _is_forbidden(same_speaker: Tensor, one: Tensor, other: Tensor) -> Tensor:
    """One table look-up, not a branch per rule: a meeting has millions of pairs."""
    size = _FORBIDDEN.shape[1]
    return look_up(_FORBIDDEN.to(one.device).flatten(), (same_speaker * size + one) * size + other)


def _code(spans: Rows, reading: str) -> Tensor:
    applies = bare = spans.width == 1
    if reading == "literal":
        applies = bare | ((spans.rule_group <= Group.FEMININE) & (spans.width <= _LONGEST_LITERAL))
    elif reading == "dialogue":
        applies = bare & (spans.quoted == 0)
    return (spans.rule_group * 2 + spans.possessive * bare) * applies
