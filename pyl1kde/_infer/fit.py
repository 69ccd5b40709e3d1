"""A fit of one variable, as a record."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._estimate.censored import short_of
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._fit.plan import Plan
from pyl1kde._infer import circular, moments, shape
from pyl1kde._infer.fitted_q import q_before_and_after
from pyl1kde._input.arrays import read_only
from pyl1kde._input.queries import Values, at_points
from pyl1kde._sample.data import Data
from pyl1kde._typing import Floats, Function

# The defaults that results, summaries and plots share.
LEAST_EXCESS, RESAMPLES = 0.005, 200


@dataclass(frozen=True, eq=False)
class Fit:
    """A fit of one variable. It keeps each answer that is slow to compute."""

    data: Data
    plan: Plan
    distribution: Distribution

    def at(self, function: Function, x: object, name: str = "x") -> Values:
        return at_points(function, x, name)

    def pdf(self, x: Floats) -> Floats:
        return np.asarray(at_points(self.distribution.pdf, x))

    @cached_property
    def llf(self) -> float:
        if self.data.has_intervals:
            return float(self.data.weighted(self.interval_terms(self.data.rows)).sum())
        sample = self.data.sample
        terms = at_points(self.distribution.log_likelihoods, sample.values)
        return self.data.nobs * float(np.asarray(terms) @ sample.mass)

    @np.errstate(all="ignore")
    def interval_terms(self, pairs: Floats) -> Floats:
        """The log likelihood of each of some (n, 2) intervals."""
        return self.distribution.interval_log_likelihoods(*pairs.T)

    @cached_property
    def support(self) -> Floats:
        estimate = self.distribution.continuous
        return read_only(self.distribution.places if estimate is None else estimate.grid)

    @cached_property
    def density(self) -> Floats:
        return read_only(self.pdf(self.support))

    @cached_property
    def q(self) -> tuple[float, float]:
        return q_before_and_after(self.data.sample, self.plan)

    @cached_property
    def moments(self) -> tuple[float, float]:
        if self.data.circle:
            return circular.moments(self.distribution, self.data.circle)
        return moments.mean_and_variance(self.distribution)

    @property
    def sample_moments(self) -> tuple[float, float]:
        """The rows' own mean and standard deviation."""
        sample = self.data.sample
        if not (circle := self.data.circle):
            return sample.moments[0], sample.sd
        mean, variance = circular.direction_and_variance(sample.values, sample.mass, circle)
        return mean, variance**0.5

    def quantiles(self, p: Floats) -> Floats:
        """`ppf`, except that on a circle they are counted from opposite the mean."""
        if self.data.circle:
            return circular.quantiles(self.distribution, p, self.moments[0], self.data.circle)
        return self.distribution.ppf(p)

    def sample_quantiles(self, p: Floats) -> Floats:
        if self.data.circle:
            return circular.sample_quantiles(self.data.sample, p, self.moments[0], self.data.circle)
        return self.data.sample.quantile(p)

    def region(self, level: float) -> Floats:
        if self.data.circle:
            return circular.highest_density_region(self.distribution, level, self.data.circle)
        return shape.highest_density_region(self.distribution, level)

    def modes(self, least_excess: float = LEAST_EXCESS) -> Floats:
        if circle := self.data.circle:
            return circular.modes(self.distribution, least_excess, self.plan.effective_size, circle)
        rows = shape.modes(self.distribution, least_excess, self.plan.effective_size)
        # A curve that still rises where censoring ends it has not shown its peak.
        return rows[~np.isclose(rows[:, :1], self.distribution.beyond.known, 1e-12, 0).any(axis=1)]

    def with_atoms_of(self, other: "Fit", offset: float = 0.0) -> Distribution:
        """The distribution, with the other's atoms set aside where this fit smoothed them.

        `offset` puts the other's numbers on this fit's scale.
        """
        places, plan = other.distribution.places + offset, self.plan
        smoothed = places[at_points(self.distribution.pmf, places) == 0]
        if not (len(smoothed) and plan.bandwidth and plan.habits) or self.data.is_removed:
            return self.distribution
        within = plan.apply(plan.read(self.data.sample, smoothed.tolist()))
        return short_of(self.distribution.beyond, within)

    def resampled_intervals(self, rng: np.random.Generator) -> Distribution:
        """The estimate from one bootstrap of interval data, under the same plan.

        The intervals are laid out afresh, since reweighting `data.sample` would take its points
        for exact rows, and so understate the noise.
        """
        layout = self.data.layout.resampled(rng)
        return short_of(layout.beyond, self.plan.apply(self.plan.read(layout.sample)))
