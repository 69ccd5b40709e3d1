"""The members that a fit of one variable shares with SciPy's distributions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._infer import moments
from pyl1kde._infer.fit import Fit
from pyl1kde._input.arrays import as_floats
from pyl1kde._input.queries import Values, at_points, at_probabilities, draw, elementwise
from pyl1kde._input.scalars import as_share, read_rng
from pyl1kde._typing import Floats, Interval, Seed
from pyl1kde.results.base import DistributionResults

if TYPE_CHECKING:
    pass


@dataclass(frozen=True, eq=False, repr=False)
class OneVariable(DistributionResults[Fit]):
    """The base of `L1KDEResults`."""

    @property
    def mean(self) -> float:
        """The mean of the fitted distribution."""
        return self._fit.moments[0]

    @property
    def var(self) -> float:
        """The variance of the fitted distribution, which includes the smoothing."""
        return self._fit.moments[1]

    @property
    def std(self) -> float:
        """The square root of `var`."""
        return float(self.var**0.5)

    @property
    def median(self) -> float:
        """The median of the fitted distribution."""
        return self.ppf(0.5)

    @property
    def entropy(self) -> float:
        """The entropy in nats: differential for the density, plus Shannon's for any atoms."""
        return moments.entropy(self._fit.distribution)

    @elementwise
    def pdf(self, x: ArrayLike) -> Values:
        """The density at `x`. Its integral is 1 less the atoms' mass."""
        return at_points(self._fit.distribution.pdf, x)

    evaluate = pdf

    @elementwise
    def logpdf(self, x: ArrayLike) -> Values:
        """The logarithm of `pdf`, finite where that underflows. To score rows, see `loglikeobs`."""
        return at_points(self._fit.distribution.logpdf, x)

    @elementwise
    def pmf(self, x: ArrayLike) -> Values:
        """The probability of exactly `x`: an atom's mass, and 0 elsewhere."""
        return at_points(self._fit.distribution.pmf, x)

    @elementwise
    def cdf(self, x: ArrayLike) -> Values:
        """The probability of a value of at most `x`."""
        return at_points(self._fit.distribution.cdf, x)

    @elementwise
    def sf(self, x: ArrayLike) -> Values:
        """The probability of a value above `x`, accurate also where it is small."""
        return at_points(self._fit.distribution.sf, x)

    @elementwise
    def ppf(self, p: ArrayLike) -> Values:
        """The least value at which `cdf` reaches `p`."""
        return at_probabilities(self._fit.distribution.ppf, p)

    @elementwise
    def isf(self, p: ArrayLike) -> Values:
        """The least value at which `sf` has fallen to `p`, accurate also where `p` is small."""
        return at_probabilities(self._fit.distribution.isf, p)

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """The range that holds this probability, with half of the rest on each side."""
        outside = (1 - as_share(confidence, "confidence")) / 2
        return self.ppf(outside), self.isf(outside)

    def expect(
        self, func: Callable[[float], float], lb: float | None = None, ub: float | None = None
    ) -> float:
        """The mean of `func`, which counts as 0 below `lb` and above `ub`. Atoms are included.

        It is a sum over the fit's table, and so is finite even where the integral diverges.

        Examples
        --------
        >>> from pyl1kde import L1KDE
        >>> round(L1KDE([0.0, 2.0]).fit(bw=1.0).expect(lambda x: x**2), 2)
        3.0
        """
        if not callable(func):
            raise TypeError(f"func must be a function of one number; got {func!r}")
        return moments.expectation(self._fit.distribution, func, _limits(lb, ub))

    @overload
    def rvs(self, size: None = None, rng: Seed = None) -> float: ...
    @overload
    def rvs(self, size: int | tuple[int, ...], rng: Seed = None) -> Floats: ...
    def rvs(self, size: int | tuple[int, ...] | None = None, rng: Seed = None) -> Values:
        """Random draws: one float if `size` is None."""
        return self.ppf(draw(size, read_rng(rng)))


def _limits(lb: float | None, ub: float | None) -> Interval:
    ends = [-np.inf if lb is None else lb, np.inf if ub is None else ub]
    low, high = as_floats(ends, "lb and ub").tolist()
    if not low <= high:
        raise ValueError(f"lb must be at most ub, and neither may be missing; got {lb} and {ub}")
    return low, high
