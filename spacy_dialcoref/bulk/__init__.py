"""Resolving many conversations: from folders, in several processes or on Ray, and after a stop."""

from .cluster import resolve_dataset

__all__ = ["resolve_dataset"]
