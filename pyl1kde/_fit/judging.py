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


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores fits of the `draws` against the `simple` one."""

    draws: Sample
    simple: Fitted

    @cached_property
    def _points(self) -> tuple[Floats, Floats]:
        x = even_quantiles(self.draws)
        return x, self.simple[1].logpdf(x)

    def merit(self, fitted: Fitted) -> float:
        (plan, distribution), (x, reference) = fitted, self._points
        assert distribution.continuous is not None
        n = min(self.draws.size, _MOST_SCORED)
        gains = np.nan_to_num(distribution.logpdf(x) - reference).clip(-_MOST_GAIN, _MOST_GAIN)
        return float(n * gains.mean() - _price(plan, distribution.continuous, x, n))


def _price(plan: Plan, estimate: Density, x: Floats, n: float) -> float:
    """What a fit gains on the `n` observations that made it, and more: much as in the AIC."""
    if isinstance(estimate, Joined):
        groups = np.split(x, x.searchsorted(estimate.cuts, "right"))
        cuts = [_CUT_PRICES[kind] * log(n) for kind in estimate.breaks]
        return sum(cuts) + sum(
            map(_price, plan.pieces, estimate.parts, groups, n * estimate.shares)
        )
    transform, family = plan.transform, family_of(plan.transform)
    mapped = np.exp(estimate.logpdf(x) - transform.log_slope(x))
    # An observation's part in the estimate at its own place. A local parabola gives it 3/2 as much.
    influence = np.minimum((0.6 if plan.degree else 0.4) / (n * plan.bandwidth * mapped), 1)
    price = float(np.hypot(_FREEDOM_PRICE * n * influence.mean(), plan.degree))
    if isinstance(family, NormalScores):
        price += 3 * (len(family.means) - 1) * (1 + _DOUBLE_PRICE_SIZE / n)
        family = family.base
    edges = sum(map(bool, transform.fades)) if isinstance(transform, Reflected) else 0
    return price + _MAP_PRICE * (family != Identity()) + edges
