"""The cut normal curve with a given mean and variance: the local model near an edge."""

from functools import cache, reduce
from math import log, pi
from typing import Any

import numpy as np

from pyl1kde._typing import Floats

# The table runs over the reciprocal of the distance from the mean to each edge, in standard
# deviations: from no edge at all to an edge half a standard deviation away.
_CELLS = 48
_NEAREST = 0.5
_FARTHEST = 14.0
# In rows of many nodes it pays to pick out those that an edge can sway, which lie within this.
_MANY_NODES, _SWAYED = 2048, 8.0


@cache
def _coefficients() -> Floats:
    """Tabulate the log-concave exp(c0 + c1 z + c2 z²) nearest to mean 0 and variance 1."""
    closeness = np.maximum(np.linspace(0, 1 / _NEAREST, _CELLS + 1), 1 / _FARTHEST)
    below, above = (1 / grid.reshape(-1, 1) for grid in np.meshgrid(closeness, closeness))
    nodes, weights = np.polynomial.legendre.leggauss(48)
    half = (above + below) / 2
    z = half * (nodes + 1) - below
    powers = np.stack([z**0, z, z * z, z * z * z, (z * z) ** 2])

    def moments(c1: Floats, c2: Floats) -> Floats:
        mass = half * weights * np.exp(c1[:, None] * z + c2[:, None] * powers[2])
        sums = np.einsum("pij,ij->pi", powers, mass)
        return np.vstack([sums[0], sums[1:] / sums[0]])

    # Match the mean with an exponential, then bend it where that leaves the variance too large.
    c1, c2 = (1 / above - 1 / below)[:, 0], np.zeros(len(z))
    for _ in range(5):
        _, m1, m2, _, _ = moments(c1, c2)
        c1 -= m1 / (m2 - m1 * m1)
    bent = m2 > 1
    for _ in range(12):
        total, m1, m2, m3, m4 = moments(c1, c2)
        v11, v12, v22 = m2 - m1 * m1, m3 - m1 * m2, m4 - m2 * m2
        determinant = v11 * v22 - v12 * v12
        c1 -= bent * (v22 * m1 - v12 * (m2 - 1)) / determinant
        c2 -= bent * (v11 * (m2 - 1) - v12 * m1) / determinant
    return np.stack([-np.log(total), c1, c2]).astype(np.float32)


@cache
def _interpolants(strides: tuple[int, ...]) -> Floats:
    """The coefficients, behind an axis of values and rises for each stride in turn."""
    table = _coefficients()
    for stride in reversed(strides):
        table = np.stack([table, np.roll(table, -stride, axis=-1) - table])
    return table


def log_max_entropy_density(z: Floats, below: Floats | None, above: Floats | None) -> Floats:
    """The log density at `z` of the cut normal curve with mean 0 and variance 1.

    Its support runs from -`below` to `above`; None stands for no edge. Where the edges allow no
    such variance, it is the cut exponential curve with mean 0.
    """
    sides = (1, below), (_CELLS + 1, above)
    edges = {stride: distance for stride, distance in sides if distance is not None}
    if edges and z.shape[-1] < _MANY_NODES:
        return _between(z, edges)
    logs = -0.5 * z * z - log(2 * pi) / 2
    if edges:
        nearest = reduce(np.minimum, edges.values()).reshape(-1, z.shape[-1])
        (near,) = (nearest < _SWAYED).any(axis=0).nonzero()
        logs[..., near] = _between(z[..., near], {s: d[..., near] for s, d in edges.items()})
    return logs


def _between(z: Floats, edges: dict[int, Floats]) -> Floats:
    """Read the table, given the distance to each edge by its stride there."""
    index: Any = 0
    shares = {}
    for stride, distance in edges.items():
        place = _CELLS * _NEAREST / distance.clip(1.0001 * _NEAREST, np.inf)
        cell = np.floor(place)
        index, shares[stride] = index + stride * cell, place - cell
    terms = _interpolants(tuple(shares)).take(index.astype(np.intp), axis=-1, mode="clip")
    for share in shares.values():
        values, terms = terms
        terms *= share
        terms += values
    c0, c1, c2 = terms
    return np.asarray(c0 + z * (c1 + z * c2))
