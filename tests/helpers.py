"""Slow, plain computations that the fast ones are checked against."""

import numpy as np
from scipy import stats

from pyl1kde import KERNELS

CONTINUOUS_KERNELS = [name for name in KERNELS if name != "rectangular"]


def direct_sum(points, data, bw, kernel="gaussian", weights=None):
    weights = np.ones(len(data)) if weights is None else weights
    blocks = np.array_split(points, len(points) * len(data) // 2**21 + 1)
    sums = [KERNELS[kernel].pdf((block[:, None] - data) / bw) @ weights for block in blocks]
    return np.concatenate(sums) / (bw * weights.sum())


def l1_error(res, law):
    points = law.ppf((np.arange(4000) + 0.5) / 4000)
    return 2 * np.maximum(1 - res.pdf(points) / law.pdf(points), 0).mean()


def normal_error(res, mean=0, sd=1):
    return l1_error(res, stats.norm(mean, sd))


def count_modes(res, floor=0.05):
    """Local maxima of the drawn curve above a share of its peak."""
    heights = np.pad(res.density, 1)
    middle = heights[1:-1]
    return int(
        ((middle > heights[:-2]) & (middle >= heights[2:]) & (middle > floor * middle.max())).sum()
    )


def mass_by_quadrature(res, upper=np.inf):
    """Integrate pdf alone, by Gauss's rule between points of the grid and a little beyond."""
    x = res.support
    beyond = np.ptp(x) * np.geomspace(1e-9, 1, 40)
    edges = np.minimum(np.concatenate([x[0] - beyond[::-1], x, x[-1] + beyond]), upper)
    nodes, weights = np.polynomial.legendre.leggauss(8)
    half = np.diff(edges)[:, None] / 2
    return float((res.pdf(edges[:-1, None] + half * (1 + nodes)) * half * weights).sum())
