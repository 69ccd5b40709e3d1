"""Integration over the plane: square cells, fine near the data at the scale of each bandwidth."""

import numpy as np

from pyl1kde._estimate.joint.matrices import Frame, geometric_mean
from pyl1kde._sample.cloud import NEIGHBOURS, distinct_cells
from pyl1kde._typing import Floats

MAX_CELLS = 2**20

# An estimate made of B separate bumps gets this many cells to a bandwidth, over sqrt(B).
_FINENESS = 20
_QUARTERS = np.mgrid[-1:2:2, -1:2:2].reshape(2, 4, 1) / 4


def plane_cells(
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
        if centres.shape[1] + sum(map(len, areas)) > MAX_CELLS:
            return None
        radius = reaches[sides < side].max(initial=-side) + side / np.sqrt(2)
        coarse = tree.query(centres.T)[0] < radius
        # Nodes at the centres would fall into step with rounded data.
        kept = centres[:, ~coarse]
        nodes.append(kept + side * rng.uniform(-0.5, 0.5, kept.shape))
        areas.append(np.full(kept.shape[1], side * side))
        centres = (centres[:, None, coarse] + side * _QUARTERS).reshape(2, -1)
        side /= 2
    return frame.leave(np.hstack(nodes)), np.concatenate(areas)
