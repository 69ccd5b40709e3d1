"""The default selector: matrices of several shapes and sizes, under Yatracos' criterion."""

from dataclasses import replace
from itertools import product
from math import sqrt
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.joint.kernels import is_gaussian
from pyl1kde._estimate.joint.matrices import at_least, geometric_mean
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.columns import Columns
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._select.joint.shapes import Shapes
from pyl1kde._select.joint.tournament import distances_on_cells, distances_on_nodes
from pyl1kde._typing import Floats, Mask

FEWEST_PER_VARIABLE = 10


class _Ladder(NamedTuple):
    """The sizes to try at one degree.

    Attributes
    ----------
    lowest, ratio, rungs
        The first round has `rungs` sizes, each `ratio` times the last. The least is `lowest` times
        the normal reference for one cluster.
    stride : int
        The rungs by which a later round moves.
    cell : float
        The side of a cell, over the narrowest size in the round.
    rows : int
        The most rows to use with quasi-Monte Carlo, which bounds its time.
    """

    lowest: float
    ratio: float
    rungs: int
    stride: int
    cell: float
    rows: int


_LADDERS = {
    0: _Ladder(0.5, 2 ** (1 / 3), 7, 2, 1.0, 4000),
    2: _Ladder(0.8, 2 ** (1 / 2), 5, 1, 0.8, 10_000),
}
# With cells, at most this many rows times the square root of the sample size are used.
_ROWS_ON_CELLS = 50
_MOST_ROUNDS = 12
# Distances that differ by this many standard errors are near-ties.
_NEAR_TIE = 0.5
# Candidates are compared unfolded if a point would have more mirror images than this.
_MOST_IMAGES = 9


class _Entry(NamedTuple):
    matrix: Floats
    distance: float
    error: float


def select(data: Columns, smoother: Smoother, rng: np.random.Generator) -> MatrixSelection:
    """Choose a bandwidth matrix that is nowhere narrower than the rounding of the data."""
    cloud, least = untied(data, rng).mapped(data.transforms), least_matrix(data, smoother.degree)
    d, n, ladder = cloud.dimension, cloud.size, _LADDERS[smoother.degree]
    if not can_split(cloud):
        return _too_few(cloud, least)
    smoother = replace(smoother, rough=True)
    if (np.isfinite(smoother.edges).sum(axis=0) + 1).prod() > _MOST_IMAGES:
        smoother = smoother.unbounded()
    on_cells = d == 2 and is_gaussian(smoother.kernel) and np.isinf(smoother.edges).all()
    cloud = thinned(cloud, int(_ROWS_ON_CELLS * sqrt(n)) if on_cells else ladder.rows, rng)

    # The best bandwidth falls as n to this power, and the candidates see only half of the rows.
    rate, seen = 1 / (d + 4 + 2 * smoother.degree), cloud.size / 2
    to_whole, noise = (seen / n) ** (2 * rate), 0.5 / sqrt(cloud.size)
    shapes, halves = Shapes.of(cloud, rng), _halves(cloud, rng)

    def sized(shape: Floats, rung: int) -> Floats:
        size = ladder.lowest * shapes.detail * seen**-rate * ladder.ratio**rung
        return at_least(size**2 * shape, least / to_whole)

    entries: dict[tuple[str, int], _Entry] = {}
    keys = list(product(shapes.matrices, range(ladder.rungs)))
    for _ in range(_MOST_ROUNDS):
        matrices = np.array([sized(shapes.matrices[name], rung) for name, rung in keys])
        if on_cells:
            cell = ladder.cell**2 * sized(shapes.finest, keys[0][1])
            distances, errors = distances_on_cells(cloud, halves, matrices, smoother, cell)
        else:
            distances, errors = distances_on_nodes(cloud, halves, matrices, smoother, rng)
        entries.update(zip(keys, map(_Entry, matrices * to_whole, distances, errors), strict=True))
        if not (keys := _next_round(entries, ladder.stride, noise)):
            break

    entries = dict(sorted(entries.items()))
    matrices, distances, errors = map(np.array, zip(*entries.values(), strict=True))
    # Near its minimum the criterion is flat and noisy, so a mean of the near-ties is steadier.
    votes = np.exp((distances.min() - distances) / (_NEAR_TIE * noise))
    return MatrixSelection(
        bandwidth=at_least(geometric_mean(matrices, votes), least),
        method=f"Yatracos' rule, averaged over {len(halves)} half-samples",
        candidates=matrices,
        shapes=tuple(name for name, _ in entries),
        distances=distances,
        noise=noise,
        error=float(errors[distances.argmin()]),
        notes=("The criterion still falls at the last bandwidth that was tried.",) if keys else (),
    )


def can_split(cloud: Cloud) -> bool:
    return round(cloud.size, 6) >= FEWEST_PER_VARIABLE * cloud.dimension


def _next_round(
    entries: dict[tuple[str, int], _Entry], stride: int, noise: float
) -> list[tuple[str, int]]:
    """More sizes of the best shape, if its criterion clearly falls to one end of those tried."""
    name, best = min(entries, key=lambda key: entries[key].distance)
    beside = [entries.get((name, best + side)) for side in (-1, 1)]
    rises = [entry.distance - entries[name, best].distance for entry in beside if entry]
    if len(rises) == 2 or rises[0] < 0.25 * noise:
        return []
    return [(name, rung) for rung in range(best - stride, best + stride + 1)]


def _halves(cloud: Cloud, rng: np.random.Generator) -> list[Mask]:
    """Random halves of the points, each followed by its complement."""
    firsts = [rng.permutation(len(cloud)) % 2 == 0 for _ in range(2 if len(cloud) < 5000 else 1)]
    return [half for first in firsts for half in (first, ~first)]


def thinned(cloud: Cloud, rows: int, rng: np.random.Generator) -> Cloud:
    """About `rows` points at most, each kept with a chance in proportion to its mass."""
    if len(cloud) <= rows:
        return cloud
    chances = np.minimum(rows * cloud.mass, 1)
    kept = np.flatnonzero(rng.random(len(cloud)) < chances)
    return Cloud.of(cloud.points.take(kept, axis=1), cloud.mass[kept] / chances[kept])


def normal_reference(cloud: Cloud) -> Floats:
    """The matrix of least asymptotic L2 error for a normal density, as ``ks::Hns``."""
    d, n = cloud.dimension, cloud.size
    covariance = np.cov(cloud.points, aweights=cloud.mass, ddof=0).reshape(d, d) / max(
        1 - 1 / n, 0.5
    )
    # A far outlier can leave the covariance singular to within round-off.
    covariance += 5e-13 * np.diag(covariance.diagonal())
    return np.asarray((4 / ((d + 2) * n)) ** (2 / (d + 4)) * covariance)


def _too_few(cloud: Cloud, least: Floats) -> MatrixSelection:
    note = (
        f"With {cloud.size:.3g} effective observations there are too few to hold any out, so the "
        "bandwidth is the one that suits a normal density. The shape is little more than a guess."
    )
    matrix = at_least(normal_reference(cloud), least)
    return MatrixSelection(matrix, "normal reference rule", notes=(note,))


def untied(data: Columns, rng: np.random.Generator) -> Cloud:
    """Rows that look like draws from a density."""
    cloud = data.cloud
    if not all(ties.habits.step and not ties.habits.repeated for ties in data.ties):
        cloud = cloud.distinct()
    for axis, ties in enumerate(data.ties):
        if ties.piles:
            rest = ~np.isin(cloud.points[axis], ties.piles)
            if rest.any() and can_split(cloud.subset(rest)):
                cloud = cloud.subset(rest)

    points = cloud.points.copy()
    for axis, recording in enumerate(data.recordings):
        if recording.tally is not None:
            # Each row moves to a random place in the interval that its value stands for.
            rows, x = recording.rows, points[axis]
            levels = rng.uniform(rows.share_below(x, "left"), rows.share_below(x, "right"))
            points[axis] = recording.spread.quantile(levels)
    return replace(cloud, points=points)


def least_matrix(data: Columns, degree: int) -> Floats:
    """The narrowest matrix that hides the rounding of the rows."""
    least = [
        0.0 if recording.tally is None else recording.resolution.least_bandwidth(transform, 0)
        for recording, transform in zip(data.recordings, data.transforms, strict=True)
    ]
    # The final estimate uses the rounded rows, and degree 2 needs more width to hide that.
    return np.diag(((1.4 if degree else 1) * np.array(least)) ** 2)
