"""Candidates compared in pairs on their Yatracos sets, over splits of the sample in half.

The gap at (k, j) is candidate k's mass less the other half's share, on the set where k exceeds
candidate j. A candidate's distance is its largest gap, after averaging over the halves.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyl1kde._estimate.joint.matrices import Frame, spectral
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._sample.cloud import NEIGHBOURS, Cloud, distinct_cells, totals
from pyl1kde._select.joint.nodes import log_heights, pooled_nodes
from pyl1kde._typing import Floats, Mask

# The least variance, in squared cells, of a normal curve that a lattice can integrate.
_RESOLVED = 0.3


def distances_on_nodes(
    cloud: Cloud,
    halves: Sequence[Mask],
    matrices: Floats,
    smoother: Smoother,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The distances by quasi-Monte Carlo, and their standard errors from doing it twice."""
    count = int(np.clip(len(cloud) // 2, 1024, 4096))
    gaps, variances = [], []
    for half in halves:
        train, held = cloud.subset(half), cloud.subset(~half)
        estimates = [smoother.estimate(train, matrix) for matrix in matrices]
        first, second = (_on_sets(*pooled_nodes(estimates, count, rng)) for _ in range(2))
        shares = np.broadcast_to(held.mass, (len(matrices), len(held)))
        gaps.append((first + second) / 2 - _on_sets(log_heights(estimates, held.points), shares))
        variances.append(((first - second) ** 2 / 4).sum(axis=1) / (len(matrices) - 1))
    return _largest(gaps), np.sqrt(np.mean(variances, axis=0) / len(halves))


def distances_on_cells(
    cloud: Cloud, halves: Sequence[Mask], matrices: Floats, smoother: Smoother, cell: Floats
) -> tuple[Floats, Floats]:
    """The distances in the plane, on square cells of the frame in which `cell` is the identity.

    Both halves are binned into the same cells, so the errors of binning cancel, and the work
    hardly grows with the sample. Only cells near a point are laid; the rest count as one.
    Cells give no standard errors, so those are NaN.
    """
    frame = Frame(cloud.centre, cell)
    owner, occupied = distinct_cells(np.rint(frame.enter(cloud.points)))
    around, nodes = distinct_cells((occupied[:, None] + NEIGHBOURS).reshape(2, -1))
    owner = around.reshape(9, -1)[4, owner]

    def binned(values: Floats, half: Mask) -> Floats:
        return totals(owner, values * half, nodes.shape[1])

    gaps = []
    for half in halves:
        mass, held = binned(cloud.mass, half), binned(cloud.mass, ~half)
        train = Cloud(nodes, mass, binned(cloud.squares, half)).subset(mass > 0)
        masses = np.empty((len(matrices), len(mass) + 1))
        for row, matrix in zip(masses, frame.enter_matrix(matrices), strict=True):
            mixture = smoother.estimate(train, matrix).free
            assert isinstance(mixture, Mixture)
            row[:-1] = np.exp(_resolved(mixture).logpdf(nodes))
            row[-1] = 1 - row[:-1].sum()
        gaps.append(_on_sets(masses, masses - np.append(held / held.sum(), 0)))
    return _largest(gaps), np.full(len(matrices), np.nan)


def _largest(gaps: Sequence[Floats]) -> Floats:
    return np.asarray(np.abs(np.mean(gaps, axis=0)).max(axis=1))


def _resolved(mixture: Mixture) -> Mixture:
    """Widen the components that would fall between the nodes of the unit lattice."""
    frame = mixture.frame
    outside = spectral(lambda v: np.maximum(v, _RESOLVED), frame.leave_matrix(mixture.covariances))
    return replace(mixture, covariances=frame.enter_matrix(outside))


def _on_sets(heights: Floats, masses: Floats) -> Floats:
    """At (k, j), the sum of row k of `masses` where row k of `heights` exceeds row j."""
    return np.array([(high > heights) @ mass for high, mass in zip(heights, masses, strict=True)])
