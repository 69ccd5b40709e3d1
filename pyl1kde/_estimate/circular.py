"""Estimates on a circle, each tabulated as one curve over the turn that the user declared."""

from math import ceil

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.mapped import MappedEstimate
from pyl1kde._estimate.tabulate import Smoother, tabulate
from pyl1kde._input.circle import Circle
from pyl1kde._sample.circular import wrapped
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Function
from pyl1kde.transforms import Identity, Transform
from pyl1kde.transforms.circular import VonMisesScores

# In turns: a kernel this wide gives a flat curve, and any wider one is taken to be this.
WIDEST = 2.0


def smoothed_round(
    sample: Sample, transform: Transform, smoother: Smoother, bandwidth: float, circle: Circle
) -> Density:
    """The kernel estimate of the mapped points and of their copies in the turns on either side."""
    period, bandwidth = circle.period, min(bandwidth, WIDEST * circle.period)
    turn = circle.from_(transform.forward(np.array([circle.start])).item())
    merge = 4096 if smoother.kernel.compact else 256
    points = wrapped(sample.condense(min(bandwidth, period) / merge, transform.forward), turn)
    reach = (smoother.kernel.reach + 2) * bandwidth
    turns = np.arange(-ceil(reach / period), ceil(reach / period) + 1)
    values = (points.values + period * turns[:, None]).ravel()
    mass, counts = (np.tile(each, len(turns)) for each in (points.mass, points.multiplicity))
    copies = Sample(values, mass / len(turns), counts)
    copies = copies.subset((values > turn.start - reach) & (values < turn.end + reach))
    curve = tabulate(copies, Identity().forward, smoother, bandwidth)

    knots = transform.inverse(curve.knots[(curve.knots > turn.start) & (curve.knots < turn.end)])
    if isinstance(transform, VonMisesScores):
        knots = np.append(knots, transform.knots)

    def logpdf(x: Floats) -> Floats:
        return curve.logpdf(transform.forward(x)) + transform.log_slope(x)

    return _over(circle, knots, logpdf, bandwidth)


def wound(line: Density, circle: Circle) -> Density:
    """A density on the line, with each stretch of it added to the same place on the circle."""
    profile = line.profile
    turns = circle.period * np.arange(-2, 4)

    def logpdf(x: Floats) -> Floats:
        return np.asarray(np.logaddexp.reduce([line.logpdf(x + turn) for turn in turns]))

    # A knot on each side of a joint keeps a jump upright.
    joints = (
        profile.x[np.flatnonzero(~profile.joined)] + circle.period * np.array([[-1], [1]]) * 1e-12
    )
    bandwidth = np.diff(profile.x)[profile.joined].sum() / profile.kernel_widths.sum()
    return _over(circle, np.append(profile.x, joints), logpdf, float(bandwidth))


def _over(circle: Circle, places: Floats, logpdf: Function, bandwidth: float) -> Density:
    knots = np.union1d(circle.wrap(places), circle)
    heights = np.exp(logpdf(knots)).clip(1e-300, 1e300)
    heights[-1] = heights[0]
    return on_circle(Curve.normalised(knots, heights, np.diff(knots), bandwidth), circle)


def on_circle(curve: Curve, circle: Circle) -> Density:
    return MappedEstimate(Identity(), curve, (circle.start, circle.end))


def from_its_lowest(whole: Distribution, circle: Circle) -> tuple[Distribution, Circle]:
    """The distribution over the turn that starts where it is lowest, so that no bump is split."""
    if whole.continuous is None:
        return whole, circle
    x, heights, _, _, kernel_widths = whole.continuous.profile
    low = int(heights[:-1].argmin())
    knots = np.append(x[low:], x[1 : low + 1] + circle.period)
    heights = np.append(heights[low:], heights[1 : low + 1])
    curve = Curve.normalised(
        knots, heights, np.diff(knots), circle.period / float(kernel_widths.sum())
    )
    turn = Circle(knots[0], knots[-1])
    atoms = dict(zip(turn.wrap(whole.places).tolist(), whole.masses.tolist(), strict=True))
    return Distribution(on_circle(curve, turn), atoms), turn
