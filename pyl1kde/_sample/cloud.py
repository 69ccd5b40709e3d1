"""The weighted points that all the joint numerics work on, and their grouping into cells.

Users' arrays are (n, d). The numerics hold points as (d, n), so that NumPy's loops run along the
long axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations_with_replacement
from operator import mul

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Ints, Mask
from pyl1kde.transforms import Transform

#: The steps from a cell of the plane to those around it. The fifth is to the cell itself.
NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)

# The centre is only an origin for offsets, so the median of this many points will do.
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

    def mapped(self, transforms: Sequence[Transform]) -> "Cloud":
        return replace(self, points=forward(transforms, self.points))

    def distinct(self) -> "Cloud":
        """Count each run of equal points as one observation, with the mass of them all."""
        is_new = (self.points[:, 1:] != self.points[:, :-1]).any(axis=0)
        if is_new.all():
            return self
        starts = np.flatnonzero(np.append(True, is_new))
        return Cloud.of(self.points.take(starts, axis=1), np.add.reduceat(self.mass, starts))


def forward(transforms: Sequence[Transform], points: Floats) -> Floats:
    return np.array([each.forward(row) for each, row in zip(transforms, points, strict=True)])


def in_canonical_order(rows: Floats, weights: Floats | None = None) -> Cloud:
    """The (n, d) rows of positive weight, in an order that does not depend on the one they had."""
    if weights is not None and weights.any():
        # The square of a smaller share underflows.
        counted = weights > 1e-100 * weights.max()
        rows, weights = rows[counted], weights[counted]
    else:
        weights = None
    order: Ints = np.argsort(rows[:, 0])
    if (np.diff(rows[order, 0]) == 0).any():
        order = np.lexsort([*([] if weights is None else [weights]), *rows.T[::-1]])
    points = np.ascontiguousarray(rows.take(order, axis=0).T)
    return Cloud.of(points, None if weights is None else weights[order])


def collinear_columns(cloud: Cloud, samples: Sequence[Sample]) -> Ints:
    """The places of the variables that take part in an exact linear relation.

    One far outlier would make any cloud look like a line. So the points are measured from a
    typical one, in robust units, and long offsets are cut to length 1.
    """
    stride = len(cloud) // 1000 + 1
    medians = np.array([sample.quantile(0.5) for sample in samples])[:, None]
    some = np.abs(cloud.points[:, ::stride] - medians)
    scales = np.quantile(some, 0.8, axis=1)
    scales = np.where(scales > 0, scales, [np.ptp(sample.ends) for sample in samples])[:, None]
    typical = (some / scales).sum(axis=0).argmin() * stride
    offsets = (cloud.points - cloud.points[:, [typical]]) / scales
    offsets /= np.maximum(np.abs(offsets).max(axis=0), 1)
    spreads, directions = np.linalg.eigh(offsets @ offsets.T)
    flat = directions[:, spreads < 1e-12 * spreads[-1]]
    return np.flatnonzero((np.abs(flat) > 1e-4).any(axis=1))


def pick(mass: Floats, levels: Floats) -> Ints:
    """Turn uniform draws into indices that are drawn in proportion to `mass`."""
    return np.cumsum(mass)[:-1].searchsorted(levels, "right")


def distinct_cells(corners: Floats) -> tuple[Ints, Floats]:
    """Each column's place among the distinct columns of whole numbers, and those columns."""
    cell, members = _group(corners)
    return cell, corners.take(members, axis=1)


def _group(corners: Floats) -> tuple[Ints, Ints]:
    """Number the distinct columns of whole numbers, and give the index of one member of each."""
    low = corners.min(axis=1, keepdims=True)
    *strides, cells = accumulate((corners.max(axis=1) - low[:, 0] + 1).tolist(), mul, initial=1.0)
    if cells > 2**52:
        # Far outliers leave too many cells to give each a code.
        cell: Ints = np.zeros(corners.shape[1], np.intp)
        for row in corners:
            cell = _ranks(cell * len(row) + _ranks(row))
    else:
        codes = np.dot(strides, corners - low).astype(np.intp)
        # Counting is quicker than sorting, unless nearly all of the cells are empty.
        is_sparse = cells > 16 * len(codes) + 4096
        cell = _ranks(codes) if is_sparse else (np.bincount(codes) > 0).cumsum()[codes] - 1
    members = np.empty(cell.max() + 1, np.intp)
    members[cell] = np.arange(len(cell))
    return cell, members


def _ranks(values: Floats | Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]


def totals(cell: Ints, values: Floats, count: int) -> Floats:
    """The sum of the values in each of `count` cells."""
    return np.asarray(np.bincount(cell, values, count), float)


def merge(cloud: Cloud, step: float) -> tuple[Cloud, Ints]:
    """Replace the points in each cube of side `step` by their mean; also give each one's cube."""
    cell, members = _group(np.rint(cloud.points / step))
    anchors, count = cloud.points.take(members, axis=1), len(members)
    # Measuring from a member of the cell keeps the digits of far points.
    weighted = (cloud.points - anchors.take(cell, axis=1)) * cloud.mass
    mass, squares = totals(cell, cloud.mass, count), totals(cell, cloud.squares, count)
    shifts = np.array([totals(cell, row, count) for row in weighted]) / mass
    return Cloud(anchors + shifts, mass, squares), cell


def spreads(cloud: Cloud, merged: Cloud, cell: Ints) -> Floats:
    """The covariance of the points merged into each, as a column of its upper triangle."""
    offsets = cloud.points - merged.points.take(cell, axis=1)
    pairs = combinations_with_replacement(range(cloud.dimension), 2)
    weighted = offsets * (cloud.mass / merged.mass[cell])
    return np.array([totals(cell, weighted[i] * offsets[j], len(merged)) for i, j in pairs])
