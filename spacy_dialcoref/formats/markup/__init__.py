"""Annotated dialogues in a bracket notation that is quick to write (docs/formats.md)."""

from .grammar import opens_notation
from .reader import read_notation
from .writer import write_markup

__all__ = ["opens_notation", "read_notation", "write_markup"]
