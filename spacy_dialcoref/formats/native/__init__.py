"""Our own JSON: a conversation on each line, with spans as character offsets into turns."""

from .reader import from_json, is_native
from .writer import to_json, write_json

__all__ = ["from_json", "is_native", "to_json", "write_json"]
