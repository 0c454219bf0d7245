"""Who an entity is: which speaker, if any, and what to call it."""

from .describe import describe_entities, name_entity
from .speakers import Cast

__all__ = ["Cast", "describe_entities", "name_entity"]
