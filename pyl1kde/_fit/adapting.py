"""Fits that adapt from place to place, and the choice among them by a penalised log score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joined import Joined
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.planning import Options, plan_for
from pyl1kde._fit.review import Fitted, Review
from pyl1kde._select.bandwidth.averaged import can_split
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._select.cuts import even_quantiles, find_cuts
from pyl1kde._select.maps.choose import Choice
from pyl1kde._select.maps.edges import kept_within
from pyl1kde._select.mixtures import MOST_COMPONENTS, fit_mixture
from pyl1kde._typing import WHOLE_LINE, Floats
from pyl1kde.transforms import Asinh, Identity, NormalScores, Pieces, Reflected, ShiftedPower
from pyl1kde.transforms.base import family_of

_MOST_PIECES = 8
# A map's centre is a pole if it magnifies a stretch under this share of the quartiles' distance.
_POLE = 0.01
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
_DOUBLE_PRICE_SIZE = 60


@dataclass(frozen=True, eq=False)
class Rivals:
    """Makes the richer fits that the data give reason to try."""

    review: Review
    options: Options
    rng: np.random.Generator

    def best_beside(self, simple: Fitted) -> Fitted:
        draws = self.review.data.draws
        if not (can_split(draws) and (rivals := list(self._rivals(*simple)))):
            return simple
        x, n = even_quantiles(draws), min(draws.size, _MOST_SCORED)
        reference = simple[1].logpdf(x)

        def merit(plan: Plan, distribution: Distribution) -> float:
            assert distribution.continuous is not None
            gains = np.nan_to_num(distribution.logpdf(x) - reference).clip(-_MOST_GAIN, _MOST_GAIN)
            return float(n * gains.mean() - _price(plan, distribution.continuous, x, n))

        # The simple fit comes first, so it wins ties.
        return max([simple, *rivals], key=lambda fitted: merit(*fitted))

    def _rivals(self, plan: Plan, distribution: Distribution) -> Iterator[Fitted]:
        assert distribution.continuous is not None
        data, family = self.review.data, family_of(plan.transform)
        if self.review.is_intricate(distribution):
            return
        if 0 < len(cuts := find_cuts(data.draws, data.resolution)) < _MOST_PIECES:
            yield from self._in_pieces(cuts, plan)
        quartiles = data.draws.quantile([0.25, 0.75])
        if isinstance(family, Asinh) and family.scale < _POLE * np.ptp(quartiles):
            yield from self._in_pieces([family.center], plan)

        valleys = _valleys(distribution.continuous, max(0.02, 8 / data.draws.size))
        if 0 < len(valleys) < MOST_COMPONENTS:
            unedged = (
                plan.transform.base if isinstance(plan.transform, Reflected) else plan.transform
            )
            for base in [Identity(), unedged] if isinstance(family, ShiftedPower) else [Identity()]:
                finest = data.resolution.least_bandwidth(base, 2)
                table = fit_mixture(data.draws.mapped(base.forward), base.forward(valleys), finest)
                if table.shape[1] > 1:
                    weights, means, sds = map(tuple, table.tolist())
                    # Under its own scores the mixture is one normal curve, so a wide kernel suits.
                    choice = Choice(NormalScores(weights, means, sds, base), 2, 3.0)
                    limits = self.options.limits(self.review.sample)
                    yield self.review.run(plan_for(data, self.options, limits, self.rng, choice))

    def _in_pieces(self, cuts: list[float], simple: Plan) -> Iterator[Fitted]:
        """The default fit of each stretch, with the cuts as its bounds, if all have rows enough."""
        data, side = self.review.data, self.review.side
        cuts = data.between_values(cuts)
        shares, parts = data.split(cuts)
        if not all(
            len(each.rows) and np.ptp(each.rows.ends) and can_split(each.draws) for each in parts
        ):
            return
        plans, estimates = [], []
        for part, ends in zip(
            parts, pairwise([simple.bounds[0], *cuts, simple.bounds[1]]), strict=True
        ):
            options = replace(self.options, bounds=ends, crosses_zero=side == WHOLE_LINE)
            plan = plan_for(part, options, options.limits(part.rows), self.rng)
            plan, distribution = Review(part.rows, part, options.side(part.rows)).run(plan)
            assert distribution.continuous is not None
            # The edge at zero is kept however far away, since `adjust` may widen the kernel.
            kept = kept_within(plan.transform, options.side(part.rows), part.ends, np.inf)
            plans.append(replace(plan, transform=kept))
            estimates.append(distribution.continuous)
        pieces = Pieces(
            tuple(cuts),
            tuple(plan.transform for plan in plans),
            tuple(plan.bandwidth for plan in plans),
            tuple(plan.degree for plan in plans),
        )
        whole = replace(
            simple,
            transform=pieces,
            degree=max(pieces.degrees),
            selection=Selection(1.0, "Yatracos' rule, in each piece"),
        )
        joined = Distribution(Joined(tuple(estimates), shares, np.array(cuts)), data.atoms)
        yield self.review.with_doubts(whole, joined), joined


def _valleys(estimate: Density, least: float) -> Floats:
    """The lowest places between modes that hold at least `least` of the mass."""
    profile = estimate.profile
    lows = profile.valleys
    lows = lows[profile.below[lows] < 1 - least]
    return profile.x[lows[np.diff(profile.below[lows], prepend=0) > least]]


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
