"""Choose the edits, and apply those that are confident enough."""

from collections.abc import Iterator
from typing import Literal

from ..dialogue import Dialogue, Resolved, dialogue_of
from ..english.verbatim import verbatim_tokens
from ..errors import DialcorefError
from .bracketing import add_brackets
from .edits import Edit, RewrittenTurn, apply_edits
from .names import Namer
from .replacing import Replacement, replace_mentions
from .targets import Participants, Scope, pronouns_left

Style = Literal["replace", "brackets"]
# Every kind of edit must be right nine times in ten at this: see `python -m scripts.edits`.
DEFAULT_THRESHOLD = 0.8


def rewrite(
    dialogue: Resolved,
    *,
    style: Style = "replace",
    threshold: float = DEFAULT_THRESHOLD,
    participants: Participants = True,
    descriptions: bool = False,
) -> list[RewrittenTurn]:
    """Spell out the pronouns of every turn. One that can't be replaced grammatically is left.

    dialogue: a resolved Doc or Dialogue.
    style: "replace" puts a name in the pronoun's place; "brackets" puts it after the pronoun,
        and also shows discourse deixis and bridging.
    threshold: the lowest confidence at which an edit is made.
    participants: which of "I", "you" and "we" are spelled out; True for all, False for none.
    descriptions: also spell out short definite descriptions, such as "that one".
    """
    if style not in ("replace", "brackets"):
        raise DialcorefError(f"style must be 'replace' or 'brackets', not {style!r}")
    check_threshold(threshold)
    dialogue = dialogue_of(dialogue)
    scope = Scope(pronouns_left(participants), descriptions, verbatim_tokens(dialogue))
    namer = Namer(dialogue, scope)
    if style == "brackets":
        candidates = list(add_brackets(dialogue, scope, namer))
    else:
        candidates = [e for one in replace_mentions(dialogue, scope, namer) for e in one.edits]
    edits: list[list[Edit]] = [[] for _ in dialogue.turns]
    # The threshold comes last, so that raising it can only take edits away.
    for edit in sorted(candidates, key=lambda edit: edit.start):
        if edit.score >= threshold:
            edits[edit.turn].append(edit)
    return [
        RewrittenTurn(turn.speaker, apply_edits(turn.text, own), tuple(own))
        for turn, own in zip(dialogue.turns, edits, strict=True)
    ]


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise DialcorefError(f"threshold must be between 0 and 1, not {threshold}")


def replacements(dialogue: Dialogue) -> Iterator[Replacement]:
    """What the replace style would do at any threshold, with what each edit takes to be meant."""
    scope = Scope(frozenset(), False, verbatim_tokens(dialogue))
    return replace_mentions(dialogue, scope, Namer(dialogue, scope))
