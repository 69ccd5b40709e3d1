"""Whole fits as records. Results, summaries, plots and storage all work from these."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._fit.joint import JointPlan, make_joint_plan
from pyl1kde._fit.marginal import marginal
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.planning import Options
from pyl1kde._infer import moments, shape
from pyl1kde._infer.fitted_q import q_before_and_after
from pyl1kde._input.arrays import read_only
from pyl1kde._input.queries import Values, at_points, at_rows, draw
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
        sample = self.data.sample
        terms = at_points(self.distribution.log_likelihoods, sample.values)
        return self.data.nobs * float(np.asarray(terms) @ sample.mass)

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
        return moments.mean_and_variance(self.distribution)

    def modes(self, least_excess: float = LEAST_EXCESS) -> Floats:
        return shape.modes(self.distribution, least_excess, self.plan.effective_size)

    def with_atoms_of(self, other: "Fit") -> Distribution:
        """The distribution, with the other's atoms set aside where this fit smoothed them."""
        places, plan = other.distribution.places, self.plan
        smoothed = places[at_points(self.distribution.pmf, places) == 0]
        if not (len(smoothed) and plan.bandwidth and plan.habits) or self.data.is_removed:
            return self.distribution
        return plan.apply(plan.read(self.data.sample, smoothed.tolist()))


@dataclass(frozen=True, eq=False)
class JointFit:
    """A fit of several variables."""

    data: Data
    plan: JointPlan
    distribution: JointEstimate

    @classmethod
    def of(
        cls, data: Data, kernel: JointKernel, columns: list[Options], rng: np.random.Generator
    ) -> "JointFit":
        plan = make_joint_plan(data, kernel, columns, rng)
        return cls(data, plan, plan.apply(data.cloud))

    @np.errstate(all="ignore")
    def draws(self, size: object, rng: np.random.Generator) -> Floats:
        levels = np.array([draw(size, rng) for _ in range(self.distribution.uniforms)])
        points = self.distribution.draw(levels.reshape(len(levels), -1))
        return points.T.reshape(*levels.shape[1:], len(points))

    def at(self, function: Function, x: object, name: str = "x") -> Values:
        return at_rows(function, x, self.data.names, name)

    @cached_property
    def llf(self) -> float:
        cloud = self.data.cloud
        terms = self.at(self.distribution.log_likelihoods, cloud.points.T)
        return self.data.nobs * float(np.asarray(terms) @ cloud.mass)

    def marginal(self, axis: int) -> Fit:
        data = self.data
        return Fit(data.column(axis), *marginal(data.cloud, self.plan, self.distribution, axis))


@dataclass(frozen=True, eq=False)
class GroupedFit:
    """The variable `name`, split `by` another, with the reason for each group that has no fit."""

    members: Mapping[Hashable, Fit]
    failures: Mapping[Hashable, str]
    name: str
    by: str
    dropped: int


AnyFit: TypeAlias = Fit | JointFit | GroupedFit
