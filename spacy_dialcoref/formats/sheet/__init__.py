"""The pronoun sheet: a conversation in numbered lines, and an answer for each marked pronoun."""

from .answers import Answer, Labelled
from .corrections import corrected
from .questions import review_sheet
from .reader import opens_sheet, read_checked, read_sheet, sheet_faults
from .writer import write_sheet

__all__ = [
    "Answer",
    "Labelled",
    "corrected",
    "opens_sheet",
    "read_checked",
    "read_sheet",
    "review_sheet",
    "sheet_faults",
    "write_sheet",
]
