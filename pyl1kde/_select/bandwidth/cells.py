"""Integration over the line: cells that are fine near the data at the scale of each bandwidth."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from pyl1kde._estimate.kernels import Cutoff, Kernel
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth import criterion
from pyl1kde._select.bandwidth.heights import heights
from pyl1kde._typing import Floats

# An estimate made of B equal bumps gets this many cells times sqrt(B).
_FINENESS = 250
# Rough kernels cross many times within a bump, which only more cells can average out.
_MIN_CELLS = 2**16
# This many cells in a row share one random shift of their nodes.
_RUN = 32
# Double precision resolves the narrowest kernel over a line this many bandwidths long.
_MAX_LENGTH = 1e13


def line_distances(train: Sample, holdout: Sample, bandwidths: Floats, kernel: Kernel) -> Floats:
    """The Yatracos distances of one-dimensional estimates with distinct, ascending bandwidths."""
    criterion.check_work(len(bandwidths))
    train, holdout, bandwidths = _standardise(train, holdout, bandwidths, kernel)
    nodes, widths = _cells(train, bandwidths, kernel)
    criterion.check_work(len(bandwidths), len(nodes))

    def cells() -> Iterator[criterion.Batch]:
        for batch in criterion.batches(len(nodes)):
            table = heights(train, kernel, bandwidths, nodes[batch])
            yield table, np.maximum(table, 0) * widths[batch]

    held_out = (
        (heights(train, kernel, bandwidths, holdout.values[batch]), holdout.mass[batch])
        for batch in criterion.batches(len(holdout))
    )
    return criterion.distances(len(bandwidths), cells(), held_out)


def _standardise(
    train: Sample, holdout: Sample, bandwidths: Floats, kernel: Kernel
) -> tuple[Sample, Sample, Floats]:
    """Measure in narrowest bandwidths from the least point, and shorten gaps that nothing spans.

    No distance changes, and neither offsets nor far outliers use up the digits.
    """
    points = np.union1d(train.values, holdout.values)
    unit = bandwidths[0]
    with np.errstate(over="ignore"):
        scaled = bandwidths / unit
        gaps = np.minimum(np.diff(points) / unit, 3 * kernel.reach * scaled[-1])
        line = np.append(0, np.cumsum(gaps))
    if line[-1] > _MAX_LENGTH or scaled[-1] > 1e100:
        raise ValueError(
            f"bandwidths from {unit:g} to {bandwidths[-1]:g} are too far apart for double "
            f"precision on data from {points[0]:g} to {points[-1]:g}; narrow their range"
        )

    def place(values: Floats) -> Floats:
        return line[np.searchsorted(points, values)]

    return train.mapped(place), holdout.mapped(place), scaled


def _cells(train: Sample, bandwidths: Floats, kernel: Kernel) -> tuple[Floats, Floats]:
    """One node in each cell, ascending, and the cell's width."""
    edges, rates = _cell_rates(train, bandwidths, kernel)
    cumulative = np.append(0, np.cumsum(rates * np.diff(edges)))
    count = max(ceil(cumulative[-1]), _MIN_CELLS)
    step = cumulative[-1] / count
    # Even nodes integrate best, but could line up with rounded data, so each run is shifted.
    index = np.arange(count)
    levels = step * (index + np.random.default_rng(0).random(count)[index // _RUN])
    piece = np.searchsorted(cumulative[:-1], levels, side="right") - 1
    return np.sort(np.interp(levels, cumulative, edges)), step / rates[piece]


def _cell_rates(train: Sample, bandwidths: Floats, kernel: Kernel) -> tuple[Floats, Floats]:
    """Cells per unit length, as a step function: the most that any octave of bandwidths needs."""
    _, firsts = np.unique(np.floor(np.log2(bandwidths)), return_index=True)
    edges: Floats = np.empty(0)
    rates: Floats = np.zeros(1)
    for h in np.union1d(bandwidths[firsts], bandwidths[-1])[::-1]:
        new_edges, new_rates = _rates_for(train, h, kernel)
        merged = np.union1d(edges, new_edges)
        starts = np.append(-np.inf, merged)
        rates = np.maximum(
            rates[np.searchsorted(edges, starts, side="right")],
            new_rates[np.searchsorted(new_edges, starts, side="right")],
        )
        edges = merged
    return edges, rates[1:-1]


def _rates_for(train: Sample, h: float, kernel: Kernel) -> tuple[Floats, Floats]:
    """The edges of blocks of width `h` near the data, and the rate before, between and after them.

    A set has about one boundary in a block, where it gains or loses part of one cell's mass. These
    errors are independent, and their variance is least when a block of mass p gets cells in
    proportion to p^(2/3).
    """
    occupied, starts = np.unique(np.floor(train.values / h), return_index=True)
    reach = ceil(min(kernel.reach, Cutoff.MASS))
    offsets = np.arange(-reach, reach + 2)
    # The tails are heavier than any kernel's, since wider candidates have mass further out.
    spread = np.where(offsets <= reach, np.exp(-np.abs(offsets) / 3), 0)
    blocks, index = np.unique(np.add.outer(occupied, offsets).ravel(), return_inverse=True)
    shares = np.outer(np.add.reduceat(train.mass, starts), spread / spread.sum())
    need = np.bincount(index, shares.ravel()) ** (2 / 3)
    return blocks * h, np.append(0, _FINENESS * np.sqrt(need.sum()) * need / h)
