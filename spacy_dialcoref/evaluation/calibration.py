"""Making a link's confidence match its chance of being right, and measuring the gap."""

from collections.abc import Iterable, Sequence

import numpy
from scipy.optimize import minimize
from scipy.special import logit

from ..scoring.pronouns import Judged


def calibration_error(links: Iterable[Judged], *, bins: int = 10) -> float:
    """The expected calibration error (Naeini et al., 2015), over bins of equal width."""
    gaps, count = [0.0] * bins, 0
    for confidence, right in links:
        if confidence is not None:
            gaps[min(int(confidence * bins), bins - 1)] += confidence - right
            count += 1
    return sum(map(abs, gaps)) / count if count else 0.0


def fit_calibration(links: Sequence[Judged]) -> list[float]:
    """The slope and offset that fit uncalibrated links best. With few, they stay near 1 and 0."""
    odds = logit(numpy.clip([link.confidence or 0.0 for link in links], 1e-4, 1 - 1e-4))
    signs = numpy.array([1.0 if link.right else -1.0 for link in links])

    def cost(values: numpy.ndarray) -> float:
        slope, offset = values
        misfit = numpy.logaddexp(0, -signs * (slope * odds + offset)).sum()
        return misfit + ((slope - 1) ** 2 + offset**2) / 2

    # A slope above 0 keeps the links in their order.
    best = minimize(cost, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x
    return [round(float(value), 3) for value in best]
