"""Identity coreference, discourse deixis and bridging in dialogue, as spaCy components."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .dialogue import Bridge, Candidate, Deixis, Dialogue, Entity, Mention, Turn
from .errors import DialcorefError, DialcorefWarning, InputError

if TYPE_CHECKING:
    from .annotations import annotated_doc, dialogue_doc, to_dialogue
    from .annotations.notebook import show
    from .follow_ups.standalone import follow_up, standalone
    from .formats import read
    from .formats.native.writer import to_json
    from .live import LiveConversation
    from .rewriting import chunks, rewrite, unresolved

# Imported on first use: spaCy brings torch with it, and reading or scoring a file needs neither.
_LAZY = {
    "LiveConversation": "live",
    "annotated_doc": "annotations",
    "chunks": "rewriting",
    "dialogue_doc": "annotations",
    "follow_up": "follow_ups.standalone",
    "read": "formats",
    "rewrite": "rewriting",
    "show": "annotations.notebook",
    "standalone": "follow_ups.standalone",
    "to_dialogue": "annotations",
    "to_json": "formats.native.writer",
    "unresolved": "rewriting",
}

__all__ = [
    "Bridge",
    "Candidate",
    "Deixis",
    "DialcorefError",
    "DialcorefWarning",
    "Dialogue",
    "Entity",
    "InputError",
    "LiveConversation",
    "Mention",
    "Turn",
    "annotated_doc",
    "chunks",
    "dialogue_doc",
    "follow_up",
    "read",
    "rewrite",
    "show",
    "standalone",
    "to_dialogue",
    "to_json",
    "unresolved",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)
