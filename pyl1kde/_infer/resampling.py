"""Many estimates under one plan, on a lattice just fine enough to compare them."""

from dataclasses import dataclass

import numpy as np

from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._estimate.lattice import Lattice, bin_linearly, covered_length
from pyl1kde._estimate.smoothing import integrate, smooth
from pyl1kde._fit.plan import Plan
from pyl1kde._sample.circular import wrapped
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats


@dataclass(frozen=True, eq=False)
class Refitter:
    """The plan's smoother, held fixed, over the places of a sample."""

    plan: Plan
    lattice: Lattice
    points: Sample

    @classmethod
    def over(cls, plan: Plan, sample: Sample) -> "Refitter":
        """Lay a lattice over the sample, whose `points` are then measured in nodes."""
        mapped = sample.condense(plan.bandwidth / 16, plan.transform.forward)
        edges, margin = plan.smoother.edges, min(plan.kernel.reach, Cutoff.ROUGH) * plan.bandwidth
        if plan.circle:
            start = plan.transform.forward(np.array([plan.circle.start])).item()
            edges = turn = plan.circle.from_(start)
            mapped, margin = wrapped(mapped, turn), turn.period
        values = np.clip(mapped.values, *edges)
        step = min(plan.bandwidth / 4, covered_length(values, margin, edges) / 256)
        lattice = Lattice.cover(values, step, margin, edges)
        points = Sample(lattice.positions, mapped.weights, mapped.counts)
        if len(points) > 8 * lattice.size:
            points = points.merged(np.flatnonzero(np.diff(np.floor(2 * points.values), prepend=-1)))
        return cls(plan, lattice, points)

    def binned(self, masses: Floats) -> Floats:
        """Rows of masses at `points`, shared out to the nodes."""
        return bin_linearly(self.points.values, masses, self.lattice.size)

    def estimates(self, binned: Floats, count: float) -> Floats:
        """The mass per node, of total 1, from each row of binned masses of `count` observations."""
        totals = np.maximum(binned.sum(axis=1, keepdims=True), 1e-300)
        pad = 0
        if self.plan.circle:
            # The first node and the last are one, and the turns on either side are copies.
            pad = int(Cutoff.ROUGH * self.plan.bandwidth / self.lattice.step) + 2
            turn = np.column_stack([binned[:, 0] + binned[:, -1], binned[:, 1:-1]])
            binned = np.pad(turn, ((0, 0), (pad, pad + 1)), "wrap")
        (curves,) = smooth(
            (binned / totals).astype(np.float32),
            np.array([self.plan.bandwidth / self.lattice.step]),
            kernel=self.plan.kernel,
            reach=min(self.plan.kernel.reach, Cutoff.ROUGH),
            degree=self.plan.degree,
            count=count,
            closed=(False, False) if pad else self.lattice.closed,
        )
        curves = curves[:, pad : pad + self.lattice.size]
        return np.asarray(curves / np.maximum(integrate(curves), 1e-30))
