"""One resample of a continuous variable, as a density."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._estimate.density import Density, Profile
from pyl1kde._infer.tails import Tail
from pyl1kde._typing import Floats, Interval

# The ends and middles of cells through a tail, as the share of it that lies further out.
_OUTWARD = np.geomspace(1, 1e-8, 65)
_CELLS = -np.diff(_OUTWARD[::2])


@dataclass(frozen=True, eq=False)
class Reweighted:
    """Probabilities, quantiles and moments follow the reweighted rows, so smoothing cannot bias
    them. Heights need smoothing, and come from the flexible estimate under the same weights.

    Attributes
    ----------
    x, mass : ndarray
        Ascending points, and their masses.
    below : ndarray
        The distribution function at the points. The rest of the mass is in the `tails`.
    smooth : function
        Makes the flexible estimate, if it is asked for.
    """

    x: Floats
    mass: Floats
    below: Floats
    tails: tuple[Tail, Tail]
    smooth: Callable[[], Density]

    @cached_property
    def _smoothed(self) -> Density:
        return self.smooth()

    @property
    def support(self) -> Interval:
        return self.tails[0].limit, self.tails[1].limit

    def logpdf(self, x: Floats) -> Floats:
        return self._smoothed.logpdf(x)

    @property
    def profile(self) -> Profile:
        return self._smoothed.profile

    @property
    def grid(self) -> Floats:
        return self._smoothed.grid

    @property
    def table(self) -> dict[str, object]:
        raise ValueError("a resample cannot be saved; have the statistic return numbers")

    def cdf(self, x: Floats) -> Floats:
        inner = np.interp(x, self.x, self.below) * self.tails[0].sf(x)
        return np.asarray(inner + (1 - self.below[-1]) * (1 - self.tails[1].sf(x)))

    def sf(self, x: Floats) -> Floats:
        inner = np.interp(x, self.x, 1 - self.below) * self.tails[1].sf(x)
        return np.asarray(inner + self.below[0] * (1 - self.tails[0].sf(x)))

    def ppf(self, p: Floats) -> Floats:
        return self._quantiles(p, 1 - p)

    def isf(self, q: Floats) -> Floats:
        return self._quantiles(1 - q, q)

    def _quantiles(self, p: Floats, q: Floats) -> Floats:
        x = np.interp(p, self.below, self.x)
        for tail, shares in zip(
            self.tails, (p / self.below[0], q / (1 - self.below[-1])), strict=True
        ):
            if (outside := shares < 1).any():
                x[outside] = tail.isf(shares[outside])
        return x

    @property
    def quadrature(self) -> tuple[Floats, Floats]:
        lower, upper = (tail.isf(_OUTWARD[1::2]) for tail in self.tails)
        masses = self.below[0] * _CELLS[::-1], self.mass, (1 - self.below[-1]) * _CELLS
        return np.concatenate([lower[::-1], self.x, upper]), np.concatenate(masses)

    def diverging_tails(self, order: int) -> Floats:
        return np.array([tail.sign for tail in self.tails if tail.diverges(order)], float)
