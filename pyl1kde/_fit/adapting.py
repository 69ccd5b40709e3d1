"""Fits that adapt from place to place: in pieces, or under the scores of a mixture."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joined import Joined
from pyl1kde._fit.judging import Judge
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.planning import Options, plan_for
from pyl1kde._fit.review import Fitted, Review
from pyl1kde._select.bandwidth.averaged import can_split
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._select.cuts import find_cuts
from pyl1kde._select.maps.choose import Choice
from pyl1kde._select.maps.edges import kept_within
from pyl1kde._select.mixtures import MOST_COMPONENTS, fit_mixture
from pyl1kde._typing import WHOLE_LINE, Floats
from pyl1kde.transforms import Asinh, Identity, NormalScores, Pieces, Reflected, ShiftedPower
from pyl1kde.transforms.base import family_of

_MOST_PIECES = 8
# A map's centre is a pole if it magnifies a stretch under this share of the quartiles' distance.
_POLE = 0.01


@dataclass(frozen=True, eq=False)
class Rivals:
    """Makes the richer fits that the data give reason to try."""

    review: Review
    options: Options
    rng: np.random.Generator

    def best_beside(self, simple: Fitted) -> Fitted:
        draws = self.review.data.draws
        if not can_split(draws) or self.review.is_intricate(simple[1]):
            return simple
        judge, best, lead = Judge(draws, simple), simple, 0.0
        for rivals in self.families:
            for rival in rivals(judge):
                # The simpler fit came first, so it wins ties.
                if (gain := judge.merit(rival) - judge.simple_merit) > lead:
                    best, lead = rival, gain
            # No smooth mixture beats pieces that jump, and growing one would take long.
            if best is not simple and _has_a_cliff(*best):
                break
        return best

    @property
    def families(self) -> list[Callable[[Judge], Iterator[Fitted]]]:
        return [self._at_a_pole, self._at_breaks, self._under_mixtures]

    def _at_a_pole(self, judge: Judge) -> Iterator[Fitted]:
        plan = judge.simple[0]
        data, family = self.review.data, family_of(plan.transform)
        low, high = data.draws.quantile([0.25, 0.75])
        if isinstance(family, Asinh) and family.scale < _POLE * (high - low):
            yield from self._cut_at([family.center], plan)

    def _at_breaks(self, judge: Judge) -> Iterator[Fitted]:
        data = self.review.data
        if 0 < len(cuts := find_cuts(data.draws, data.resolution)) < _MOST_PIECES:
            yield from self._cut_at(cuts, judge.simple[0])

    def _under_mixtures(self, judge: Judge) -> Iterator[Fitted]:
        plan, distribution = judge.simple
        assert distribution.continuous is not None
        data, family = self.review.data, family_of(plan.transform)
        valleys = _valleys(distribution.continuous, max(0.02, 8 / data.draws.size))
        if not 0 < len(valleys) < MOST_COMPONENTS:
            return
        unedged = plan.transform.base if isinstance(plan.transform, Reflected) else plan.transform
        for base in [Identity(), unedged] if isinstance(family, ShiftedPower) else [Identity()]:
            finest = data.resolution.least_bandwidth(base, 2)
            table = fit_mixture(data.draws.mapped(base.forward), base.forward(valleys), finest)
            if table.shape[1] < 2:
                continue
            weights, means, sds = map(tuple, table.tolist())
            if judge.is_promising(scores := NormalScores(weights, means, sds, base)):
                # Under its own scores the mixture is one normal curve, so a wide kernel suits.
                choice = Choice(scores, 2, 3.0)
                limits = self.options.limits(self.review.sample)
                yield self.review.run(plan_for(data, self.options, limits, self.rng, choice))

    def _cut_at(self, cuts: list[float], simple: Plan) -> Iterator[Fitted]:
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


def _has_a_cliff(plan: Plan, distribution: Distribution) -> bool:
    """Whether a fit jumps or peaks at a cut, or has a guessed edge in one of its pieces."""
    estimate = distribution.continuous
    is_broken = isinstance(estimate, Joined) and set(estimate.breaks) != {"gap"}
    return is_broken or plan.has_soft_edge
