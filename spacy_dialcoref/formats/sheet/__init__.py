"""The pronoun sheet: a conversation in numbered lines, and an answer for each marked pronoun."""

from .answers import Answer, Labelled
from .reader import read_sheet, sheet_faults
from .writer import write_sheet

__all__ = ["Answer", "Labelled", "read_sheet", "sheet_faults", "write_sheet"]
