"""Bandwidths for a plain Gaussian estimate of any table, however wide or collinear."""

from math import sqrt

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from pyl1kde._typing import Floats

_MOST_ROWS = 1000


def likeliest_widths(rows: Floats, weights: Floats | None) -> Floats:
    """The multiple of the columns' standard deviations with the best leave-one-out likelihood.

    A row's copies are left out with it, or the best would be 0. Many rows are thinned first.
    """
    distinct, owners = np.unique(rows, axis=0, return_inverse=True)
    mass, (n, d) = np.bincount(owners.ravel(), weights), distinct.shape
    centred = distinct - np.average(distinct, axis=0, weights=mass)
    scales = np.sqrt(np.average(centred**2, axis=0, weights=mass))
    some = np.random.default_rng(0).permutation(n)[:_MOST_ROWS]
    points, mass = centred[some] / scales, mass[some]
    squares = cdist(points, points, "sqeuclidean") + np.diag(np.full(len(some), np.inf))
    # The likelihood is greatest where h² is the mean square, per column, that its kernels weigh.
    variance, finite = 1.0, np.nan_to_num(squares, posinf=0)
    for _ in range(100):
        shares = softmax(np.log(mass) - squares / (2 * variance), axis=1)
        last, variance = (
            variance,
            float(np.average((shares * finite).sum(axis=1), weights=mass)) / d,
        )
        if abs(variance / last - 1) < 1e-2:
            break
    return np.asarray(scales * sqrt(variance) * (len(some) / n) ** (1 / (d + 4)))
