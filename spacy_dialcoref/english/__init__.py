"""Every rule about the language: word classes, quotations, speakers and what to call an entity."""

from .describe import Claim, describe_entities, find_claims, with_participants
from .speakers import Speakers

__all__ = ["Claim", "Speakers", "describe_entities", "find_claims", "with_participants"]
