"""Bootstrap bands for the curve that a fit's map, degree and bandwidth give on average."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from pyl1kde._fit.plan import Plan
from pyl1kde._infer.progress import batches
from pyl1kde._infer.resampling import Refitter
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats
from pyl1kde.transforms import NormalScores, Transform
from pyl1kde.transforms.base import family_of

# The simultaneous band spans the places where the density's relative standard error is under
# this. Elsewhere a handful of points decide, and the bootstrap cannot be trusted.
_LARGEST_RELATIVE_ERROR = 0.3


@dataclass(frozen=True, eq=False)
class Bands:
    """The spread of the estimate's square root, whose variance hardly depends on its height.

    Attributes
    ----------
    nodes, root_error, dense : ndarray
        Places on the mapped scale, the standard error there, and 1 where the simultaneous band
        applies.
    largest_deviations : ndarray
        Each resample's largest standardised deviation over the dense nodes.
    """

    transform: Transform
    nodes: Floats
    root_error: Floats
    dense: Floats
    largest_deviations: Floats

    @classmethod
    @np.errstate(all="ignore")
    def resample(
        cls, sample: Sample, plan: Plan, resamples: int, rng: np.random.Generator
    ) -> "Bands":
        data = plan.read(sample)
        whole = 1 - sum(data.atoms.values())
        nodes, blocks = [], []
        for share, piece, points in plan.parts(data):
            refitter = Refitter.over(_as_flexible(piece), points)
            curves = _resampled(refitter, points.size, resamples, rng)
            # A piece's own scale is a constant multiple of the whole map's.
            x = piece.transform.inverse(refitter.lattice.nodes).clip(*piece.bounds)
            nodes.append(refitter.lattice.nodes if piece is plan else plan.transform.forward(x))
            mass, step = whole * share, refitter.lattice.step * plan.bandwidth / piece.bandwidth
            masses = rng.normal(mass, np.sqrt(mass * (1 - mass) / sample.size), (resamples, 1))
            blocks.append(np.sqrt(curves * np.abs(masses / step)))
        roots = np.hstack(blocks)
        centre, error = roots.mean(axis=0), roots.std(axis=0, ddof=1)
        dense = 2 * error < _LARGEST_RELATIVE_ERROR * centre
        deviations = np.abs(roots[:, dense] - centre[dense]) / error[dense]
        # Repeated rows tell no more than the distinct ones do.
        error *= np.sqrt(data.copies)
        return cls(
            plan.transform, np.concatenate(nodes), error, dense * 1.0, deviations.max(1, initial=0)
        )

    @np.errstate(all="ignore")
    def at(self, x: Floats, density: Floats, alpha: float) -> dict[str, Floats]:
        """The columns of the summary frame, given the fitted density at `x`."""
        inside = np.clip(x, *self.transform.domain)
        y, slope = self.transform.forward(inside), np.exp(self.transform.log_slope(inside))
        error = np.interp(y, self.nodes, self.root_error) * np.sqrt(slope)
        error, root = np.where(density == 0, 0, error), np.sqrt(density)
        pointwise = NormalDist().inv_cdf(1 - alpha / 2)
        widest = max(float(np.quantile(self.largest_deviations, 1 - alpha)), pointwise)
        simultaneous = np.where(np.interp(y, self.nodes, self.dense) == 1, widest, np.nan)
        columns = {"mean": density, "mean_se": 2 * root * error}
        for name, factor in (("mean_ci", pointwise), ("simultaneous_ci", simultaneous)):
            columns[f"{name}_lower"] = np.maximum(root - factor * error, 0) ** 2
            columns[f"{name}_upper"] = (root + factor * error) ** 2
        return columns


def _resampled(
    refitter: Refitter, count: float, resamples: int, rng: np.random.Generator
) -> Floats:
    """The mass per node in each of the Poisson bootstrap's estimates."""
    points, rows = refitter.points, []
    for batch in batches(resamples, len(points) + refitter.lattice.size, "Resampling"):
        counts = points.multiplicity
        masses = rng.poisson(counts, (batch, len(counts))) * (points.mass / counts)
        rows.append(refitter.estimates(refitter.binned(masses), count))
    return np.concatenate(rows)


def _as_flexible(plan: Plan) -> Plan:
    """A mixture's map is held fixed, so a kernel with as much freedom stands for its noise."""
    if not isinstance(family := family_of(plan.transform), NormalScores):
        return plan
    bandwidth = min(plan.bandwidth, 0.9 / len(family.means))
    return replace(plan, selection=Selection(bandwidth, ""), adjust=1.0)
