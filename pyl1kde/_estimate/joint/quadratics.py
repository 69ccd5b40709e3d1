"""Stacks of quadratic forms and second moments, each held as its upper triangle.

A normal log density is linear in the products of (1, x) with itself, and so are the moments that
fit one. So one matrix product evaluates many normal curves, and another fits them.
"""

from functools import cache

import numpy as np

from pyl1kde._typing import Floats, Ints


@cache
def _triangle(size: int) -> tuple[Ints, Ints, Ints]:
    """The rows and columns of an upper triangle, and each entry's place in it."""
    rows, columns = np.triu_indices(size)
    places = np.empty((size, size), np.intp)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return rows, columns, places


def products(points: Floats) -> Floats:
    """The triangle of (1, x)(1, x)', with a column for each point x."""
    d, start = len(points), len(points) + 1
    terms = np.empty(((d + 1) * (d + 2) // 2, points.shape[1]), points.dtype)
    terms[0], terms[1:start] = 1, points
    for axis in range(d):
        np.multiply(points[axis], points[axis:], out=terms[start : start + d - axis])
        start += d - axis
    return terms


def unpacked(triangles: Floats) -> Floats:
    """The symmetric matrix of each row."""
    return triangles.take(_triangle(int((2 * triangles.shape[1]) ** 0.5))[2], axis=1)


def inverted(covariances: Floats) -> tuple[Floats, Floats]:
    """The inverses of a stack of matrices, now along the last axis, and their log determinants.

    This sweeps all the matrices at once, where LAPACK would be called for each.
    """
    swept, log_determinants = covariances.transpose(1, 2, 0).copy(), np.zeros(len(covariances))
    for axis in range(len(swept)):
        column = swept[axis].copy()
        log_determinants += np.log(pivot := column[axis])
        scaled = column / pivot
        swept -= column[:, None] * scaled
        swept[axis] = swept[:, axis] = scaled
        swept[axis, axis] = -1 / pivot
    return -swept, log_determinants


def log_normals(means: Floats, precisions: Floats, log_peaks: Floats) -> Floats:
    """Each log density's coefficients of `products`, in a row, from its entries in columns."""
    rows, columns, _ = _triangle(len(means))
    pulls = np.einsum("ijm,jm->im", precisions, means)
    constants = log_peaks - np.einsum("im,im->m", pulls, means) / 2
    squares = precisions[rows, columns] * ((rows == columns) / 2 - 1)[:, None]
    return np.concatenate([constants[None], pulls, squares]).T
