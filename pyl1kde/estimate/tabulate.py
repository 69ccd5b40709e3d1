"""Tabulate a kernel estimate finely enough that straight lines can join the knots."""

from dataclasses import dataclass

import numpy as np

from pyl1kde._typing import Floats, Function, Interval, Mask
from pyl1kde.estimate.curve import Curve
from pyl1kde.estimate.lattice import Lattice, bin_linearly, covered_length
from pyl1kde.estimate.smoothing import smooth
from pyl1kde.kernels import Kernel
from pyl1kde.sample import Sample

MAX_NODES = 2**24

# The largest second difference, over the peak, by degree. Binning and joining each err by at
# most an eighth of it on a smooth stretch, and by a quarter at a corner.
_ROUGHNESS = {0: 2.5e-4, 2: 2e-3}
_ROUGHNESS_WITH_CORNERS = 1e-4
# Further than this from the data, the Gaussian sum lacks terms that matter to its logarithm.
_TRUSTED_REACH = 6.2
# A fade is tabulated over this many of its own scales.
FADE_LENGTH = 20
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


def tabulate(
    sample: Sample,
    increasing: Function,
    smoother: Smoother,
    bandwidth: float,
    fades: Interval = (0.0, 0.0),
) -> Curve:
    """Estimate the density of the mapped sample.

    Runs of the lattice are refined until their second differences are small beside the peak, so
    the sparse tails of a large sample stay cheap. Beyond an edge with a positive fade, the
    density falls exponentially at that scale.
    """
    kernel = smoother.kernel
    merge = 4096 if kernel.compact else 256 if smoother.degree else 48
    points = sample.condense(bandwidth / merge, increasing)
    values, mass = np.clip(points.values, *smoother.edges), points.mass
    margin = kernel.reach * bandwidth
    length = covered_length(values, margin, smoother.edges)
    step = float(np.clip(length / 2048, bandwidth / 256, bandwidth / 64))
    step = float(np.clip(length / 2**15, step, bandwidth / 4))
    step = min(step, length / 64)
    tolerance = _ROUGHNESS_WITH_CORNERS if kernel.compact else _ROUGHNESS[smoother.degree]
    # No step resolves the jumps of the rectangular kernel.
    finest = bandwidth / (512 if kernel.name == "rectangular" else 2**15)

    pieces, peak = [], 0.0
    while len(values):
        lattice = Lattice.cover(values, step, margin, smoother.edges)
        _check_size(lattice, bandwidth)
        heights = (
            smooth(
                bin_linearly(lattice.positions, mass[None], lattice.size),
                np.array([bandwidth / lattice.step]),
                kernel=kernel,
                reach=kernel.reach,
                degree=smoother.degree,
                count=sample.size,
                closed=lattice.closed,
            )[0, 0]
            / lattice.step
        )
        peak = max(peak, heights.max())
        starts = np.cumsum(lattice.sizes) - lattice.sizes
        excess = np.maximum.reduceat(np.abs(np.diff(heights, 2)), starts) / (tolerance * peak)
        done = (excess <= 1) | (step <= finest)
        keep = done.repeat(lattice.sizes)
        if not kernel.compact:
            keep &= (heights > 1e-18 * peak) & _near_values(lattice, _TRUSTED_REACH * bandwidth)
        joined = np.append(keep[1:], False)
        joined[starts - 1] = False
        nodes = lattice.nodes
        if lattice.closed[0]:
            nodes[0] = smoother.edges[0]
        pieces.append((nodes[keep], heights[keep], lattice.step * joined[keep]))

        pending = ~done.repeat(np.diff(lattice.first_values, append=len(values)))
        values, mass = values[pending], mass[pending]
        step = max(step / max(1.2 * excess.max() ** (1 if kernel.compact else 0.5), 1.5), finest)

    knots, heights, widths = (np.concatenate(column) for column in zip(*pieces, strict=True))
    if len(pieces) > 1:
        order = np.argsort(knots, kind="stable")
        knots, heights, widths = knots[order], heights[order], widths[order]
    return Curve.normalised(*_faded(knots, heights, widths[:-1], smoother.edges, fades), bandwidth)


def _check_size(lattice: Lattice, bandwidth: float) -> None:
    if lattice.size > MAX_NODES:
        raise ValueError(
            f"bw={bandwidth:.3g} leaves {len(lattice.sizes):,} separate bumps, which need more "
            f"than the limit of {MAX_NODES:,} nodes to tabulate; use a larger bandwidth"
        )


def _near_values(lattice: Lattice, distance: float) -> Mask:
    """Mark the nodes within `distance` of a value."""
    radius, positions = distance / lattice.step, lattice.positions
    before_gap = np.flatnonzero(positions[1:] - positions[:-1] > 2 * radius + 1)
    starts = positions[np.append(0, before_gap + 1)] - radius
    stops = positions[np.append(before_gap, -1)] + radius
    changes = np.clip(np.ceil(np.column_stack([starts, stops]).ravel()), 0, lattice.size)
    lengths = np.diff(changes, prepend=0, append=lattice.size).astype(np.intp)
    return np.asarray((np.arange(len(lengths)) % 2 == 1).repeat(lengths))


def _faded(
    knots: Floats, heights: Floats, widths: Floats, edges: Interval, fades: Interval
) -> tuple[Floats, Floats, Floats]:
    """Add an exponential fall beyond each soft edge that the table reaches."""
    fall, cells = np.exp(-_FADE), np.full(len(_FADE), _FADE[0])
    if fades[0] and knots[0] - edges[0] < widths[0]:
        knots = np.concatenate([knots[0] - fades[0] * _FADE[::-1], knots])
        heights = np.concatenate([heights[0] * fall[::-1], heights])
        widths = np.concatenate([fades[0] * cells, widths])
    if fades[1] and edges[1] - knots[-1] < widths[-1]:
        knots = np.concatenate([knots, knots[-1] + fades[1] * _FADE])
        heights = np.concatenate([heights, heights[-1] * fall])
        widths = np.concatenate([widths, fades[1] * cells])
    return knots, heights, widths
