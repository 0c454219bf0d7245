"""Where a dialogue and its annotations live on a Doc, and the way there and back."""

from .conversion import annotated_doc, dialogue_doc, to_dialogue
from .extensions import install_extensions

install_extensions()

__all__ = ["annotated_doc", "dialogue_doc", "install_extensions", "to_dialogue"]
