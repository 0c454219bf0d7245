"""CoNLL-U with coreference in the MISC column, as in CorefUD and GUM (see docs/formats.md)."""

from .reader import read_corefud
from .writer import write_corefud

__all__ = ["read_corefud", "write_corefud"]
