"""The minimum distance bandwidth as Devroye and Lugosi (1996) define it, in several dimensions."""

from math import sqrt

import numpy as np

from pyl1kde._estimate.joint.kernels import JointKernel
from pyl1kde._sample.cloud import Cloud
from pyl1kde._select.bandwidth.paper import MinimumDistance, doubts, median_distance
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._select.joint.distances import matrix_distances


def select(
    rule: MinimumDistance, cloud: Cloud, kernel: JointKernel, rng: np.random.Generator
) -> MatrixSelection:
    """Choose one factor on each column's median pairwise distance."""
    n = len(cloud)
    m, grid = rule.holdout_size(n), rule.grid(n)
    held = rng.permutation(n) < m
    train, holdout = cloud.subset(~held), cloud.subset(held)

    medians = np.array([median_distance(column) for column in np.sort(train.points)])
    scales = medians.copy()
    for axis in np.flatnonzero(medians == 0):
        scales[axis] = median_distance(np.unique(cloud.points[axis]))
    candidates = grid[:, None, None] ** 2 * np.diag(scales**2)
    distances, errors = matrix_distances(train, holdout, candidates, kernel)
    best, weighted = rule.winner(distances), bool(np.ptp(cloud.mass))
    return MatrixSelection(
        bandwidth=candidates[best],
        method=f"Devroye-Lugosi, {m} held out",
        candidates=candidates,
        shapes=("scaled",) * len(grid),
        distances=distances,
        noise=0.5 / sqrt(holdout.size),
        error=float(errors[best]),
        notes=tuple(doubts(kernel.base, weighted, medians.min(), best, len(grid))),
        held_out=np.flatnonzero(held & (not rule.refit)),
    )
