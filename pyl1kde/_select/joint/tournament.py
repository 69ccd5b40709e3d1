"""Candidates compared in pairs on their Yatracos sets, over splits of the sample in half.

The gap at (k, j) is candidate k's mass less the other half's share, on the set where k exceeds
candidate j. A candidate's distance is its largest gap, after averaging over the halves.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._sample.cloud import NEIGHBOURS, Cloud, distinct_cells, totals
from pyl1kde._select.joint.nodes import log_heights, pooled_nodes
from pyl1kde._select.joint.torus import convolved, torus_side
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
    around = (occupied[:, None] + NEIGHBOURS).reshape(2, -1)
    side = torus_side(occupied.shape[1])
    places, nodes = distinct_cells(around if smoother.degree else around % side)
    owner, matrices = places.reshape(9, -1)[4, owner], frame.enter_matrix(matrices)

    def binned(values: Floats, half: Mask) -> Floats:
        return totals(owner, values * half, nodes.shape[1]) / values[half].sum()

    def local_fits(half: Mask) -> Floats:
        mass = binned(cloud.mass, half)
        train = Cloud(nodes, mass, binned(cloud.squares, half) / cloud.subset(half).size)
        train = train.subset(mass > 0)
        mixtures = (smoother.estimate(train, matrix).mixture for matrix in matrices)
        return np.exp([_resolved(mixture).logpdf(nodes) for mixture in mixtures])

    if smoother.degree:
        estimates = np.array(list(map(local_fits, halves)))
    else:
        trains = np.array([binned(cloud.mass, half) for half in halves])
        estimates = convolved(trains, nodes, _widened(matrices), side)
    gaps = []
    for half, inside in zip(halves, estimates, strict=True):
        masses = np.column_stack([inside, 1 - inside.sum(axis=1)])
        gaps.append(_on_sets(masses, masses - np.append(binned(cloud.mass, ~half), 0)))
    return _largest(gaps), np.full(len(matrices), np.nan)


def _largest(gaps: Sequence[Floats]) -> Floats:
    return np.asarray(np.abs(np.mean(gaps, axis=0)).max(axis=1))


def _widened(covariances: Floats) -> Floats:
    """Widen the normal curves that would fall between the nodes of the unit lattice."""
    a, b, c = covariances[:, 0, 0], covariances[:, 0, 1], covariances[:, 1, 1]
    middle, radius = (a + c) / 2, np.hypot((a - c) / 2, b) + 1e-300
    least, most = np.maximum([middle - radius, middle + radius], _RESOLVED)
    slope = (most - least) / (2 * radius)
    level = (most + least) / 2 - slope * middle
    return np.asarray(slope[:, None, None] * covariances + level[:, None, None] * np.eye(2))


def _resolved(mixture: Mixture) -> Mixture:
    outside = _widened(mixture.frame.leave_matrix(mixture.covariances))
    return replace(mixture, covariances=mixture.frame.enter_matrix(outside))


def _on_sets(heights: Floats, masses: Floats) -> Floats:
    """At (k, j), the sum of row k of `masses` where row k of `heights` exceeds row j."""
    return np.array([(high > heights) @ mass for high, mass in zip(heights, masses, strict=True)])
