"""The official scorer's options."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Mode:
    """What is scored. The default is the setting of the CODI-CRAC shared tasks.

    remove_singletons: leave out entities of one mention, on both sides.
    remove_split_antecedents: ignore `Entity.members`.
    only_split_antecedents: score nothing but the members. This overrides the two above.
    use_min: match by the key's `Min` attribute. It is the only option that deixis follows.
    """

    remove_singletons: bool = False
    remove_split_antecedents: bool = False
    only_split_antecedents: bool = False
    use_min: bool = False


DEFAULT = Mode()
