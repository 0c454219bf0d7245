"""Every rule about the language: word classes, quotations, speakers and what to call an entity."""

from .describe import describe_entities
from .speakers import Speakers

__all__ = ["Speakers", "describe_entities"]
