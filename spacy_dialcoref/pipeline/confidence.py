"""Confidences that mean what they say, and which deixis and bridging links are shown."""

from collections.abc import Callable, Sequence
from math import exp, log

from spacy.language import Language
from torch import Tensor

from ..errors import DialcorefError

LINKS = ("likely", "all")
# A link at this confidence is as likely right as wrong.
LIKELY = 0.5
_MARGIN = 1e-6
# The settings that hide links which have passed their resolver's `threshold`.
FILTERS = frozenset({"least_confidence", "strict_threshold"})


def calibrated(probabilities: Tensor, calibration: Sequence[float]) -> Tensor:
    """Platt (1999) scaling. calibration: a slope and an offset, for the log odds."""
    slope, offset = calibration
    return (slope * probabilities.logit(eps=_MARGIN) + offset).sigmoid()


def calibrator(calibration: Sequence[float]) -> Callable[[float], float]:
    """The same, for one number at a time."""
    slope, offset = calibration

    def calibrate(probability: float) -> float:
        bounded = min(max(probability, _MARGIN), 1 - _MARGIN)
        return 1 / (1 + exp(-slope * log(bounded / (1 - bounded)) - offset))

    return calibrate


def inverse(calibration: Sequence[float]) -> tuple[float, float]:
    """The calibration that undoes this one. A flat one has none, and is left."""
    slope, offset = calibration
    return (1 / slope, -offset / slope) if slope else (1.0, 0.0)


def choose_links(nlp: Language, links: str) -> None:
    """The choice "likely" keeps each resolver's `FILTERS`, and "all" lifts them."""
    if links not in LINKS:
        raise DialcorefError(f"Unknown links {links!r}. Choose from {LINKS}.")
    for _, pipe in nlp.components:
        if isinstance(inner := getattr(pipe, "inner", None), Language):
            choose_links(inner, links)
        settings = getattr(pipe, "cfg", {})
        if links == "all":
            settings.update(dict.fromkeys(FILTERS & settings.keys(), 0.0))
