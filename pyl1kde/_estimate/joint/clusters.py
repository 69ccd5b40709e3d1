"""Rows shared among a few normal clusters, each of which is smoothed with a matrix of its own."""

from dataclasses import dataclass
from math import log, pi

import numpy as np

from pyl1kde._estimate.joint.folded import Folded, blend
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import log_sum
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._sample.cloud import Cloud
from pyl1kde._typing import Floats

# A cluster with less than this share of a point leaves it to the others.
_NEGLIGIBLE = 1e-3


def shared_out(logs: Floats) -> tuple[Floats, Floats]:
    """From log terms in rows, which are overwritten: each one's share, and the log of their sum."""
    total = log_sum(logs)
    logs /= logs.sum(axis=0)
    return logs, total


@dataclass(frozen=True, eq=False)
class Clusters:
    """A small normal mixture, whose arrays have an entry for each cluster on their first axis."""

    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def one(cls, dimension: int) -> "Clusters":
        """All the rows together, for which the place and shape do not matter."""
        return cls(np.ones(1), np.zeros((1, dimension)), np.eye(dimension)[None])

    def __len__(self) -> int:
        return len(self.weights)

    def leaving(self, frame: Frame) -> "Clusters":
        """Clusters that were found in `frame`, as they lie outside it."""
        means, covariances = frame.leave(self.means.T).T, frame.leave_matrix(self.covariances)
        return Clusters(self.weights, means, covariances)

    def shares(self, points: Floats) -> tuple[Floats, Floats]:
        """Each cluster's share of each point, in rows, and the mixture's log density there."""
        roots = np.linalg.cholesky(self.covariances)
        z = np.linalg.inv(roots) @ (points - self.means[:, :, None])
        peaks = np.log(self.weights) - np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        logs = peaks[:, None] - np.minimum(np.einsum("kin,kin->kn", z, z), 1e300) / 2
        return shared_out(logs - len(points) * log(2 * pi) / 2)

    def members(self, cloud: Cloud) -> list[tuple[int, float, Cloud]]:
        """For each cluster that has rows: its place, its mass, and its share of the rows."""
        members = []
        for place, share in enumerate(self.shares(cloud.points)[0]):
            if (kept := share > _NEGLIGIBLE).any():
                shared = Cloud(cloud.points, cloud.mass * share, cloud.squares * share**2)
                members.append((place, float(shared.mass[kept].sum()), shared.subset(kept)))
        return members

    def estimate(self, cloud: Cloud, kernels: Floats, smoother: Smoother) -> Folded:
        """The sum of the clusters' estimates, each with its matrix among the `kernels`."""
        if len(self) == 1:
            return smoother.estimate(cloud, kernels[0])
        members = self.members(cloud)
        estimates = [smoother.estimate(rows, kernels[place]) for place, _, rows in members]
        return blend(estimates, np.array([mass for _, mass, _ in members]))
