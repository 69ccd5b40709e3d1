"""Many estimates under one plan, on a lattice just fine enough to compare them."""

from dataclasses import dataclass

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.estimate.lattice import Lattice, covered_length
from pyl1kde.estimate.smoothing import integrate, smooth
from pyl1kde.fitting import Plan
from pyl1kde.sample import Sample

_REACH = 4.0


@dataclass(frozen=True, eq=False)
class Refitter:
    """The plan's smoother, held fixed, over the places of a sample."""

    plan: Plan
    lattice: Lattice

    @classmethod
    def over(cls, plan: Plan, mapped: Sample) -> "Refitter":
        edges, margin = plan.smoother.edges, min(plan.kernel.reach, _REACH) * plan.bandwidth
        values = np.clip(mapped.values, *edges)
        step = min(plan.bandwidth / 4, covered_length(values, margin, edges) / 256)
        return cls(plan, Lattice.cover(values, step, margin, edges))

    def estimates(self, binned: Floats, count: float) -> Floats:
        """The mass per node, of total 1, from each row of binned masses of `count` observations."""
        totals = np.maximum(binned.sum(axis=1, keepdims=True), 1e-300)
        (curves,) = smooth(
            (binned / totals).astype(np.float32),
            np.array([self.plan.bandwidth / self.lattice.step]),
            kernel=self.plan.kernel,
            reach=min(self.plan.kernel.reach, _REACH),
            degree=self.plan.degree,
            count=count,
            closed=self.lattice.closed,
        )
        return np.asarray(curves / np.maximum(integrate(curves), 1e-30))
