"""Devroye and Lugosi's criterion for bandwidth matrices."""

from collections.abc import Iterator, Sequence

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.kernels import JointKernel, is_gaussian
from pyl1kde._estimate.joint.matrices import Frame, geometric_mean
from pyl1kde._estimate.joint.smoother import Smoother, no_edges
from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._sample.cloud import NEIGHBOURS, Cloud, distinct_cells
from pyl1kde._select.bandwidth import criterion
from pyl1kde._select.joint.nodes import log_heights, pooled_nodes
from pyl1kde._typing import Floats

_MAX_CELLS = 2**20

# Each bandwidth gets this many cells over sqrt(B), if the estimate is made of B separate bumps.
_FINENESS = 20
_QUARTERS = np.mgrid[-1:2:2, -1:2:2].reshape(2, 4, 1) / 4

# Independent sets of quasi-random nodes, whose scatter gives the error.
_REPLICATES, _NODES = 8, 2**13
# Kernels summed, over all candidates and points: a few minutes of one core.
_MAX_WORK = 5e10


@np.errstate(all="ignore")
def matrix_distances(
    train: Cloud, holdout: Cloud, matrices: Floats, kernel: JointKernel
) -> tuple[Floats, Floats]:
    """Each plain estimate's Yatracos distance, and its standard error if nodes were used."""
    count, rng = len(matrices), np.random.default_rng(0)
    criterion.check_work(count)
    smoother = Smoother(kernel, 0, no_edges(train.dimension))
    estimates = [smoother.estimate(train, matrix) for matrix in matrices]
    _check_sums(estimates, len(holdout) + _REPLICATES * _NODES)
    held_out = [
        (log_heights(estimates, holdout.points[:, batch]), holdout.mass[batch])
        for batch in criterion.batches(len(holdout))
    ]

    reach = Cutoff.MASS if is_gaussian(kernel) else kernel.half_width * np.sqrt(2)
    cells = _plane_cells(train.points, matrices, reach, rng) if train.dimension == 2 else None
    if cells is not None:
        criterion.check_work(count, len(cells[1]))
        distances = criterion.distances(count, _on_cells(estimates, *cells), held_out)
        return distances, np.full(count, np.nan)
    nodes = [pooled_nodes(estimates, _NODES, rng) for _ in range(_REPLICATES)]
    alone = [criterion.distances(count, [replicate], held_out) for replicate in nodes]
    errors = np.std(alone, axis=0, ddof=1) / np.sqrt(_REPLICATES)
    return criterion.distances(count, nodes, held_out), errors


def _check_sums(estimates: Sequence[Folded], points: int) -> None:
    work = points * sum(len(estimate.free.mass) for estimate in estimates)
    if work > _MAX_WORK:
        raise ValueError(
            f"these data and bandwidths need {work:.1g} kernel values, and the limit is "
            f'{_MAX_WORK:.0g}; use fewer rows or bandwidths, or bw="yatracos", which is linear in n'
        )


def _on_cells(
    estimates: Sequence[Folded], nodes: Floats, areas: Floats
) -> Iterator[criterion.Batch]:
    # The criterion sums in single precision, so the masses must be free of the data's units.
    unit = np.mean([estimate.free.frame.log_volume for estimate in estimates])
    for batch in criterion.batches(len(areas)):
        logs = log_heights(estimates, nodes[:, batch])
        yield logs, np.exp(logs + unit) * areas[batch]


def _plane_cells(
    points: Floats, matrices: Floats, reach: float, rng: np.random.Generator
) -> tuple[Floats, Floats] | None:
    """A random node in each cell, and the cell's relative area; None if too many are needed.

    A cell is quartered while some kernel reaches it that it is too coarse for.
    """
    from scipy.spatial import KDTree

    frame = Frame(np.median(points, axis=1), geometric_mean(matrices, np.ones(len(matrices))))
    points = frame.enter(points)
    minors, majors = np.sqrt(np.linalg.eigvalsh(frame.enter_matrix(matrices))).T
    bumps = np.array([distinct_cells(np.rint(points / (8 * h)))[1].shape[1] for h in majors])
    sides, reaches = minors / np.maximum(_FINENESS / np.sqrt(bumps), 0.8), reach * majors

    tree, side = KDTree(points.T), reaches.max()
    occupied = distinct_cells(np.rint(points / side))[1]
    centres = side * distinct_cells((occupied[:, None] + NEIGHBOURS).reshape(2, -1))[1]
    nodes: list[Floats] = []
    areas: list[Floats] = []
    while centres.size:
        if centres.shape[1] + sum(map(len, areas)) > _MAX_CELLS:
            return None
        radius = reaches[sides < side].max(initial=-side) + side / np.sqrt(2)
        coarse = tree.query(centres.T)[0] < radius
        # Nodes at the centres could line up with rounded data, and bias the sums.
        kept = centres[:, ~coarse]
        nodes.append(kept + side * rng.uniform(-0.5, 0.5, kept.shape))
        areas.append(np.full(kept.shape[1], side * side))
        centres = (centres[:, None, coarse] + side * _QUARTERS).reshape(2, -1)
        side /= 2
    return frame.leave(np.hstack(nodes)), np.concatenate(areas)
