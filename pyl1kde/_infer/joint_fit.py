"""A fit of several variables, as a record."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._fit.joint import JointPlan, make_joint_plan
from pyl1kde._fit.marginal import marginal
from pyl1kde._fit.planning import Options
from pyl1kde._infer.fit import Fit
from pyl1kde._input.queries import Values, at_rows, draw
from pyl1kde._sample.data import Data
from pyl1kde._typing import Floats, Function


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
