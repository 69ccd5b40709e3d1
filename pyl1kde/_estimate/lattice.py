"""Evenly spaced nodes near the data, and none in the empty stretches between."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._typing import Floats, Interval, Ints


def covered_length(values: Floats, margin: float, edges: Interval) -> float:
    """The length of the part of the line that lies within `margin` of a value and the edges."""
    ends = min(values[0] - edges[0], margin) + min(edges[1] - values[-1], margin)
    return float(np.minimum(values[1:] - values[:-1], 2 * margin).sum() + ends)


@dataclass(frozen=True, eq=False)
class Lattice:
    """Runs of nodes, stored end to end as if the gaps between them were closed.

    A kernel no wider than the margin cannot tell the difference, so one convolution serves all
    runs, and a far outlier costs a few nodes instead of ruining the resolution. Each run measures
    from its own anchor, which keeps the digits of values that are far apart.

    Attributes
    ----------
    step : float
        The distance between neighbouring nodes of a run.
    closed : (bool, bool)
        Whether the first node and the last node lie on an edge of the support.
    positions : ndarray
        Where each covered value falls, in nodes.
    sizes, first_values : ndarray
        Each run's number of nodes, and the index of its first value.
    anchors, anchor_nodes : ndarray
        One place in each run, and its node.
    """

    step: float
    closed: tuple[bool, bool]
    positions: Floats
    sizes: Ints
    first_values: Ints
    anchors: Floats
    anchor_nodes: Ints

    @classmethod
    def cover(cls, values: Floats, step: float, margin: float, edges: Interval) -> "Lattice":
        """Lay nodes at most `step` apart up to `margin` from the ascending `values`."""
        low, high = edges
        clearance = margin + 3 * step
        closed = bool(values[0] - low <= clearance), bool(high - values[-1] <= clearance)
        breaks = np.flatnonzero(values[1:] - values[:-1] > 2 * clearance) + 1
        first, stop = np.concatenate([[0], breaks]), np.concatenate([breaks, [len(values)]])
        spans_support = all(closed) and not len(breaks)
        if spans_support:
            step = (high - low) / np.ceil((high - low) / step + 0.5)

        pad = int(margin / step + 1.5)
        anchors, before = values[first], np.full(len(first), pad)
        if closed[0]:
            anchors[0], before[0] = low, 0
        after = ((values[stop - 1] - anchors) / step).astype(np.intp) + 1 + pad
        if closed[1]:
            to_edge = (high - anchors[-1]) / step
            before[-1] += round(to_edge) if spans_support else int(to_edge) + 1
            anchors[-1], after[-1] = high, 0

        sizes = before + after + 1
        anchor_nodes = np.cumsum(sizes) - after - 1
        held = stop - first
        positions = (values - anchors.repeat(held)) / step + anchor_nodes.repeat(held)
        return cls(step, closed, positions, sizes, first, anchors, anchor_nodes)

    @cached_property
    def size(self) -> int:
        return int(self.sizes.sum())

    @property
    def nodes(self) -> Floats:
        """The place of each node."""
        offsets = np.arange(self.size) - self.anchor_nodes.repeat(self.sizes)
        return self.anchors.repeat(self.sizes) + offsets * self.step

    def nodes_in(self, other: "Lattice") -> Floats:
        """Where these nodes fall among those of a wider lattice over the same values."""
        offsets = np.arange(self.size) - self.positions[self.first_values].repeat(self.sizes)
        starts = other.positions[self.first_values].repeat(self.sizes)
        return np.clip(starts + offsets * (self.step / other.step), 0, other.size - 1)


def bin_linearly(positions: Floats, masses: Floats, size: int) -> Floats:
    """Share each mass between the two nodes around it, keeping its mean. Rows are independent."""
    left = np.floor(positions).clip(0, size - 2)
    right_part = masses * (positions - left).clip(0, 1)
    rows = len(right_part)
    index = (left.astype(np.intp) + np.arange(0, rows * size, size)[:, None]).ravel()
    # A complex number carries both shares, which halves the scattered additions.
    parts, sums = np.empty(right_part.shape, complex), np.zeros(rows * size, complex)
    parts.real, parts.imag = masses - right_part, right_part
    np.add.at(sums, index, parts.ravel())
    binned = sums.real.copy()
    binned[1:] += sums.imag[:-1]
    return binned.reshape(rows, size)


def interpolate(curves: Floats, positions: Floats) -> Floats:
    """Read curves at fractional nodes of their last axis."""
    left = np.minimum(positions.astype(np.intp), curves.shape[-1] - 2)
    below, above = curves.take(left, axis=-1), curves.take(left + 1, axis=-1)
    above -= below
    above *= (positions - left).astype(curves.dtype)
    above += below
    return np.asarray(above)
