"""The target of the package's spaCy entry point: importing it registers everything."""

from .pipeline import make_dialogue_coref
from .training import corpus, distillation, stages

__all__ = ["corpus", "distillation", "make_dialogue_coref", "stages"]
