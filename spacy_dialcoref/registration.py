"""The target of the package's spaCy entry point: importing it registers everything."""

# ruff: noqa: F401
from collections.abc import Callable
from importlib import import_module
from typing import Any

from spacy.language import Language
from spacy.util import registry

from .annotations import tokenizer
from .encoder import layer, listener
from .follow_ups import chooser
from .heads import architectures
from .papers import systems, tagging
from .pipeline import (
    addressee,
    bridging,
    deixis,
    mentions,
    nonref,
    segmenter,
    splitter,
    transformer,
    whole,
)
from .pipeline.coref import make_dialogue_coref


class _Deferred:
    """A function of `training`, which is imported only once a config names it."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self.__name__ = module, name

    @property
    def __wrapped__(self) -> Callable:
        """Where spaCy finds the signature, to check a config and fill in its defaults."""
        return getattr(import_module(f".training.{self._module}", __package__), self.__name__)

    def __call__(self, *arguments: Any, **settings: Any) -> Any:
        return self.__wrapped__(*arguments, **settings)


registry.readers("dialcoref.Corpus.v1", func=_Deferred("corpus", "create_corpus"))
registry.readers("dialcoref.Mixture.v1", func=_Deferred("corpus", "create_mixture"))
registry.readers("dialcoref.Encoded.v1", func=_Deferred("encoded", "create_encoded"))
registry.readers("dialcoref.WithMentions.v1", func=_Deferred("stages", "create_with_mentions"))
registry.callbacks("dialcoref.StartFrom.v1", func=_Deferred("stages", "create_start_from"))
registry.callbacks(
    "dialcoref.TakeComponents.v1", func=_Deferred("stages", "create_take_components")
)


@Language.factory(
    "distiller",
    default_config={
        "teacher": "en_dialcoref",
        "loss_weight": 30.0,
        "annotated": True,
        "cache": None,
    },
)
def make_distiller(
    nlp: Language, name: str, teacher: str, loss_weight: float, annotated: bool, cache: str | None
) -> Callable:
    from .training.distillation import Distiller
    from .training.teacher import Teacher

    return Distiller(
        name, teacher=Teacher(teacher, cache), loss_weight=loss_weight, annotated=annotated
    )
