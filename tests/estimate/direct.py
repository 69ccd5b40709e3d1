"""Joint estimates and their criterion, straight from the definitions."""

from itertools import product

import numpy as np
from scipy import linalg, stats

from pyl1kde import KERNELS


def kernel_sum(points, data, H, kernel="gaussian", weights=None):
    scales = np.sqrt(H.diagonal())[:, None]
    root = scales * linalg.sqrtm(H / scales / scales.T)
    z = (points[:, None] - data) @ np.linalg.inv(root).T
    if kernel == "radial-epanechnikov":
        assert data.shape[1] == 2
        heights = np.maximum(1 - (z * z).sum(axis=-1) / 6, 0) / (3 * np.pi)
    else:
        heights = KERNELS[kernel].pdf(z).prod(axis=-1)
    return np.average(heights, axis=1, weights=weights) / np.linalg.det(root)


def box(low, high, side):
    """The centres of equal cells, and their volume."""
    steps = (np.asarray(high) - low) / side
    axes = low + steps * (np.arange(side)[:, None] + 0.5)
    return np.stack(np.meshgrid(*axes.T), axis=-1).reshape(-1, len(steps)), steps.prod()


def criterion(train, holdout, matrices, kernel="gaussian", side=300):
    reach = 4.5 * np.sqrt(max(matrix.max() for matrix in matrices))
    grid, volume = box(train.min(axis=0) - reach, train.max(axis=0) + reach, side)
    on_grid, held = (
        np.array([kernel_sum(points, train, H, kernel) for H in matrices])
        for points in (grid, holdout)
    )
    gaps = [
        volume * on_grid @ (on_grid[i] > on_grid[j]) - np.mean(held[i] > held[j])
        for i, j in product(range(len(matrices)), repeat=2)
    ]
    return np.abs(gaps).max(axis=0)


def correlated(n, d=2, seed=0):
    return stats.multivariate_normal(cov=0.6 + 0.4 * np.eye(d), seed=seed).rvs(n)
