"""Bandwidths for a plain Gaussian estimate of any table, however wide or collinear."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from pyl1kde._typing import Floats

_MOST_ROWS = 1000
_MOST_STEPS = 50


def likeliest_widths(rows: Floats, weights: Floats | None) -> Floats:
    """A bandwidth for each column, climbing to the best leave-one-out likelihood.

    A row's copies are left out with it, or the best would be 0. Many rows are thinned first.
    """
    distinct, owners = np.unique(rows, axis=0, return_inverse=True)
    mass, (n, d) = np.bincount(owners.ravel(), weights), distinct.shape
    centred = distinct - np.average(distinct, axis=0, weights=mass)
    scales = np.sqrt(np.average(centred**2, axis=0, weights=mass))
    some = np.random.default_rng(0).permutation(n)[:_MOST_ROWS]
    points, mass = centred[some] / scales, mass[some]
    variances, count = np.ones(d), len(some)
    for _ in range(_MOST_STEPS):
        scaled = points / np.sqrt(variances)
        logs = np.log(mass) - cdist(scaled, scaled, "sqeuclidean") / 2
        np.fill_diagonal(logs, -np.inf)
        pairs = softmax(logs, axis=1) * (mass / mass.sum())[:, None]
        # A step of EM: each variance becomes the mean square of the offsets that the kernels weigh.
        squares = (pairs.sum(0) + pairs.sum(1)) @ points**2 - 2 * (points * (pairs @ points)).sum(0)
        # One imagined offset of a standard deviation keeps a column of few values from reaching 0.
        last, variances = variances, (count * squares + 1) / (count + 1)
        if np.allclose(variances, last, rtol=0.02):
            break
    return np.asarray(scales * np.sqrt(variances) * (count / n) ** (1 / (d + 4)))
