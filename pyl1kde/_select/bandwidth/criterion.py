"""Devroye and Lugosi's criterion, in any dimension.

A Yatracos set {f_i > f_j} is known here only by which points fall in it, so how the space is cut
into cells is the caller's business.
"""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import TypeAlias

import numpy as np

from pyl1kde._typing import Floats

Batch: TypeAlias = tuple[Floats, Floats]

# The table of every candidate's mass on every set then takes 134 MB.
MAX_CANDIDATES = 256
# Cells times the cube of the number of candidates: a few minutes of one core.
_MAX_WORK = 1e13
# Points to a matrix product: few enough for the cache, and for sums in single precision.
_BLOCK = 4096
# Each batch may read the whole sample, so their number is capped to keep the work linear.
_BATCH, _MAX_BATCHES = 2**15, 64


def check_work(candidates: int, cells: int = 0) -> None:
    """Refuse a comparison that would exhaust memory or patience."""
    most = min(MAX_CANDIDATES, int((_MAX_WORK / max(cells, 1)) ** (1 / 3)))
    if candidates > most:
        raise ValueError(
            f"bandwidths must number at most {most} here, as the work grows with their cube; "
            f"got {candidates}. Compare fewer"
        )


def batches(length: int) -> Iterator[slice]:
    """Cut cells or points into runs, so that their heights need not all be in memory at once."""
    size = max(_BATCH, ceil(length / _MAX_BATCHES))
    return (slice(start, start + size) for start in range(0, length, size))


def distances(candidates: int, cells: Iterable[Batch], held_out: Iterable[Batch]) -> Floats:
    """Each candidate's largest gap, over all Yatracos sets, from the held-out share.

    Parameters
    ----------
    candidates : int
        The number of candidate densities.
    cells : iterable of (heights, masses)
        Batches of cells or integration nodes that together cover the space. Both arrays have a
        row per candidate and a column per cell. Each candidate's masses are scaled to total 1.
    held_out : iterable of (heights, weights)
        Batches of held-out points: the candidates' heights there, and one weight per point.

    Notes
    -----
    Only the order of the heights in a column matters, so logarithms or ranks will do.
    Where two candidates are equal, the point is in neither of their sets.

    Examples
    --------
    Two candidates on two cells, and a quarter of the held-out weight in the first cell:

    >>> table = np.array([[0.75, 0.25], [0.25, 0.75]])
    >>> distances(2, [(table, table)], [(table, np.array([1.0, 3.0]))])
    array([0.5, 0. ])
    """
    gaps = _measure_sets(cells, candidates, candidates)
    gaps -= _measure_sets(((heights, w[None]) for heights, w in held_out), candidates, 1)
    return np.asarray(np.minimum(np.abs(gaps, out=gaps).max(axis=(0, 1)), 1))


def _measure_sets(parts: Iterable[Batch], candidates: int, measures: int) -> Floats:
    """The probability of {f_i > f_j} under measure k, at [i, j, k]."""
    table, total = np.zeros((candidates, candidates, measures)), np.zeros(measures)
    for heights, masses in parts:
        total += masses.sum(axis=1)
        for start in range(0, heights.shape[1], _BLOCK):
            block = slice(start, start + _BLOCK)
            _accumulate(table, heights[:, block], masses[:, block].T.astype(np.float32))
    for i in range(candidates):
        table[:i, i] = total - table[i, :i] - table[:i, i]
    table /= total
    return table


def _accumulate(table: Floats, heights: Floats, masses: Floats) -> None:
    """For j < i, add the mass of {f_i > f_j} at [i, j] and that of {f_i = f_j} at [j, i].

    The two imply the mass of {f_j > f_i}. Most pairs never tie, so this halves the work.
    """
    for i in range(1, len(heights)):
        table[i, :i] += (heights[i] > heights[:i]).astype(np.float32) @ masses
        tied = heights[i] == heights[:i]
        rows = np.flatnonzero(tied.any(axis=1))
        table[rows, i] += tied[rows].astype(np.float32) @ masses
