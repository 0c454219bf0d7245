"""Transcripts and corpora in, corpora and JSON out."""

from .reading import read
from .table import FORMATS

__all__ = ["FORMATS", "read"]
