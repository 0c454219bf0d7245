"""Spell out what the pronouns of a resolved conversation mean, turn by turn or in chunks."""

from .chunking import Chunk, chunks
from .doubts import Guess, Unresolved, unresolved
from .edits import Edit, RewrittenTurn
from .rewriter import DEFAULT_THRESHOLD, Style, rewrite

__all__ = [
    "DEFAULT_THRESHOLD",
    "Chunk",
    "Edit",
    "Guess",
    "RewrittenTurn",
    "Style",
    "Unresolved",
    "chunks",
    "rewrite",
    "unresolved",
]
