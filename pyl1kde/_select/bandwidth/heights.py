"""Kernel estimates at many points, exact enough to say which of two is the higher.

Neighbouring bandwidths give nearly equal estimates, so binning would blur the Yatracos sets.
Instead the line is cut into blocks. Between two blocks the kernel is a polynomial in the positions
within them, so a sum over the sample needs only the sample's moments.
"""

from functools import cache
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.chebyshev import chebpts1
from numpy.polynomial.polynomial import polyvander

from pyl1kde._estimate.kernels import GAUSSIAN, Kernel
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Function, Ints

# Enough terms for the Gaussian and cosine kernels to be right to about 1e-10 of their peaks.
_TERMS = 14
# Two more blocks than the reach, since at its limit the data just beyond add a large share.
_GAUSSIAN_BLOCKS = ceil(GAUSSIAN.reach) + 2


def heights(sample: Sample, kernel: Kernel, bandwidths: Floats, points: Floats) -> Floats:
    """The estimate for each bandwidth (rows) at ascending `points` (columns).

    Beyond the Gaussian kernel's reach from all data, an estimate is negligible but not zero, and
    the wider of two is the higher. There the value is -1 / bandwidth, which keeps that order.

    Examples
    --------
    >>> heights(Sample(np.zeros(1)), GAUSSIAN, np.array([1.0, 2.0]), np.array([0.0, 99.0])).round(3)
    array([[ 0.399, -1.   ],
           [ 0.199, -0.5  ]])
    """
    result = np.empty((len(bandwidths), len(points)))
    result[:] = 0 if kernel.compact else -1 / bandwidths[:, None]
    nearest = _distance_to_nearest(sample.values, points)
    for row, h in zip(result, bandwidths, strict=True):
        near = nearest < kernel.reach * h
        if not near.any():
            continue
        block = h * kernel.half_width if kernel.compact else h
        margin = block if kernel.compact else block * _GAUSSIAN_BLOCKS
        x = points[near]
        local = slice(*np.searchsorted(sample.values, [x[0] - 2 * margin, x[-1] + 2 * margin]))
        scaled = sample.values[local] / block, sample.mass[local], x / block
        sums = _compact_sum(kernel, *scaled) if kernel.compact else _gaussian_sum(*scaled)
        # Round-off must not bring a point inside the support down to zero.
        row[near] = np.maximum(sums / h, np.finfo(float).tiny)
    return _keep_ties(result) if kernel.name == "rectangular" else result


def _distance_to_nearest(values: Floats, points: Floats) -> Floats:
    padded = np.concatenate([[-np.inf], values, [np.inf]])
    right = np.searchsorted(padded, points)
    return np.asarray(np.minimum(points - padded[right - 1], padded[right] - points))


def _keep_ties(steps: Floats) -> Floats:
    """Drop the last digits: two step functions can be equal on a whole interval."""
    mantissa, exponent = np.frexp(steps)
    return np.asarray(np.ldexp(mantissa.astype(np.float32), exponent, dtype=float))


def _gaussian_sum(values: Floats, mass: Floats, points: Floats) -> Floats:
    """The fast Gauss transform, in units of the bandwidth."""
    sources, starts = np.unique(np.floor(values), return_index=True)
    moments = np.add.reduceat(_powers(values, _TERMS) * mass, starts, axis=1).T
    targets, counts = np.unique(np.floor(points), return_counts=True)
    coefficients = np.zeros((len(targets), _TERMS))
    for offset in range(-_GAUSSIAN_BLOCKS, _GAUSSIAN_BLOCKS + 1):
        index = np.minimum(np.searchsorted(targets, sources + offset), len(targets) - 1)
        found = targets[index] == sources + offset
        coefficients[index[found]] += moments[found] @ _gaussian_expansion(offset).T
    return _evaluate(coefficients.T, counts, points)


def _compact_sum(kernel: Kernel, values: Floats, mass: Floats, points: Floats) -> Floats:
    """Sum over the window about each point, in units of half its width.

    The point and two block edges cut the window into four runs, each with one polynomial.
    """
    expansions = _compact_expansions(kernel)
    terms = len(expansions[0])
    running = np.zeros((terms, len(values) + 1))
    np.cumsum(_powers(values, terms) * mass, axis=1, out=running[:, 1:])
    edge = np.floor(points)
    cuts = np.searchsorted(values, [points - 1, edge, points, edge + 1, points + 1])
    # Neighbouring points whose runs are the same share one polynomial.
    firsts = np.flatnonzero(np.diff(cuts.sum(axis=0), prepend=-1))
    ends = pairwise(running.take(cut[firsts], axis=1) for cut in cuts)
    coefficients = np.zeros((terms, len(firsts)))
    for expansion, (before, after) in zip(expansions, ends, strict=True):
        coefficients += expansion @ (after - before)
    return _evaluate(coefficients, np.diff(firsts, append=len(points)), points)


def _position(x: Floats) -> Floats:
    """The signed distance from the centre of each point's block."""
    return np.asarray(x - np.floor(x) - 0.5)


def _powers(x: Floats, terms: int) -> Floats:
    return np.asarray(polyvander(_position(x), terms - 1).T)


def _evaluate(coefficients: Floats, counts: Ints, points: Floats) -> Floats:
    """Horner's rule, where each column of coefficients serves the next `counts` points."""
    position, total = _position(points), np.zeros(len(points))
    for row in coefficients[::-1]:
        total *= position
        total += np.repeat(row, counts)
    return total


def _expand(smooth: Function, terms: int) -> Floats:
    """The matrix A for which smooth(u - v) is the sum of A[p, q] u^p v^q, within a block."""
    nodes = chebpts1(terms) / 2
    powers = polyvander(nodes, terms - 1)
    table = smooth(nodes[:, None] - nodes)
    return np.asarray(np.linalg.solve(powers, np.linalg.solve(powers, table.T).T))


@cache
def _gaussian_expansion(offset: int) -> Floats:
    return _expand(lambda z: GAUSSIAN.pdf(offset + z), _TERMS)


@cache
def _compact_expansions(kernel: Kernel) -> tuple[Floats, ...]:
    """The expansions for the four runs of a window, from left to right."""
    side = Chebyshev.interpolate(
        lambda u: kernel.pdf(u * kernel.half_width), _TERMS - 1, domain=[0, 1]
    ).trim(1e-12)
    return (
        _expand(lambda z: side(1 + z), len(side)),
        _expand(lambda z: side(z), len(side)),
        _expand(lambda z: side(-z), len(side)),
        _expand(lambda z: side(1 - z), len(side)),
    )
