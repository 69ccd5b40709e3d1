"""Leave-one-out log scores of many maps at once, each on a coarse grid of its own scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyl1kde._typing import Floats, Ints
from pyl1kde.estimate.lattice import bin_linearly
from pyl1kde.estimate.smoothing import (
    Closed,
    integrate,
    local_moments,
    log_quadratic,
    reflected_sums,
)
from pyl1kde.kernels import GAUSSIAN
from pyl1kde.sample import Sample
from pyl1kde.transforms import Transform

WIDTH_RATIO = 1.6

_MOST_POINTS = 1500
# Grids this coarse cannot tell apart the maps that a larger sample could.
_MOST_OBSERVATIONS = 12_000
_REACH = 4.0
# No point scores under this share of the density that its neighbours suggest.
_FLOOR = [0.1]


@dataclass(frozen=True, eq=False)
class Grids:
    """One sample binned under each of several maps. Rows are maps and columns are nodes.

    Attributes
    ----------
    binned : ndarray
        The mass at each node. The first and last nodes lie at the extreme points.
    scored : ndarray
        The same without the two extreme points, which placed the maps and so cannot judge them.
    own : ndarray
        The mass of one observation.
    floor : ndarray
        The least height that is scored.
    log_slope, steepest : ndarray
        The mean logarithm and the maximum of each map's slope, in nodes per unit of the data.
    count : float
        The number of observations.
    """

    binned: Floats
    scored: Floats
    own: Floats
    floor: Floats
    log_slope: Floats
    steepest: Floats
    count: float

    @classmethod
    def under(cls, transforms: Sequence[Transform], sample: Sample) -> "Grids":
        ranks, mass = _thinned(sample)
        x, count = sample.values[ranks], min(sample.size, _MOST_OBSERVATIONS)
        nodes = 129 if count < 3000 else 257
        gaps = _closed_gaps(np.diff([transform.forward(x) for transform in transforms]))
        step = gaps.sum(axis=1, keepdims=True) / (nodes - 1)
        positions = np.zeros((len(gaps), len(x)))
        np.cumsum(gaps / step, axis=1, out=positions[:, 1:])
        log_slopes = np.array([transform.log_slope(x) for transform in transforms]) - np.log(step)
        # A map that overflows or collapses these data is left with a score of NaN.
        positions[np.isnan(positions[:, -1])] = 0

        binned = bin_linearly(positions, mass, nodes)

        def local_mean(values: Floats) -> Floats:
            return bin_linearly(positions, mass * values, nodes) / np.maximum(binned, 1e-12)

        floor = _FLOOR[0] * np.exp(local_mean(_log_neighbour_density(x, mass) - log_slopes))
        own = np.full_like(binned, 1 / count)
        if sample.weights is not None:
            own *= local_mean(sample.mass[ranks] / sample.multiplicity[ranks] * sample.size)
        scored = binned.copy()
        scored[:, :: nodes - 1] -= mass[:: len(x) - 1]
        return cls(
            binned.astype(np.float32),
            scored.astype(np.float32),
            own.astype(np.float32),
            np.minimum(floor, 1).astype(np.float32),
            log_slopes[:, 1:-1] @ mass[1:-1],
            np.exp(log_slopes.max(axis=1)),
            count,
        )

    @property
    def widths(self) -> Floats:
        """The bandwidths that are scored, in nodes, descending from the whole grid."""
        cells = self.binned.shape[1] - 1
        return np.asarray(
            cells / WIDTH_RATIO ** np.arange(np.log(cells / 1.2) / np.log(WIDTH_RATIO))
        )

    def log_scores(self, rows: Ints, closed: Closed, degree: int) -> Floats:
        """The leave-one-out log likelihood of the data, by width and row."""
        nodes, widths = self.binned.shape[1], self.widths
        before, after = (0 if is_closed else nodes // 4 for is_closed in closed)
        binned = np.zeros((len(rows), before + nodes + after), np.float32)
        data = np.s_[..., before : before + nodes]
        binned[data], own = self.binned[rows], self.own[rows]

        if degree == 0:
            heights = reflected_sums(binned, widths, GAUSSIAN, _REACH)
            left_out: Floats = heights[data] - own * _own_heights(binned.shape[1], widths)[data]
            # A wider kernel would be folded back at an end that is meant to be open.
            left_out[widths > (nodes if all(closed) else nodes / 8)] = 0
        else:
            total, first, second = local_moments(binned, widths, GAUSSIAN, _REACH)
            mass = integrate(log_quadratic(total, first, second, widths, self.count, closed))
            others = total[data] - own
            others *= others > 0.05 * own
            left_out = log_quadratic(others, first[data], second[data], widths, self.count, closed)
            left_out /= mass
        logs = np.log(np.maximum(left_out, self.floor[rows] + 1e-30))
        return np.asarray(self.count * (np.vecdot(logs, self.scored[rows]) + self.log_slope[rows]))


def _thinned(sample: Sample) -> tuple[Ints, Floats]:
    """The ranks and masses of a few points that stand for the sample, closest in its tails."""
    if len(sample) <= _MOST_POINTS:
        return np.arange(len(sample)), np.array(sample.mass)
    levels = np.sin(np.linspace(0, np.pi / 2, _MOST_POINTS + 1)) ** 2
    ranks = sample.rank((levels[1:] + levels[:-1]) / 2)
    ranks[0], ranks[-1] = 0, len(sample) - 1
    starts = np.flatnonzero(np.diff(ranks, prepend=-1))
    return ranks[starts], np.add.reduceat(np.diff(levels), starts)


def _closed_gaps(gaps: Floats) -> Floats:
    """Shorten the few gaps that would otherwise take up most of a grid."""
    few = max(2, gaps.shape[1] // 50)
    rest = np.partition(gaps, -few, axis=1)[:, :-few].sum(axis=1, keepdims=True)
    long = np.count_nonzero(gaps > rest / 3, axis=1, keepdims=True)
    return np.asarray(np.minimum(gaps, rest / np.maximum(long, 3)))


def _log_neighbour_density(x: Floats, mass: Floats) -> Floats:
    """A rough density at each point, from the five points on each side."""
    index, below = np.arange(len(x)), np.cumsum(mass) - mass / 2
    first, last = np.maximum(index - 5, 0), np.minimum(index + 5, len(x) - 1)
    held, length = below[last] - below[first], x[last] - x[first]
    return np.asarray(np.log(np.maximum(held, 1e-300)) - np.log(np.maximum(length, 1e-300)))


def _own_heights(size: int, widths: Floats) -> Floats:
    """What a unit mass and its mirror images add to the reflected estimate at its own node."""
    width, periods = widths[:, None, None], 2 * (size - 1) * np.arange(-2, 3)[:, None]
    images = GAUSSIAN.pdf(periods / width) + GAUSSIAN.pdf((periods + 2 * np.arange(size)) / width)
    return np.asarray(images.sum(axis=1, keepdims=True) / width, np.float32)
