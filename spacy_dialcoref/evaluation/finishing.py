"""From a trained pipeline to one that is fit to use: tuned, calibrated and half the size."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language

from ..dialogue import PRONOUN_LAYER, Dialogue, is_partial
from ..encoder.layer import encoders_of
from ..encoder.shim import TorchShim
from ..pipeline.confidence import LIKELY, choose_links
from ..scoring.pronouns import Judged, Pairs, judge_addressees, judge_pronouns
from .calibration import fit_calibration
from .reliability import judge_links
from .tuning import OBJECTIVES, Replay, sweep

# (component, setting, values, objective), in the order they are chosen.
_PLAN: list[tuple[str, str, list[float], str]] = [
    ("mention_extractor", "threshold", [0.3, 0.4, 0.5, 0.6, 0.7], "identity"),
    ("dialogue_coref", "temperature", [1.0, 1.25, 1.5, 1.75, 2.0, 2.5], "calibration"),
    (
        "dialogue_coref",
        "dummy_score",
        [-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0],
        "identity and pronouns",
    ),
    ("dialogue_coref", "pronoun_threshold", [0.3, 0.35, 0.4, 0.45, 0.5, 0.55], "pronouns"),
    ("nonref_filter", "threshold", [0.3, 0.4, 0.5, 0.6, 0.7, 0.8], "identity"),
    ("nonref_filter", "linked_threshold", [0.05, 0.1, 0.2, 0.3, 0.5, 0.7], "identity"),
    ("deixis_resolver", "part_threshold", [0.5, 0.7, 0.9, 0.99, 1.0], "deixis"),
    ("deixis_resolver", "threshold", [0.2, 0.3, 0.4, 0.5, 0.6, 0.7], "deixis"),
    ("bridging_resolver", "threshold", [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4], "bridging"),
]
# A setting that is chosen by fewer links than this is chosen by chance.
_FEWEST_LINKS = 30
_FURTHER_RATE = 0.0001
_RESOLVERS = {"deixis": "deixis_resolver", "bridging": "bridging_resolver"}
_PRONOUN_JUDGES = {"addressee_resolver": judge_addressees, "dialogue_coref": judge_pronouns}
_SCORES = {"identity": "identity_conll", "deixis": "deixis_conll", "bridging": "bridging_f"}


def tune(
    nlp: Language, keys: Sequence[Dialogue], tell: Callable[[str], None], *, thresholds: bool = True
) -> tuple[dict[str, Any], dict[str, float]]:
    """Config overrides, and the scores with all links. What no key annotates stays as it is."""
    layers = frozenset().union(*(key.layers for key in keys))
    resolvers = {
        k: name for k, name in _RESOLVERS.items() if k in layers and name in nlp.pipe_names
    }
    choose_links(nlp, "all")
    # A key of pronouns alone would count every other link as wrong, so it serves only for pronouns.
    sheets, keys = [k for k in keys if is_partial(k)], [k for k in keys if not is_partial(k)]
    replay, sheets_replay, chosen = Replay(nlp, keys), Replay(nlp, sheets), dict[str, Any]()

    def calibrate(name: str, judge: Callable[[Pairs], list[Judged]], through: str | None) -> None:
        earlier = nlp.get_pipe(name).cfg["calibration"]  # type: ignore[attr-defined]
        links = []
        for one in (replay, sheets_replay) if name in _PRONOUN_JUDGES else [replay]:
            one.set(name, "calibration", [1.0, 0.0])
            links += judge(one.pairs(through=through))
        if _too_few(f"{name}.calibration", len(links), tell):
            return replay.set(name, "calibration", earlier)
        chosen[f"components.{name}.calibration"] = fitted = fit_calibration(links)
        replay.set(name, "calibration", fitted)
        if name in resolvers.values():
            chosen[f"components.{name}.least_confidence"] = LIKELY
        tell(f"{name}.calibration = {fitted}   (from {len(links)} links)")

    def calibrate_identity() -> None:
        for name, judge in _PRONOUN_JUDGES.items():
            if name in nlp.pipe_names and layers & {"identity", PRONOUN_LAYER}:
                calibrate(name, partial(_judge_all, judge), "nonref_filter")

    if not thresholds:
        calibrate_identity()
    for component, setting, values, objective in _PLAN if thresholds else ():
        if setting == "pronoun_threshold":
            # It is compared with a calibrated chance.
            calibrate_identity()
        layer = objective if objective in _RESOLVERS else "identity"
        if layer in layers and component in nlp.pipe_names:
            links = judge_links([(key, key) for key in keys], layer)
            if _too_few(f"{component}.{setting}", len(links), tell):
                continue
            through = _RESOLVERS.get(objective, "nonref_filter")
            best, scores = sweep(
                replay,
                component,
                setting,
                values,
                objective=objective,
                through=through,
                smooth=True,
                also=[sheets_replay] if sheets and objective == "pronouns" else [],
            )
            chosen[f"components.{component}.{setting}"] = best
            tried = "  ".join(f"{v}: {100 * s:.1f}" for v, s in zip(values, scores, strict=True))
            tell(f"{component}.{setting} = {best}   ({objective} at {tried})")
    for layer, name in resolvers.items():
        calibrate(name, partial(judge_links, layer=layer), name)
    pairs = replay.pairs()
    return chosen, {name: OBJECTIVES[k](pairs) for k, name in _SCORES.items() if k in layers}


def _too_few(setting: str, links: int, tell: Callable[[str], None]) -> bool:
    if links < _FEWEST_LINKS:
        tell(f"{setting} stays as it was: {links} link(s) are too few, as it takes {_FEWEST_LINKS}")
    return links < _FEWEST_LINKS


def _judge_all(
    judge: Callable[[Dialogue, Dialogue], Iterable[Judged]], pairs: Pairs
) -> list[Judged]:
    return [link for pair in pairs for link in judge(*pair)]


def finished(folder: Path, settings: dict[str, Any], *, eight_bit: bool = False) -> Language:
    """The pipeline in a folder with these settings, and without what only training needs.

    eight_bit: how its encoder will be saved. The rest is in float16.
    """
    overrides, config = dict(settings), spacy.util.load_config(folder / "config.cfg")
    if "start" in config["paths"]:
        overrides["paths.start"] = None
    for name in _RESOLVERS.values():
        # The rate that a new head needs would wreck a trained one, in a user's `nlp.update`.
        if "rate_scale" in config["components"].get(name, {}).get("model", {}):
            overrides[f"components.{name}.model.rate_scale"] = 1.0
    # A trained vocabulary holds every word of the corpora, and no component needs it.
    nlp = spacy.load(folder, exclude=["vocab"], config=overrides)
    # `nlp.resume_training` reads this, and nothing there would move a schedule past its first rate.
    nlp.config["training"]["optimizer"]["learn_rate"] = _FURTHER_RATE
    if "distiller" in nlp.component_names:
        nlp.remove_pipe("distiller")
    for _, pipe in nlp.pipeline:
        for shim in getattr(getattr(pipe, "model", None), "shims", ()):
            if isinstance(shim, TorchShim):
                shim.storage_type = torch.float16
    for encoder in encoders_of(nlp) if eight_bit else ():
        encoder.storage_type = torch.int8
    return nlp
