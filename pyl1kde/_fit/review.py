"""The check of a default fit against its own rows, and the redoing of one that contradicts them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._fit.plan import Plan
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.averaged import can_split
from pyl1kde._select.maps.edges import bounds_reached, kept_within, with_soft_edges
from pyl1kde._typing import WHOLE_LINE, Floats, Interval
from pyl1kde.transforms import Pieces

Fitted = tuple[Plan, Distribution]

_LEVELS = (np.arange(256) + 0.5) / 256
# The ends and middles of cells through a tail, as the share of it that lies further out.
_OUTWARD = np.geomspace(1, 1e-9, 401)
_CELLS = -np.diff(_OUTWARD[::2])

# A tail overreaches if, beyond the last row, it holds this many rows plus this share of them, or
# this share of their variance.
_OUTER_ROWS, _OUTER_SHARE, _OUTER_VARIANCE = 3.0, 0.0025, 0.6
# The cdf may miss the rows' by Kolmogorov's 10% point plus this much, which no picture shows.
_KOLMOGOROV, _UNSEEN = 1.22, 0.004
_NARROWING, _MOST_NARROWINGS = 1.5, 8
# A miss that remains is serious if it is this many times what is allowed.
_SERIOUS = 2.0


@dataclass(frozen=True, eq=False)
class Review:
    """A sample, its reading, and the side of zero on which its variable stays."""

    sample: Sample
    data: Recording
    side: Interval

    def run(self, plan: Plan) -> Fitted:
        """Narrow the kernel until the fit agrees with the rows, or for as long as that helps."""
        tries = [self._with_tails_cut(plan)]
        misses = [self.miss(tries[0][1])]
        while misses[-1] > self.allowed and len(tries) <= _MOST_NARROWINGS:
            last, distribution = tries[-1]
            if self.is_intricate(distribution):
                break
            narrower = replace(last.selection, bandwidth=last.bandwidth / _NARROWING)
            tries.append(self._with_tails_cut(replace(last, selection=narrower)))
            misses.append(self.miss(tries[-1][1]))
        best = int(np.argmax(np.array(misses) <= max(self.allowed, 1.2 * min(misses))))
        kept, distribution = tries[best]
        if best:
            factor = f"{_NARROWING**best:.2g}"
            method = f"{plan.selection.method}, then divided by {factor} to agree with the rows"
            kept = replace(kept, selection=replace(kept.selection, method=method))
        return self.with_doubts(kept, distribution, misses[best]), distribution

    def is_intricate(self, distribution: Distribution) -> bool:
        """Whether the curve has detail at thousands of places, where refits are slow and futile."""
        assert distribution.continuous is not None
        bandwidths = distribution.continuous.profile.kernel_widths.sum()
        return bool(bandwidths > max(3000, self.data.draws.size / 50))

    def with_doubts(
        self, plan: Plan, distribution: Distribution, miss: float | None = None
    ) -> Plan:
        miss = self.miss(distribution) if miss is None else miss
        doubt = (
            f"No curve that was tried agrees with the data: the fit's cdf misses theirs by "
            f"{miss:.1%}. They may have detail on many scales; try a transform of your own."
        )
        return replace(plan, doubts=(doubt,) * (miss > _SERIOUS * self.allowed))

    def applied(self, plan: Plan) -> Fitted:
        """The estimate, kept to its side of zero. Pieces have their own edges there."""
        if self.side != WHOLE_LINE and not isinstance(plan.transform, Pieces):
            reach = (plan.kernel.reach + 2) * plan.bandwidth
            transform = kept_within(plan.transform, self.side, self.data.ends, reach)
            plan = replace(plan, transform=transform)
        return plan, plan.apply(self.data)

    def _with_tails_cut(self, plan: Plan) -> Fitted:
        plan, distribution = self.applied(plan)
        draws = self.data.draws
        if not can_split(draws) or np.isnan(cuts := self._cuts(distribution, plan)).all():
            return plan, distribution
        observations = min(1, self._outer_mass / 3 * draws.size)
        transform = with_soft_edges(plan.transform, draws, cuts, observations)
        return self.applied(replace(plan, transform=transform))

    @property
    def _outer_mass(self) -> float:
        return _OUTER_ROWS / self.sample.size + _OUTER_SHARE

    def _cuts(self, distribution: Distribution, plan: Plan) -> Floats:
        """Where to end each tail, or NaN if it does not overreach."""
        estimate, (mean, variance) = distribution.continuous, self.sample.moments
        assert estimate is not None
        cuts, sides = np.full(2, np.nan), np.array([[0], [1]])
        beyond = np.abs(sides - estimate.cdf(np.array(self.data.ends))[:, None])
        tails = estimate.ppf(np.abs(sides - beyond * _OUTWARD[1::2]).ravel()).reshape(2, -1)
        for side, x in enumerate(tails):
            shares = distribution.share * beyond[side] * _CELLS
            by_variance = np.cumsum(shares * (x - mean) ** 2) / (_OUTER_VARIANCE * variance)
            if shares.sum() > self._outer_mass:
                cuts[side] = self.data.ends[side]
            elif by_variance[-1] > 1:
                # A heavy tail may be true, so it keeps half of its allowance.
                cuts[side] = x[np.argmax(by_variance > 1 / 2)]
        if np.isnan(cuts).all():
            return cuts
        # A bound that the data run up to is where they end. Zero is only assumed, so the rows must.
        declared = bounds_reached(self.data.draws, plan.bounds)
        assumed = bounds_reached(self.data.spread, self.side)
        return np.where(np.logical_or(declared, assumed), np.nan, cuts)

    @cached_property
    def _steps(self) -> tuple[np.ndarray, np.ndarray]:
        """Some values of the data, and rows of the share below each and the share at it."""
        places = self.sample.quantile(_LEVELS)
        below, through = (self.sample.share_below(places, side) for side in ("left", "right"))
        return places, np.array([below, through - below])

    @cached_property
    def allowed(self) -> float:
        """The miss that chance explains. A curve also passes through the middle of a heap."""
        places, (_, at) = self._steps
        heap = (at[~np.isin(places, list(self.data.atoms))] if self.data.atoms else at).max(
            initial=0
        )
        return float(_KOLMOGOROV / np.sqrt(self.sample.size) + heap / 2 + _UNSEEN)

    def miss(self, distribution: Distribution) -> float:
        """The furthest that the fit's cdf passes above or below a step of the rows' cdf."""
        places, (below, at) = self._steps
        fitted = distribution.cdf(places)
        return float(
            np.maximum(fitted - below - at, below - fitted + distribution.pmf(places)).max()
        )
