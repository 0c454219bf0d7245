"""The components' scorers, so that `spacy train` picks its best model by the official metrics."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.training import Example
from spacy.util import registry

from .. import scoring
from ..annotations import store
from ..annotations.conversion import read_dialogue
from ..annotations.token_map import Layout, layout_of
from ..dialogue import PRONOUN_LAYER
from ..errors import DialcorefError
from ..scoring.pronouns import Pairs, score_addressees, score_pronouns


def _flat(name: str, scores: dict[str, float]) -> dict[str, float]:
    return {f"{name}_{measure[0]}": scores[measure] for measure in ("precision", "recall", "f1")}


def _conll(name: str, scores: dict[str, Any]) -> dict[str, float]:
    parts = {f"{name}_{metric}": scores[metric]["f1"] for metric in scoring.CONLL}
    return {f"{name}_conll": scores["conll"], **parts}


def _identity(pairs: Pairs) -> dict[str, float]:
    full = [pair for pair in pairs if "identity" in pair[0].layers]
    scores = _conll("identity", scoring.score_identity(full, metrics=scoring.CONLL)) if full else {}
    return scores | _flat("pronoun", score_pronouns(pairs)) | _flat("you", score_addressees(pairs))


def _bridging(pairs: Pairs) -> dict[str, float]:
    scores = scoring.score_bridging(pairs)
    return {**_flat("bridging", scores["entity"]), "bridging_found_f": scores["recognition"]["f1"]}


_SCORERS: dict[str, Callable[[Pairs], dict[str, float]]] = {
    "mentions": lambda pairs: _flat("mentions", scoring.score_markables(pairs)),
    "identity": _identity,
    "non_referring": lambda pairs: _flat("non_referring", scoring.score_non_referring(pairs)),
    "deixis": lambda pairs: _conll("deixis", scoring.score_deixis(pairs, metrics=scoring.CONLL)),
    "bridging": _bridging,
}


def score_layer(examples: Iterable[Example], *, layer: str, **_: Any) -> dict[str, float]:
    """Score one layer, on the examples whose reference has it."""
    pairs, wanted = [], {layer, PRONOUN_LAYER} if layer == "identity" else {layer}
    for example in examples:
        if wanted & store.read_layers(example.reference):
            layout = layout_of(example.reference)
            if _said(layout) != _said(layout_of(example.predicted)):
                raise DialcorefError(
                    "The pipeline was not given the reference's turns and speakers, so its scores "
                    "would be wrong. spaCy's own corpus reader drops them. Use `dialcoref "
                    "evaluate` in place of `spacy evaluate`, dialcoref.Corpus.v1 in a config, and "
                    "`dialogue_doc` for the first Doc of an Example."
                )
            key, response = (read_dialogue(doc, layout) for doc in (example.y, example.x))
            pairs.append((key, response))
    return _SCORERS[layer](pairs) if pairs else {}


def _said(layout: Layout) -> list[tuple[str | None, list[str]]]:
    return [(turn.speaker, turn.text.split()) for turn in layout.dialogue.turns if turn.tokens]


@registry.scorers("dialcoref.scorer.v1")
def make_scorer(layer: str) -> Callable:
    if layer not in _SCORERS:
        raise DialcorefError(f"Unknown layer {layer!r}. Choose from {sorted(_SCORERS)}.")
    return partial(score_layer, layer=layer)


def scorer_config(layer: str) -> dict[str, str]:
    return {"@scorers": "dialcoref.scorer.v1", "layer": layer}
