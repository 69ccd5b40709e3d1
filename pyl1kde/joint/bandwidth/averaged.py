"""The default selector: matrices of several shapes and sizes, under Yatracos' criterion."""

from dataclasses import replace
from math import sqrt

import numpy as np

from pyl1kde._typing import Floats, Mask
from pyl1kde.joint.bandwidth.selection import MatrixSelection
from pyl1kde.joint.bandwidth.shapes import Shapes
from pyl1kde.joint.bandwidth.tournament import gaps_on_cells, gaps_on_nodes
from pyl1kde.joint.cloud import Cloud
from pyl1kde.joint.estimate.smoother import Smoother
from pyl1kde.joint.kernels import is_gaussian
from pyl1kde.joint.matrices import at_least, geometric_mean

FEWEST_PER_VARIABLE = 10

# By degree: the ratio between neighbouring sizes, and the most rows that nodes are used on.
_RATIO = {0: 2 ** (1 / 3), 2: 2 ** (1 / 2)}
_MOST_ROWS = {0: 4000, 2: 20_000}
_SIZES = 7
_MOST_MOVES = 6
# Distances that differ by this many standard errors are near-ties.
_NEAR_TIE = 0.5
# Candidates are compared unfolded if a point would have more mirror images than this.
_MOST_IMAGES = 9
_LOW = {0: 0.45, 2: 0.6}
_CELL = {0: 0.9, 2: 0.6}
_SPLITS = 2


def select(
    cloud: Cloud, smoother: Smoother, least: Floats, rng: np.random.Generator
) -> MatrixSelection:
    """Choose a bandwidth matrix that is nowhere narrower than the matrix `least`."""
    d, n, degree = cloud.dimension, cloud.size, smoother.degree
    if n < FEWEST_PER_VARIABLE * d:
        return _too_few(cloud, least)
    smoother = replace(smoother, rough=True)
    if (np.isfinite(smoother.edges).sum(axis=0) + 1).prod() > _MOST_IMAGES:
        smoother = smoother.unbounded()
    on_cells = d == 2 and is_gaussian(smoother.kernel) and np.isinf(smoother.edges).all()
    if not on_cells and len(cloud) > _MOST_ROWS[degree]:
        cloud = _thinned(cloud, _MOST_ROWS[degree], rng)

    # The best bandwidth falls as n to this power, and the candidates see only half of the rows.
    rate, seen = 1 / (d + 4 + 2 * degree), cloud.size / 2
    to_whole, noise = (seen / n) ** (2 * rate), 0.5 / sqrt(cloud.size)
    shapes, halves = Shapes.of(cloud, rng), _halves(cloud, rng)
    sizes = _LOW[degree] * shapes.detail * seen**-rate * _RATIO[degree] ** np.arange(_SIZES)
    direction = 0
    for _ in range(_MOST_MOVES):
        matrices = np.array(
            [
                at_least(size**2 * shape, least / to_whole)
                for shape in shapes.matrices.values()
                for size in sizes
            ]
        )
        if on_cells:
            cell = (_CELL[degree] * sizes[0]) ** 2 * shapes.finest
            gaps = np.array(list(gaps_on_cells(cloud, halves, matrices, smoother, cell)))
        else:
            count = int(np.clip(len(cloud), 2048, 8192))
            gaps = np.array(list(gaps_on_nodes(cloud, halves, matrices, smoother, count, rng)))
        distances = np.abs(gaps.mean(axis=0)).max(axis=1)
        move = _move(distances.reshape(-1, _SIZES).min(axis=0), sizes, noise)
        if move == 0 or move == -direction:
            break
        direction, sizes = move, sizes * _RATIO[degree] ** (move * (_SIZES // 2))

    # The criterion is flat and noisy at its foot, so the near-ties' centre is the steadier choice.
    votes = np.exp((distances.min() - distances) / (_NEAR_TIE * noise))
    falling = "The criterion still falls at the smallest bandwidth that was tried."
    return MatrixSelection(
        geometric_mean(matrices * to_whole, votes),
        f"Yatracos' rule, averaged over {len(halves)} half-samples",
        matrices * to_whole,
        tuple(name for name in shapes.matrices for _ in sizes),
        distances,
        noise,
        "cells" if on_cells else "quasi-Monte Carlo",
        notes=(falling,) if move == direction == -1 else (),
    )


def _move(distances: Floats, sizes: Floats, noise: float) -> int:
    """-1 or 1 if the criterion clearly falls towards smaller or larger sizes, and otherwise 0."""
    best = distances.argmin()
    if best == 0 and distances[1] - distances[0] > 0.25 * noise:
        return -1
    return int(best == len(sizes) - 1 and sizes[-1] < 1)


def _halves(cloud: Cloud, rng: np.random.Generator) -> list[Mask]:
    """Random halves of the points, each followed by its complement."""
    splits = _SPLITS if len(cloud) < 5000 else 1
    firsts = [rng.permutation(len(cloud)) % 2 == 0 for _ in range(splits)]
    return [half for first in firsts for half in (first, ~first)]


def _thinned(cloud: Cloud, rows: int, rng: np.random.Generator) -> Cloud:
    """At most `rows` points, drawn evenly by mass, so that heavy ones are not lost."""
    index, counts = np.unique(
        cloud.pick((np.arange(rows) + rng.random(rows)) / rows), return_counts=True
    )
    return Cloud.of(cloud.points.take(index, axis=1), counts.astype(float))


def normal_reference(cloud: Cloud) -> Floats:
    """The matrix of least asymptotic L2 error for a normal density, as ``ks::Hns``."""
    d = cloud.dimension
    return np.asarray(
        (4 / ((d + 2) * cloud.size)) ** (2 / (d + 4)) * np.cov(cloud.points, aweights=cloud.mass)
    )


def _too_few(cloud: Cloud, least: Floats) -> MatrixSelection:
    note = (
        f"With {cloud.size:.3g} effective observations there are too few to hold any out, so the "
        "bandwidth is the one that suits a normal density. The shape is little more than a guess."
    )
    matrix = at_least(normal_reference(cloud), least)
    return MatrixSelection(matrix, "normal reference rule", notes=(note,))
