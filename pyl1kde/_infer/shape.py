"""Modes and highest-density regions of a fitted distribution."""

from itertools import pairwise

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._typing import Floats


@np.errstate(all="ignore")
def modes(distribution: Distribution, least_excess: float, count: float) -> Floats:
    """Rows of place, density, mass, and the valleys below and above.

    A bump counts if it holds `least_excess` of the continuous mass above the higher of its two
    valleys, beyond what one of the `count` observations raises on its own. Otherwise it joins the
    bump beyond that valley, the weakest first.
    """
    if (estimate := distribution.continuous) is None:
        return np.empty((0, 5))
    x, heights, below, _, kernel_widths = estimate.profile
    valleys = np.concatenate([[0], estimate.profile.valleys, [len(x) - 1]])
    # One observation raises a bump that is 0.4 / count high, per bandwidth.
    cell_mass = np.diff(below) - 0.4 / count * kernel_widths
    cell_width = np.diff(x)
    while len(valleys) > 2:
        floors = np.concatenate([[0], heights[valleys[1:-1]], [0]])
        level = np.maximum(floors[:-1], floors[1:]).repeat(np.diff(valleys))
        excess = np.add.reduceat(np.fmax(cell_mass - level * cell_width, 0), valleys[:-1])
        around = np.pad(excess, 1, constant_values=np.inf)
        weak = np.flatnonzero(
            (excess < least_excess) & (excess < around[:-2]) & (excess <= around[2:])
        )
        if not len(weak):
            break
        floors[[0, -1]] = -1
        valleys = np.delete(valleys, weak + (floors[weak + 1] > floors[weak]))

    peaks = [a + heights[a : b + 1].argmax() for a, b in pairwise(valleys)]
    limits = np.concatenate([estimate.support[:1], x[valleys[1:-1]], estimate.support[1:]])
    mass = np.diff(np.concatenate([[0], below[valleys[1:-1]], [1]]))
    share = distribution.share
    return np.column_stack(
        [x[peaks], share * heights[peaks], share * mass, limits[:-1], limits[1:]]
    )


@np.errstate(all="ignore")
def highest_density_region(distribution: Distribution, level: float) -> Floats:
    """Rows of lower end, upper end and mass, for the shortest set of probability `level`.

    Atoms have no length, so they come first, the largest first.
    """
    order = np.argsort(-distribution.masses, kind="stable")
    needed = order[: np.cumsum(distribution.masses[order]).searchsorted(level - 1e-12) + 1]
    places, masses = distribution.places[needed], distribution.masses[needed]
    rows: Floats = np.empty((0, 3))
    if distribution.continuous is not None and masses.sum() < level:
        lacking = level - float(masses.sum())
        rows = _intervals(distribution.continuous, lacking / distribution.share)
        rows[:, 2] *= distribution.share
    inside = (rows[:, :1] <= places) & (places <= rows[:, 1:2])
    rows[:, 2] += inside @ masses
    rows = np.vstack([rows, np.column_stack([places, places, masses])[~inside.any(axis=0)]])
    return rows[np.argsort(rows[:, 0])]


def _intervals(estimate: Density, level: float) -> Floats:
    x, heights, *_ = estimate.profile
    # A slight tilt ranks the points of a flat stretch, so that any level can be met.
    heights = np.minimum(heights, 1e300) * np.linspace(1 + 1e-9, 1, len(x))
    x, heights = np.pad(x, 1, "edge"), np.pad(heights, 1)

    def above(threshold: float) -> Floats:
        cell = np.flatnonzero((heights[1:] > threshold) != (heights[:-1] > threshold))
        share = (threshold - heights[cell]) / (heights[cell + 1] - heights[cell])
        ends = x[cell] + share * (x[cell + 1] - x[cell])
        return np.column_stack([ends[::2], ends[1::2], np.diff(estimate.cdf(ends))[::2]])

    low, high = np.log(heights[heights > 0].min()) - 1, np.log(heights.max())
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if above(np.exp(middle))[:, 2].sum() >= level else (low, middle)
    return above(np.exp(low))
