"""From points and a bandwidth matrix to a density."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._estimate.joint.compact import CompactSum
from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.kernels import JointKernel, is_gaussian
from pyl1kde._estimate.joint.local import local_fits
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._estimate.joint.quadratics import unpacked
from pyl1kde._estimate.mapped import mapped_smoother
from pyl1kde._sample.cloud import Cloud, merge, spreads
from pyl1kde._typing import Floats, Interval, Ints
from pyl1kde.transforms import Transform

# Up to this many points, a plain estimate is the exact sum.
_EXACT = 2000
# A larger sample is merged in cells of this side, in bandwidths; keyed by `Smoother.rough`.
_MERGED = {False: 0.45, True: 1.5}


def no_edges(dimension: int) -> Floats:
    return np.outer([-np.inf, np.inf], np.ones(dimension))


@dataclass(frozen=True, eq=False)
class Smoother:
    """A kernel, a degree and a support.

    Attributes
    ----------
    edges : ndarray
        A row of lower edges and a row of upper ones, at which the estimate is folded back.
    rough : bool
        Whether to give up digits for speed, as a candidate that is only being ranked can.
    """

    kernel: JointKernel
    degree: int
    edges: Floats
    rough: bool = False

    @classmethod
    def mapped(
        cls, maps: Sequence[Transform], bounds: Sequence[Interval], kernel: JointKernel, degree: int
    ) -> "Smoother":
        """The smoother on the mapped scale, which ends where the maps or the bounds do."""
        columns = zip(maps, bounds, strict=True)
        edges = [mapped_smoother(*column, kernel.base, degree).edges for column in columns]
        return cls(kernel, degree, np.transpose(edges))

    def only(self, axes: Ints) -> "Smoother":
        """The smoother of some of the variables."""
        kernel = replace(self.kernel, dimension=len(axes))
        return replace(self, kernel=kernel, edges=self.edges[:, axes])

    def unbounded(self) -> "Smoother":
        return replace(self, edges=no_edges(self.edges.shape[1]))

    def estimate(self, cloud: Cloud, matrix: Floats) -> Folded:
        frame = Frame(cloud.centre, matrix)
        inside = replace(cloud, points=frame.enter(cloud.points))
        if not is_gaussian(self.kernel):
            return Folded(CompactSum(frame, cloud.mass, inside.points, self.kernel), self.edges)
        if self.degree:
            return Folded(local_fits(inside, frame, self.rough), self.edges)
        return Folded(self._plain(inside, frame), self.edges)

    def _plain(self, cloud: Cloud, frame: Frame) -> Mixture:
        """Kernels that lie close together are merged into one with their mean and covariance."""
        covariances = np.eye(cloud.dimension)
        if len(cloud) <= _EXACT and not self.rough:
            return Mixture(
                frame, cloud.mass, cloud.points, np.tile(covariances, (len(cloud), 1, 1))
            )
        merged, cell = merge(cloud, _MERGED[self.rough])
        covariances = covariances + unpacked(spreads(cloud, merged, cell).T)
        return Mixture(frame, merged.mass, merged.points, covariances, self.rough)
