"""The choice among whole fits, by a penalised log score."""

from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._estimate.joined import Joined
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.review import Fitted
from pyl1kde._sample.sample import Sample
from pyl1kde._select.cuts import even_quantiles
from pyl1kde._typing import Floats
from pyl1kde.transforms import Identity, NormalScores, Reflected
from pyl1kde.transforms.base import family_of

# A larger sample would weigh differences that its even quantiles cannot measure.
_MOST_SCORED = 20_000

# The most log likelihood that one observation can gain or lose. The L1 error does not care how far
# off the density is at a few points.
_MOST_GAIN = 2.5
# The prices of a kernel's degree of freedom and of a map.
_FREEDOM_PRICE, _MAP_PRICE = 1.3, 1.5
# That of a cut, times log n. A false jump draws a seam, so it costs the most. The clusters on the
# two sides of a gap seldom have one scale, so a cut there earns a little.
_CUT_PRICES = {"jump": 1.4, "sharp peak": 0.8, "gap": -0.3}
# A mixture's parameters cost 1 each, and twice that at this sample size.
_DOUBLE_PRICE_SIZE = 150
# Smoothing lowers a mixture's merit by about 2.5 as a rule, and seldom raises it by this much.
_MOST_SMOOTHING_ADDS = 5.5


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores fits of the `draws` against the `simple` one."""

    draws: Sample
    simple: Fitted

    @cached_property
    def _points(self) -> tuple[Floats, Floats]:
        x = even_quantiles(self.draws)
        return x, _estimate(self.simple).logpdf(x)

    @property
    def _size(self) -> float:
        return min(self.draws.size, _MOST_SCORED)

    @cached_property
    def simple_merit(self) -> float:
        return -_price(self.simple[0], _estimate(self.simple), *self._points, self._size)

    def merit(self, fitted: Fitted) -> float:
        x = self._points[0]
        logs = _estimate(fitted).logpdf(x)
        return self._gain(logs) - _price(fitted[0], _estimate(fitted), x, logs, self._size)

    def is_promising(self, scores: NormalScores) -> bool:
        """Whether a mixture comes near enough to the simple fit to be worth smoothing."""
        gain = self._gain(scores.mixture_logpdf(self._points[0]))
        return gain - _mixture_price(scores, self._size) + _MOST_SMOOTHING_ADDS > self.simple_merit

    def _gain(self, logs: Floats) -> float:
        gains = (logs - self._points[1]).clip(-_MOST_GAIN, _MOST_GAIN)
        return float(self._size * np.nansum(gains) / len(gains))


def _estimate(fitted: Fitted) -> Density:
    assert fitted[1].continuous is not None
    return fitted[1].continuous


def _mixture_price(scores: NormalScores, n: float) -> float:
    return 3 * (len(scores.means) - 1) * (1 + _DOUBLE_PRICE_SIZE / n)


def _price(plan: Plan, estimate: Density, x: Floats, logs: Floats, n: float) -> float:
    """What a fit gains on the `n` observations that made it, and more: much as in the AIC.

    `logs` is its log density at `x`.
    """
    if isinstance(estimate, Joined):
        starts, shares = x.searchsorted(estimate.cuts, "right"), estimate.shares
        own = map(np.subtract, np.split(logs, starts), np.log(shares))
        prices = map(_price, plan.pieces, estimate.parts, np.split(x, starts), own, n * shares)
        return sum(_CUT_PRICES[kind] * log(n) for kind in estimate.breaks) + sum(prices)
    transform, family = plan.transform, family_of(plan.transform)
    mapped = np.exp(logs - transform.log_slope(x))
    # An observation's part in the estimate at its own place. A local parabola gives it 3/2 as much.
    influence = np.minimum((0.6 if plan.degree else 0.4) / (n * plan.bandwidth * mapped), 1)
    price = float(np.hypot(_FREEDOM_PRICE * n * influence.mean(), plan.degree))
    if isinstance(family, NormalScores):
        price += _mixture_price(family, n)
        family = family.base
    edges = sum(map(bool, transform.fades)) if isinstance(transform, Reflected) else 0
    return price + _MAP_PRICE * (family != Identity()) + edges
