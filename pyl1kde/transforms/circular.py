"""A map of the circle onto itself, for periodic data."""

from dataclasses import dataclass
from functools import cached_property
from math import pi, tau

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.transforms.base import Transform

_EVENLY = np.linspace(0, 1, 721)
_ABOUT_A_MEAN = np.linspace(-7, 7, 281)[:, None]


@dataclass(frozen=True)
class VonMisesScores(Transform):
    """The distribution function of a von Mises mixture, scaled so that a turn maps to a turn.

    Data from that mixture become uniform, and the kernel has only their departure from it to find.

    Parameters
    ----------
    weights, means, sds : tuple of float
        The components. A concentration of k has an sd of 1 / sqrt(k) radians, in the data's units.
        The weights sum to less than 1, and the rest of the mass is uniform.
    period : float
        The length of a turn.

    Examples
    --------
    >>> scores = VonMisesScores((0.9,), (0.0,), (30.0,), 360.0)
    >>> scores.forward(np.array([0.0, 30.0, 180.0, 390.0])).round()
    array([  0., 109., 180., 469.])
    """

    weights: tuple[float, ...]
    means: tuple[float, ...]
    sds: tuple[float, ...]
    period: float

    def __post_init__(self) -> None:
        is_matched = len(self.weights) == len(self.means) == len(self.sds) > 0
        if not (
            is_matched and min(*self.weights, *self.sds, self.period, 1 - sum(self.weights)) > 0
        ):
            raise ValueError(
                "VonMisesScores needs a weight, a mean and an sd for each component, with positive "
                f"sds and period, and positive weights that sum to less than 1; got {self}"
            )

    @cached_property
    def knots(self) -> Floats:
        """Places from 0 to `period` that resolve every component."""
        sds = np.array(self.sds)
        near = (self.means + _ABOUT_A_MEAN * sds)[:, sds < self.period / 36] % self.period
        return np.union1d(self.period * _EVENLY, near)

    @cached_property
    def _scores(self) -> Floats:
        slopes = np.exp(self.log_slope(self.knots))
        areas = np.append(0, np.cumsum((slopes[1:] + slopes[:-1]) * np.diff(self.knots)))
        return np.asarray(areas * (self.period / areas[-1]))

    def _round(self, x: Floats, given: Floats, wanted: Floats) -> Floats:
        turns = self.period * np.nan_to_num(np.floor(x / self.period), posinf=0, neginf=0)
        return np.where(np.isinf(x), x, turns + np.interp(x - turns, given, wanted))

    def forward(self, x: Floats) -> Floats:
        return self._round(x, self.knots, self._scores)

    def inverse(self, y: Floats) -> Floats:
        return self._round(y, self._scores, self.knots)

    def log_slope(self, x: Floats) -> Floats:
        from scipy.special import i0e

        slopes = np.full(np.shape(x), 1 - sum(self.weights))
        for weight, mean, sd in zip(self.weights, self.means, self.sds, strict=True):
            kappa, half = (self.period / (tau * sd)) ** 2, np.sin((x - mean) * (pi / self.period))
            slopes += weight / i0e(kappa) * np.exp(-2 * kappa * half**2)
        return np.log(slopes)

    def formula(self) -> str:
        return f"{self.period:g} F(x), where F is a von Mises mixture's cdf"
