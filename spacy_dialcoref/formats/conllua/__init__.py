"""CONLL-UA, the format of the Universal Anaphora initiative and the CODI-CRAC corpora."""

from .reader import read_conllua
from .writer import write_conllua

__all__ = ["read_conllua", "write_conllua"]
