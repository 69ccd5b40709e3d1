"""The Yatracos criterion by direct sums on a fine grid: the oracle for the fast code."""

import numpy as np
from scipy.special import logsumexp

from pyl1kde._estimate.kernels import get_kernel


def log_heights(train, bandwidths, kernel, points, weights=None):
    """The logarithm of each estimate (rows) at the points, free of underflow."""
    weights = np.full(len(train), 1 / len(train)) if weights is None else weights
    rows = []
    for h in bandwidths:
        z = (points[:, None] - train) / h
        if kernel == "gaussian":
            rows.append(logsumexp(np.log(weights) - z * z / 2, axis=1) - np.log(2 * np.pi) / 2)
        else:
            with np.errstate(divide="ignore"):
                rows.append(np.log(get_kernel(kernel).pdf(z) @ weights))
    return np.array(rows) - np.log(bandwidths)[:, None]


def grid_edges(train, bandwidths, kernel, per_bandwidth):
    """Lattices of `per_bandwidth` cells to each bandwidth, wherever its estimate has mass."""
    reach = int(min(get_kernel(kernel).half_width, 5)) + 1
    lattices = []
    for h in bandwidths:
        blocks = np.unique(np.floor(train / h)[:, None] + np.arange(-reach, reach + 1))
        lattices.append(h * (blocks[:, None] + np.linspace(0, 1, per_bandwidth + 1)).ravel())
    return np.unique(np.concatenate(lattices))


def in_sets(logs):
    """Whether each point is in {f_i > f_j}, a row to an ordered pair. Round-off breaks no tie."""
    return (logs[:, None] > logs[None, :] + 1e-12).reshape(len(logs) ** 2, -1)


def brute_force(
    train, holdout, bandwidths, kernel, per_bandwidth=100, weights=None, holdout_weights=None
):
    """The criterion by the midpoint rule."""
    edges = grid_edges(train, bandwidths, kernel, per_bandwidth)
    masses = 0
    for start in range(0, len(edges) - 1, 500):
        part = edges[start : start + 501]
        logs = log_heights(train, bandwidths, kernel, (part[:-1] + part[1:]) / 2, weights)
        masses += in_sets(logs) @ (np.exp(logs) * np.diff(part)).T
    held = in_sets(log_heights(train, bandwidths, kernel, holdout, weights))
    shares = np.average(held, axis=1, weights=holdout_weights)
    return np.abs(masses - shares[:, None]).max(axis=0)
