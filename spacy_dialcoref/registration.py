"""The target of the package's spaCy entry point: importing it registers everything."""

from .pipeline import make_dialogue_coref
from .training import corpus, distillation, encoded, stages

__all__ = ["corpus", "distillation", "encoded", "make_dialogue_coref", "stages"]
