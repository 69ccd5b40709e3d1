"""The weighted points that all the joint numerics work on, and their grouping into cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._typing import Floats, Ints, Mask

#: The steps from a cell of the plane to those around it. The fifth is to the cell itself.
NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)

# The median of this many points is central enough to measure from.
_CENTRE_POINTS = 255


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points, each of which stands for one or more observations.

    Attributes
    ----------
    points : ndarray
        A row per variable and a column per point.
    mass : ndarray
        Each point's probability.
    squares : ndarray
        The sum of the squared masses of the observations at each point: a measure of its noise.
    """

    points: Floats
    mass: Floats
    squares: Floats

    @classmethod
    def of(cls, points: Floats, weights: Floats | None = None) -> "Cloud":
        """One observation at each point."""
        scaled = np.ones(points.shape[1]) if weights is None else weights / weights.max()
        mass = scaled / scaled.sum()
        return cls(points, mass, mass * mass)

    def __len__(self) -> int:
        return len(self.mass)

    @property
    def dimension(self) -> int:
        return len(self.points)

    @cached_property
    def size(self) -> float:
        """Kish's effective number of observations."""
        return float(1 / self.squares.sum())

    @cached_property
    def centre(self) -> Floats:
        """A place in the bulk of the points."""
        some = np.sort(self.points[:, :: len(self) // _CENTRE_POINTS + 1])
        return some[:, some.shape[1] // 2]

    def subset(self, keep: Mask | Ints) -> "Cloud":
        """Some of the points, with their mass scaled back to 1."""
        index = np.flatnonzero(keep) if keep.dtype == bool else keep
        mass = self.mass[index]
        total = mass.sum()
        return Cloud(self.points.take(index, axis=1), mass / total, self.squares[index] / total**2)

    def pick(self, levels: Floats) -> Ints:
        return pick(self.mass, levels)


def pick(mass: Floats, levels: Floats) -> Ints:
    """Turn uniform draws into indices that are drawn in proportion to `mass`."""
    return np.cumsum(mass)[:-1].searchsorted(levels, "right")


def _number_cells(corners: Floats) -> tuple[Ints, int]:
    """Number the distinct columns of whole numbers. Return each one's number, and their count."""
    low = corners.min(axis=1, keepdims=True)
    sides = corners.max(axis=1) - low[:, 0] + 1
    log_cells = np.log2(sides).sum()
    if log_cells > 52:
        # Far outliers leave too many cells to give each a code.
        codes = np.zeros(corners.shape[1], np.intp)
        for row in corners:
            ranks = np.unique(row, return_inverse=True)[1]
            codes = np.unique(codes * len(row) + ranks, return_inverse=True)[1]
        return codes, int(codes.max()) + 1
    codes = (np.cumprod(np.append(1, sides[:-1])) @ (corners - low)).astype(np.intp)
    if 2**log_cells > 16 * len(codes):
        distinct, numbers = np.unique(codes, return_inverse=True)
        return numbers, len(distinct)
    running = np.cumsum(np.bincount(codes) > 0)
    return running[codes] - 1, int(running[-1])


def _members(cell: Ints, count: int) -> Ints:
    """The index of one member of each cell."""
    member = np.empty(count, np.intp)
    member[cell] = np.arange(len(cell))
    return member


def distinct_cells(corners: Floats) -> tuple[Ints, Floats]:
    """Each column's place among the distinct columns of whole numbers, and those columns."""
    cell, count = _number_cells(corners)
    return cell, corners.take(_members(cell, count), axis=1)


def totals(cell: Ints, values: Floats, count: int) -> Floats:
    """The sum of the values in each of `count` cells."""
    return np.asarray(np.bincount(cell, values, count), float)


def merge(cloud: Cloud, step: float) -> tuple[Cloud, Floats]:
    """Replace the points in each cube of side `step` by their mean; also give their covariance."""
    cell, count = _number_cells(np.rint(cloud.points / step))
    anchors = cloud.points.take(_members(cell, count), axis=1)
    # Measuring from a member of the cell keeps the digits of far points.
    offsets = cloud.points - anchors.take(cell, axis=1)
    mass, squares = (totals(cell, each, count) for each in (cloud.mass, cloud.squares))
    weighted = offsets * (cloud.mass / mass[cell])
    means = np.array([totals(cell, row, count) for row in weighted])
    covariances = np.empty((count, cloud.dimension, cloud.dimension))
    for i in range(cloud.dimension):
        for j in range(i + 1):
            products = totals(cell, weighted[i] * offsets[j], count)
            covariances[:, i, j] = covariances[:, j, i] = products - means[i] * means[j]
    return Cloud(anchors + means, mass, squares), covariances
