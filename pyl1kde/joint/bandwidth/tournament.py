"""Candidates compared in pairs on their Yatracos sets, over splits of the sample in half.

Both ways to integrate return a table for each half. At (k, j) it holds candidate k's mass less
the other half's share, on the set where k exceeds candidate j.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyl1kde._typing import Floats, Mask
from pyl1kde.joint.bandwidth.nodes import log_heights, pooled_nodes
from pyl1kde.joint.cloud import Cloud, number_cells
from pyl1kde.joint.estimate.mixture import Mixture
from pyl1kde.joint.estimate.smoother import Smoother
from pyl1kde.joint.matrices import Frame, spectral

# The least variance, in squared cells, of a normal curve that a lattice can integrate.
_RESOLVED = 0.3
_NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)


def gaps_on_nodes(
    cloud: Cloud,
    halves: Sequence[Mask],
    matrices: Floats,
    smoother: Smoother,
    count: int,
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """Integrate by quasi-Monte Carlo, on `count` nodes for each half."""
    for half in halves:
        train, held = cloud.subset(half), cloud.subset(~half)
        estimates = [smoother.estimate(train, matrix) for matrix in matrices]
        shares = np.broadcast_to(held.mass, (len(matrices), len(held)))
        fitted = _on_sets(*pooled_nodes(estimates, count, rng))
        yield fitted - _on_sets(log_heights(estimates, held.points), shares)


def gaps_on_cells(
    cloud: Cloud, halves: Sequence[Mask], matrices: Floats, smoother: Smoother, cell: Floats
) -> Iterator[Floats]:
    """Integrate over the plane, on square cells of the frame in which `cell` is the identity.

    Both halves are binned into the same cells, so the errors of binning cancel, and the work
    hardly grows with the sample. Only cells near a point are laid; the rest count as one.
    """
    frame = Frame(cloud.centre, cell)
    corners = np.rint(frame.enter(cloud.points))
    owner, occupied = _distinct(corners)
    around, nodes = _distinct((occupied[:, None] + _NEIGHBOURS).reshape(2, -1))
    owner = around.reshape(9, -1)[4, owner]

    def binned(values: Floats, half: Mask) -> Floats:
        return np.bincount(owner, values * half, nodes.shape[1])

    for half in halves:
        mass, held = binned(cloud.mass, half), binned(cloud.mass, ~half)
        train = Cloud(nodes, mass, binned(cloud.squares, half)).subset(mass > 0)
        masses = np.empty((len(matrices), len(mass) + 1))
        for row, matrix in zip(masses, frame.enter_matrix(matrices), strict=True):
            mixture = smoother.estimate(train, matrix).free
            assert isinstance(mixture, Mixture)
            row[:-1] = np.exp(_resolved(mixture).logpdf(nodes))
            row[-1] = 1 - row[:-1].sum()
        yield _on_sets(masses, masses - np.append(held / held.sum(), 0))


def _distinct(corners: Floats) -> tuple[np.ndarray, Floats]:
    numbers, count = number_cells(corners)
    member = np.empty(count, np.intp)
    member[numbers] = np.arange(len(numbers))
    return numbers, corners.take(member, axis=1)


def _resolved(mixture: Mixture) -> Mixture:
    """Widen the components that would fall between the nodes of the unit lattice."""
    frame = mixture.frame
    outside = spectral(lambda v: np.maximum(v, _RESOLVED), frame.leave_matrix(mixture.covariances))
    return replace(mixture, covariances=frame.enter_matrix(outside))


def _on_sets(heights: Floats, masses: Floats) -> Floats:
    """At (k, j), the sum of row k of `masses` where row k of `heights` exceeds row j."""
    return np.array([(high > heights) @ mass for high, mass in zip(heights, masses, strict=True)])
