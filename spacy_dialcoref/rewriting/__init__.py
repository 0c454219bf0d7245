"""Spell out what the pronouns of a resolved Dialogue mean, turn by turn."""

from .edits import Edit, RewrittenTurn
from .rewriter import DEFAULT_THRESHOLD, Style, rewrite

__all__ = ["DEFAULT_THRESHOLD", "Edit", "RewrittenTurn", "Style", "rewrite"]
