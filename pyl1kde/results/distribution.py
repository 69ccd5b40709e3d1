"""The members that a fit of one variable shares with SciPy's distributions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast, overload

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._infer import moments
from pyl1kde._infer.fit import Fit
from pyl1kde._input.arrays import as_floats
from pyl1kde._input.queries import Values, at_points, at_probabilities, draw, elementwise
from pyl1kde._input.scalars import as_share, read_rng
from pyl1kde._input.units import Units
from pyl1kde._typing import Floats, Function, Interval, Seed
from pyl1kde.results.base import DistributionResults


@dataclass(frozen=True, eq=False, repr=False)
class OneVariable(DistributionResults[Fit]):
    """The base of `L1KDEResults`."""

    @property
    def _units(self) -> Units:
        return self._fit.data.units

    def _at(self, function: Function, x: ArrayLike) -> Values:
        return at_points(function, self._fit.data.numbers(x, "x"))

    def _share(self, function: Function, x: ArrayLike) -> Values:
        """On a circle, shares count from the start of the turn, and its end is a whole one."""
        if not (circle := self._fit.data.circle):
            return self._at(function, x)

        def within(x: Floats) -> Floats:
            return function(np.where(x == circle.end, x, circle.wrap(x)))

        return at_points(within, self._units.numbers(x, "x"))

    @property
    def mean(self) -> float:
        """The mean of the fitted distribution; on a circle, its mean direction."""
        return cast(float, self._units.places(self._fit.moments[0]))

    @property
    def var(self) -> float:
        """The variance of the fitted distribution, with the smoothing. It is always a number."""
        return self._fit.moments[1]

    @property
    def std(self) -> float:
        """The square root of `var`. On a circle it is sqrt(-2 log R), in the data's units."""
        return cast(float, self._units.spans(float(self.var**0.5)))

    @property
    def median(self) -> float:
        """The median of the fitted distribution; on a circle, counted from opposite `mean`."""
        return cast(float, self._units.places(at_points(self._fit.quantiles, 0.5)))

    @property
    def entropy(self) -> float:
        """The entropy in nats: differential for the density, plus Shannon's for any atoms."""
        return moments.entropy(self._fit.distribution)

    @property
    def mass_beyond(self) -> float:
        """The probability that censoring leaves outside `known_range`, at places unknown."""
        return self._fit.distribution.beyond.mass

    @property
    def known_range(self) -> Interval:
        """Where censoring ends the data, or infinity. What depends on the mass outside is NaN."""
        return self._units.pair(self._fit.distribution.beyond.known)

    @elementwise
    def pdf(self, x: ArrayLike) -> Values:
        """The density at `x`. Its integral is 1 less the atoms' mass and `mass_beyond`.

        It is per day for dates and timestamps, and per second for durations and times of day.
        """
        return self._at(self._fit.distribution.pdf, x)

    evaluate = pdf

    @elementwise
    def logpdf(self, x: ArrayLike) -> Values:
        """The logarithm of `pdf`, finite where that underflows. To score rows, see `loglikeobs`."""
        return self._at(self._fit.distribution.logpdf, x)

    @elementwise
    def pmf(self, x: ArrayLike) -> Values:
        """The probability of exactly `x`: an atom's mass, and 0 elsewhere."""
        return self._at(self._fit.distribution.pmf, x)

    @elementwise
    def cdf(self, x: ArrayLike) -> Values:
        """The probability of a value of at most `x`."""
        return self._share(self._fit.distribution.cdf, x)

    @elementwise
    def sf(self, x: ArrayLike) -> Values:
        """The probability of a value above `x`, accurate also where it is small."""
        return self._share(self._fit.distribution.sf, x)

    @elementwise
    def hazard(self, x: ArrayLike) -> Values:
        """`pdf` over `sf`: the rate of events at `x` among those who reach it. NaN if none do."""
        return self._at(self._fit.distribution.hazard, x)

    @elementwise
    def ppf(self, p: ArrayLike) -> Values:
        """The least value at which `cdf` reaches `p`."""
        return cast(Values, self._units.places(at_probabilities(self._fit.distribution.ppf, p)))

    @elementwise
    def isf(self, p: ArrayLike) -> Values:
        """The least value at which `sf` has fallen to `p`, accurate also where `p` is small."""
        return cast(Values, self._units.places(at_probabilities(self._fit.distribution.isf, p)))

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """The range that holds this probability, with half of the rest on each side.

        On a circle it is an arc round `median`, whose upper end may pass the end of the turn.
        """
        outside = (1 - as_share(confidence, "confidence")) / 2
        if circle := self._fit.data.circle:
            low, high = self._fit.quantiles(np.array([outside, 1 - outside])).tolist()
            return self._units.pair((low, high + circle.period * (high < low)))
        return self.ppf(outside), self.isf(outside)

    def expect(self, func: Callable[[Any], float], lb: Any = None, ub: Any = None) -> float:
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
        units = self._units
        return moments.expectation(self._fit.distribution, func, _limits(lb, ub, units), units)

    @overload
    def rvs(self, size: None = None, rng: Seed = None) -> float: ...
    @overload
    def rvs(self, size: int | tuple[int, ...], rng: Seed = None) -> Floats: ...
    def rvs(self, size: int | tuple[int, ...] | None = None, rng: Seed = None) -> Values:
        """Random draws: one float if `size` is None."""
        return self.ppf(draw(size, read_rng(rng)))


def _limits(lb: Any, ub: Any, units: Units) -> Interval:
    given = (lb, -np.inf, "lb"), (ub, np.inf, "ub")
    ends = [far if end is None else units.numbers(end, name) for end, far, name in given]
    low, high = as_floats(ends, "lb and ub").tolist()
    if not low <= high:
        raise ValueError(f"lb must be at most ub, and neither may be missing; got {lb} and {ub}")
    return low, high
