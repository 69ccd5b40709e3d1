"""A fit of several variables, as a record."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.kernels import JointKernel, get_joint_kernel, is_gaussian
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._estimate.joint.strata import Strata
from pyl1kde._fit import marginal
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.joint_planning import plan_joint
from pyl1kde._fit.planning import Options
from pyl1kde._infer import conditions
from pyl1kde._infer.fit import Fit
from pyl1kde._input.queries import Values, at_rows, draw
from pyl1kde._sample.data import Data
from pyl1kde._sample.given import Conditioned
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._typing import Floats, Function, Interval

# With fewer observations than this near a condition, only the tails of the kernels reach it.
_FEWEST_NEARBY = 1e-3
_CONDITIONAL = "the joint fit, of which this is a conditional"


@dataclass(frozen=True, eq=False)
class JointFit:
    """A fit of several variables."""

    data: Data
    plan: JointPlan
    distribution: JointEstimate | Strata

    @classmethod
    def of(
        cls, data: Data, kernel: JointKernel, columns: list[Options], rng: np.random.Generator
    ) -> "JointFit":
        plan = plan_joint(data, kernel, columns, rng)
        return cls(data, plan, plan.apply(data.cloud))

    def resampled(self, rng: np.random.Generator) -> "JointFit":
        """The fit under the same plan, with the rows reweighted as in the Bayesian bootstrap.

        No row is lost, so every atom stays. Equal rows that count as one are reweighted as one.
        """
        data, plan, cloud = self.data, self.plan, self.data.cloud
        if any(ties.habits.repeated for ties in plan.ties) and not len(plan.selection.held_out):
            cloud = cloud.distinct()
        weights = cloud.mass * rng.standard_exponential(len(cloud))
        data = Data(data.names, cloud.points.T, data.bounds, weights, terms=data.terms)
        # The rows are in order already, and count as no noisier for having been reweighted.
        return JointFit(data, plan, plan.apply(replace(cloud, mass=weights / weights.sum())))

    @cached_property
    def strata(self) -> Strata:
        return Strata.of(self.distribution)

    @property
    def is_sum_over_rows(self) -> bool:
        """Whether this is the plain estimate with one matrix, whose components are the rows."""
        return not (self.plan.degree or any(self.plan.atoms) or self.data.is_removed)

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

    @property
    def _size(self) -> float:
        """The effective size, for which the number of rows must do if they were removed."""
        data = self.data
        return data.nobs if data.is_removed and not isinstance(data, Conditioned) else data.size

    @np.errstate(all="ignore")
    def marginal(self, axis: int) -> Fit:
        data = self.data
        if self.is_sum_over_rows:
            return Fit(data.column(axis), *marginal.of_plain_sum(data.cloud, self.plan, axis))
        column = replace(data, **self._variables([axis])) if data.is_removed else data.column(axis)
        line = self.strata.marginal([axis])
        return Fit(
            column, *marginal.on_the_line(line, self.plan, axis, marginal.MARGINAL, self._size)
        )

    def even_values(self, axis: int, count: int) -> Floats:
        """A variable's atoms, and evenly spaced values over nearly all of the rest of it."""
        margin = self.marginal(axis).distribution
        if margin.continuous is None:
            return margin.places
        low, high = margin.continuous.ppf(np.array([0.001, 0.999]))
        return np.union1d(np.linspace(low, high, count), margin.places)

    @np.errstate(all="ignore")
    def conditional(self, given: object) -> "Fit | JointFit":
        """The distribution of the other variables, given a value for each of some."""
        if not is_gaussian(self.plan.kernel):
            raise ValueError(
                'a conditional distribution needs a fit with kernel="gaussian"; '
                f"this one has kernel={self.plan.kernel.name!r}"
            )
        fixed = conditions.read_condition(given, self.data.names)
        rest = [axis for axis in range(len(self.data.names)) if axis not in fixed]
        data = self._conditioned(fixed, rest)
        strata = self.strata.conditional(list(fixed), np.array(list(fixed.values())))
        if len(rest) == 1:
            return Fit(
                data, *marginal.on_the_line(strata, self.plan, rest[0], _CONDITIONAL, data.size)
            )
        return JointFit(data, self._plan_of(rest, strata), strata.plainest)

    def _conditioned(self, fixed: dict[int, float], rest: list[int]) -> Conditioned:
        """What stands for the data under a condition, unless the data say nothing of it."""
        names, axes, variances = self.data.names, list(fixed), self.plan.bandwidth.diagonal()
        for axis, value in fixed.items():
            if variances[axis]:
                conditions.check_in_range(names[axis], value, self._range(axis))
            else:
                conditions.check_occurs(names[axis], value, list(self.strata.atoms[axis]))
        words = ", ".join(f"{names[axis]} = {value:.12g}" for axis, value in fixed.items())
        margin, values = self.strata.marginal(axes), np.array(list(fixed.values()))
        nearby = conditions.count_nearby(margin, values, variances[axes], self._size)
        if nearby < _FEWEST_NEARBY:
            raise ValueError(
                f"given has {words}, which is outside the data: no rows lie at or near it; "
                "give values that occur together, or fewer of them"
            )
        earlier = f"{self.data.given}, " if isinstance(self.data, Conditioned) else ""
        return Conditioned(
            kept=self.data.nobs, given=earlier + words, nearby=nearby, **self._variables(rest)
        )

    def _range(self, axis: int) -> Interval:
        """A variable's range in the data, or where it would be if the rows are not at hand."""
        if not self.data.is_removed:
            return self.data.samples[axis].ends
        beyond = 0.1 / self.data.nobs
        low, high = self.marginal(axis).distribution.ppf(np.array([beyond, 1 - beyond]))
        return low, high

    def _variables(self, axes: list[int]) -> dict[str, Any]:
        """The fields of `Data` for some of the variables."""
        names, terms = tuple(self.data.names[axis] for axis in axes), self.data.terms
        bounds = tuple(self.data.bounds[axis] for axis in axes)
        return {"names": names, "bounds": bounds, "terms": terms and terms.only(*names)}

    def _plan_of(self, axes: list[int], strata: Strata) -> JointPlan:
        """A record of the variables that a condition leaves."""
        plan, by_column = self.plan, ("transforms", "families", "ties", "bounds")
        kept: dict[str, Any] = {n: tuple(getattr(plan, n)[a] for a in axes) for n in by_column}
        is_free = [np.isnan(strata.marginal([a]).line.keys).any() for a in range(len(axes))]
        matrix = plan.bandwidth[np.ix_(axes, axes)] * np.outer(is_free, is_free)
        return JointPlan(
            kernel=get_joint_kernel("gaussian", len(axes)),
            degree=plan.degree,
            selection=MatrixSelection(matrix, _CONDITIONAL),
            adjust=1.0,
            atoms=tuple(map(tuple, strata.atoms)),
            **kept,
        )
