"""Tabulate a kernel estimate finely enough that straight lines can join the knots."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.kernels import Cutoff, Kernel
from pyl1kde._estimate.lattice import Lattice, bin_linearly, covered_length
from pyl1kde._estimate.smoothing import smooth
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Function, Interval, Mask

MAX_NODES = 2**24
# A fade is tabulated over this many of its own scales.
FADE_LENGTH = 20

# The largest second difference, over the peak, by degree. Binning and joining each blur by up to
# an eighth of it on a smooth stretch, and by a quarter at a corner.
_ROUGHNESS = {0: 3.6e-4, 2: 2e-3}
_ROUGHNESS_WITH_CORNERS = 7e-5
# Under this share of the peak, a Gaussian sum has too few digits for its logarithm to be continued.
_FAINTEST = 1e-11
_FADE = np.arange(1, 12 * FADE_LENGTH + 1) / 12


@dataclass(frozen=True)
class Smoother:
    """A kernel, a degree and a support: all that turns a sample and a bandwidth into a density.

    Attributes
    ----------
    edges : (float, float)
        Where the density ends. The plain estimate is reflected there, and the local
        log-quadratic model is cut there.
    """

    kernel: Kernel
    degree: int
    edges: Interval


class _Table(NamedTuple):
    """Knots, each with its height and the width of the cell after it, which is 0 at a gap."""

    knots: Floats
    heights: Floats
    widths: Floats

    def where(self, keep: Mask) -> "_Table":
        return _Table(*(column[keep] for column in self))


def tabulate(
    sample: Sample,
    increasing: Function,
    smoother: Smoother,
    bandwidth: float,
    fades: Interval = (0.0, 0.0),
) -> Curve:
    """Estimate the density of the mapped sample.

    A stretch is tabulated again, more finely, until its second differences are small beside the
    peak. So the long tails of a large sample stay cheap. Beyond an edge with a positive fade, the
    density falls exponentially at that scale.
    """
    kernel = smoother.kernel
    merge = 4096 if kernel.compact else 256 if smoother.degree else 48
    points = sample.condense(bandwidth / merge, increasing)
    values, mass = np.clip(points.values, *smoother.edges), points.mass
    margin = kernel.reach * bandwidth
    step = _first_step(covered_length(values, margin, smoother.edges), smoother, bandwidth)
    tolerance = _ROUGHNESS_WITH_CORNERS if kernel.compact else _ROUGHNESS[smoother.degree]
    # No step resolves the jumps of the rectangular kernel.
    finest = bandwidth / (512 if kernel.name == "rectangular" else 2**15)

    table, roughness = _table(values, mass, sample.size, smoother, bandwidth, step)
    pieces, peak = [], table.heights.max()
    while (excess := float(roughness.max() / (tolerance * peak))) > 1 and step > finest:
        rough = table.knots[roughness > tolerance * peak]
        # A joint on a steep slope would bias the mass, so the stretch is generous.
        radius = 16.4 * step
        pieces.append(table.where(~_near(rough, radius, table.knots)))
        near = _near(rough, radius + 2 * step + margin, values)
        # Moderate steps let each pass narrow the stretch that the next must cover.
        factor = min(max(1.2 * excess ** (1 if kernel.compact else 0.5), 1.5), 8)
        finer = max(step / factor, finest)
        table, roughness = _table(values[near], mass[near], sample.size, smoother, bandwidth, finer)
        inside = _near(rough, radius, table.knots)
        table, roughness, step = table.where(inside), roughness[inside], finer
    if pieces:
        table = _spliced([*pieces, table])
    if not kernel.compact:
        keep = table.heights > _FAINTEST * peak
        table.widths[:-1] *= keep[1:]
        table = table.where(keep)
    knots, heights, widths = _faded(table, smoother.edges, fades)
    return Curve.normalised(knots, heights, widths[:-1], bandwidth)


def _first_step(length: float, smoother: Smoother, bandwidth: float) -> float:
    """A step that needs no refining if the table is short, and a coarse one if it is long."""
    if smoother.degree:
        # This estimate can be far narrower than its kernel.
        wanted = min(bandwidth / 24, max(length / 1500, bandwidth / 256))
    else:
        wanted = bandwidth / 32
    if length > 2**13 * wanted:
        return min(length / 2**11, bandwidth / (4 if length < 4096 * bandwidth else 2))
    return min(wanted, length / 512)


def _table(
    values: Floats, mass: Floats, count: float, smoother: Smoother, bandwidth: float, step: float
) -> tuple[_Table, Floats]:
    """The estimate on a lattice, and the second differences that bound its error."""
    kernel = smoother.kernel
    lattice = Lattice.cover(values, step, kernel.reach * bandwidth, smoother.edges)
    if lattice.size > MAX_NODES:
        raise ValueError(
            f"bw={bandwidth:.3g} leaves {len(lattice.sizes):,} separate bumps, which need more "
            f"than the limit of {MAX_NODES:,} nodes to tabulate; use a larger bandwidth"
        )
    width = bandwidth / lattice.step
    binned = bin_linearly(lattice.positions, mass[None], lattice.size)
    # Narrowing the kernel by half of the greatest blur halves the greatest error.
    sharpening = 0 if kernel.compact or smoother.degree else 1 / 4
    heights = smooth(
        binned,
        np.sqrt([width**2 - sharpening]),
        kernel=kernel,
        reach=min(kernel.half_width, Cutoff.TABLE + 1),
        degree=smoother.degree,
        count=count,
        closed=lattice.closed,
    )[0, 0]
    # Binning can distort a heavy point's bump where its neighbours' bumps hide the curvature.
    roughness = binned[0] * (2.0 / width**3)
    rises = heights[1:] - heights[:-1]
    np.maximum(roughness[1:-1], np.abs(rises[1:] - rises[:-1]), out=roughness[1:-1])

    knots, widths = lattice.nodes, np.full(lattice.size, lattice.step)
    widths[np.cumsum(lattice.sizes) - 1] = 0
    if lattice.closed[0]:
        knots[0] = smoother.edges[0]
    return _Table(knots, heights / lattice.step, widths), roughness / lattice.step


def _near(centres: Floats, radius: float, places: Floats) -> Mask:
    """Mark the ascending `places` that lie within `radius` of one of the ascending `centres`."""
    before_gap = np.flatnonzero(centres[1:] - centres[:-1] > 2 * radius)
    changes = np.zeros(2 * len(before_gap) + 4, np.intp)
    changes[1:-1:2] = places.searchsorted(centres[np.append(0, before_gap + 1)] - radius)
    changes[2:-1:2] = places.searchsorted(centres[np.append(before_gap, -1)] + radius, "right")
    changes[-1] = len(places)
    lengths = np.diff(np.maximum.accumulate(changes))
    return np.asarray((np.arange(len(lengths)) % 2 == 1).repeat(lengths))


def _spliced(pieces: list[_Table]) -> _Table:
    """Merge tables that hold different stretches, with a cell to fit each joint."""
    knots, heights, widths = (np.concatenate(column) for column in zip(*pieces, strict=True))
    order = np.argsort(knots, kind="stable")
    knots, heights, widths = knots[order], heights[order], widths[order]
    # Around a far outlier the knots lack the digits to measure their cells.
    measurable = np.abs(knots[:-1]) < 1e10 * widths[:-1]
    np.subtract(knots[1:], knots[:-1], out=widths[:-1], where=measurable)
    return _Table(knots, heights, widths)


def _faded(table: _Table, edges: Interval, fades: Interval) -> _Table:
    """Add an exponential fall beyond each soft edge that the table reaches."""
    knots, heights, widths = table
    fall, cells = np.exp(-_FADE), np.full(len(_FADE), _FADE[0])
    if fades[0] and knots[0] <= edges[0]:
        knots = np.concatenate([knots[0] - fades[0] * _FADE[::-1], knots])
        heights = np.concatenate([heights[0] * fall[::-1], heights])
        widths = np.concatenate([fades[0] * cells, widths])
    if fades[1] and knots[-1] >= edges[1]:
        knots = np.concatenate([knots, knots[-1] + fades[1] * _FADE])
        heights = np.concatenate([heights, heights[-1] * fall])
        widths = np.concatenate([widths[:-1], fades[1] * cells, [0]])
    return _Table(knots, heights, widths)
