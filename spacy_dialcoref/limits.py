"""How large the input may be. Each limit is far above real use, and can be raised."""

import os
from dataclasses import dataclass, field
from typing import Any

from .dialogue import Dialogue
from .errors import DialcorefError, InputError

_UNITS = {
    "file_bytes": "bytes",
    "nesting": "levels of nesting",
    "turn_characters": "characters",
    "conversation_characters": "characters",
    "conversation_turns": "turns",
}


def _limit(name: str, default: int) -> Any:
    def from_environment() -> int:
        value = os.environ.get(_variable(name), "").strip() or str(default)
        if not value.isdecimal() or not int(value):
            raise DialcorefError(f"{_variable(name)} must be a whole number above 0, not {value!r}")
        return int(value)

    return field(default_factory=from_environment)


def _variable(name: str) -> str:
    return f"DIALCOREF_MAX_{name.upper()}"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A limit that is not given comes from its variable, such as DIALCOREF_MAX_NESTING, if set.

    file_bytes: for a file that has to be read whole, and for one line of a file that is streamed.
    """

    file_bytes: int = _limit("file_bytes", 200_000_000)
    nesting: int = _limit("nesting", 100)
    turn_characters: int = _limit("turn_characters", 1_000_000)
    conversation_characters: int = _limit("conversation_characters", 10_000_000)
    conversation_turns: int = _limit("conversation_turns", 500_000)

    def check(
        self, name: str, size: int, what: str, source: str | None = None, line: int | None = None
    ) -> None:
        """Refuse `what` if its size is past the limit of that name."""
        if size > (limit := getattr(self, name)):
            raise InputError(
                f"{what} is over the limit of {limit:,} {_UNITS[name]}; "
                f"to raise it, set the environment variable {_variable(name)}",
                source,
                line,
            )


def check_dialogue(
    dialogue: Dialogue, source: str | None = None, limits: Limits | None = None
) -> None:
    """Raise InputError if the conversation, or one of its turns, is too long."""
    limits = limits or Limits()
    what = f"conversation {dialogue.id!r}" if dialogue.id else "the conversation"
    limits.check("conversation_turns", len(dialogue.turns), what, source)
    lengths = [len(turn.text) for turn in dialogue.turns]
    longest = max(lengths, default=0)
    if longest:
        turn = f"turn {lengths.index(longest) + 1} of {what}"
        limits.check("turn_characters", longest, turn, source)
    limits.check("conversation_characters", sum(lengths), what, source)
