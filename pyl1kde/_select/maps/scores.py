"""Leave-one-out log scores of many maps at once, each on a coarse grid of its own scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from pyl1kde._estimate.kernels import GAUSSIAN, Cutoff
from pyl1kde._estimate.lattice import bin_linearly
from pyl1kde._estimate.smoothing import (
    Closed,
    LocalNormals,
    integrate,
    local_moments,
    reflected_sums,
)
from pyl1kde._sample.sample import Sample, crowding_levels
from pyl1kde._typing import Floats, Ints
from pyl1kde.transforms import Transform

_WIDTH_RATIO = 1.7
# The least height that is scored, in mass per node, so that a lone point costs a finite amount.
_FLOOR = 1e-9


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
    log_slope : ndarray
        The mean logarithm of each map's slope, in nodes per unit of the data.
    step, span : ndarray
        The distance between nodes and between the extremes, on each map's scale.
    count : float
        The number of observations that the scores stand for.
    """

    binned: Floats
    scored: Floats
    own: Floats
    log_slope: Floats
    step: Floats
    span: Floats
    count: float

    @classmethod
    def under(cls, transforms: Sequence[Transform], sample: Sample, cells: int) -> "Grids":
        # A grid cannot tell apart the maps that a much larger sample could.
        ranks, mass = _thinned(sample, 6 * cells)
        x, count, nodes = sample.values[ranks], min(sample.size, 48 * cells), cells + 1
        gaps = np.diff([transform.forward(x) for transform in transforms])
        longest = _longest_gap(gaps)
        closed_gaps = np.minimum(gaps, longest)
        step = closed_gaps.sum(axis=1, keepdims=True) / cells
        positions = np.zeros((len(gaps), len(x)))
        np.cumsum(closed_gaps / step, axis=1, out=positions[:, 1:])
        # A map that overflows or collapses these data is left with a score of NaN.
        positions[np.isnan(positions[:, -1])] = 0
        log_slopes = np.array([transform.log_slope(x) for transform in transforms]) - np.log(step)

        binned = bin_linearly(positions, mass, nodes)
        own = np.full_like(binned, 1 / count)
        if sample.weights is not None:
            relative = sample.mass[ranks] / sample.multiplicity[ranks] * sample.size
            own *= bin_linearly(positions, mass * relative, nodes) / np.maximum(binned, 1e-12)
        scored = binned.copy()
        scored[:, ::cells] -= mass[:: len(x) - 1]
        return cls(
            binned.astype(np.float32),
            scored.astype(np.float32),
            own.astype(np.float32),
            log_slopes[:, 1:-1] @ mass[1:-1],
            step[:, 0],
            gaps.sum(axis=1),
            count,
        )

    @property
    def widths(self) -> Floats:
        """The bandwidths that are scored, in nodes, descending."""
        return _widths(self.binned.shape[1])

    @cached_property
    def _fits(self) -> LocalNormals:
        """The local fits to all the observations, and to all but one of those at each node."""
        rows, nodes = self.binned.shape
        moments = (self.binned @ _moment_operator(nodes)).reshape(3, len(self.widths), rows, -1)
        totals, own = moments[[0, 0]], np.zeros_like(moments[0, 0])
        own[:, _margin(nodes) : -_margin(nodes)] = self.own
        (moments[0] - own).clip(0, np.inf, out=totals[1])
        return LocalNormals.of(totals, moments[1], moments[2], self.widths, self.count)

    def log_scores(self, rows: Ints, closed: Closed, degree: int) -> Floats:
        """The leave-one-out log likelihood of the data, by width and row."""
        nodes = self.binned.shape[1]
        if degree == 0:
            operator, own_heights = _reflection_operator(nodes, closed)
            left_out: Floats = self.binned[rows] @ operator - self.own[rows] * own_heights
        else:
            margin = _margin(nodes)
            before, after = (0 if is_closed else margin for is_closed in closed)
            support = np.s_[..., margin - before : margin + nodes + after]
            fits = (np.ascontiguousarray(each.take(rows, axis=2)[support]) for each in self._fits)
            whole, others = LocalNormals(*fits).heights(closed)
            left_out = others[..., before : before + nodes] / integrate(whole)
        logs = np.log(left_out.clip(_FLOOR, np.inf))
        return np.asarray(self.count * (np.vecdot(logs, self.scored[rows]) + self.log_slope[rows]))


def _margin(nodes: int) -> int:
    return nodes // 5


@cache
def _widths(nodes: int) -> Floats:
    widest = 0.8 * (nodes - 1)
    return np.asarray(widest / _WIDTH_RATIO ** np.arange(np.log(widest) / np.log(_WIDTH_RATIO)))


@cache
def _moment_operator(nodes: int) -> Floats:
    """The local moments of a unit mass at each node, with a margin on both sides."""
    units = np.eye(nodes, nodes + 2 * _margin(nodes), _margin(nodes), np.float32)
    return local_moments(units, _widths(nodes), GAUSSIAN, Cutoff.ROUGH).reshape(-1, *units.shape)


@cache
def _reflection_operator(nodes: int, closed: Closed) -> tuple[Floats, Floats]:
    """The plain estimate from a unit mass at each node, and its height at that node."""
    sums = reflected_sums(
        np.eye(nodes, dtype=np.float32), _widths(nodes), GAUSSIAN, Cutoff.ROUGH, closed
    )
    return sums, sums.diagonal(axis1=1, axis2=2)[:, None].copy()


def _thinned(sample: Sample, most: int) -> tuple[Ints, Floats]:
    """The ranks and masses of a few points that stand for the sample, closest in its tails."""
    if len(sample) <= most:
        return np.arange(len(sample)), np.array(sample.mass)
    middles, shares = _levels(most)
    ranks = sample.rank(middles)
    ranks[0], ranks[-1] = 0, len(sample) - 1
    (starts,) = np.append(True, ranks[1:] > ranks[:-1]).nonzero()
    return ranks[starts], np.add.reduceat(shares, starts)


@cache
def _levels(count: int) -> tuple[Floats, Floats]:
    """The middles and lengths of cells of probability that shrink towards 0 and 1."""
    levels = crowding_levels(count + 1)
    return (levels[1:] + levels[:-1]) / 2, np.diff(levels)


def _longest_gap(gaps: Floats) -> Floats:
    """The length to which to close the few gaps that would otherwise take up most of a grid."""
    few = max(2, gaps.shape[1] // 50)
    rest = np.partition(gaps, -few, axis=1)[:, :-few].sum(axis=1, keepdims=True)
    long = (gaps > rest / 3).sum(axis=1, keepdims=True)
    return np.asarray(rest / np.maximum(long, 3))
