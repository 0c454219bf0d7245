"""GUM (Zeldes, 2017), brought as close to CODI-CRAC's scheme as its links and syntax allow.

docs/data.md lists the rules.
"""

from .links import read_gum

__all__ = ["read_gum"]
