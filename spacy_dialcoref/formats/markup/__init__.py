"""Annotated dialogues in a bracket notation that is quick to write (docs/markup.md)."""

from .reader import read_notation
from .syntax import opens_notation
from .writer import write_markup

__all__ = ["opens_notation", "read_notation", "write_markup"]
