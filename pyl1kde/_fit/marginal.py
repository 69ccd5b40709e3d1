"""One variable of a joint estimate, as a distribution on the line."""

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joint.folded import Folded, fold
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._estimate.mapped import MappedEstimate, mapped_smoother
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.plan import Plan
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats

# Each standard deviation of a component gets at least this many knots, and at most twice as many.
_KNOTS = 16


@np.errstate(all="ignore")
def marginal(
    cloud: Cloud, plan: JointPlan, estimate: JointEstimate, axis: int
) -> tuple[Plan, Distribution]:
    """The joint estimate integrated over the other variables, and a record of it."""
    transform, frame = plan.transforms[axis], estimate.mapped.free.frame
    bounds, bandwidth = plan.bounds[axis], float(frame.scales[axis])
    if plan.degree:
        line = estimate.mapped.marginal([axis])
        continuous = MappedEstimate(transform, _tabulated(line, bandwidth), bounds)
    else:
        kernel = plan.kernel.projection(frame.root[axis] / bandwidth)
        used = plan.points(cloud)
        sample = Sample.from_data(used.points[axis], used.mass)
        smoother = mapped_smoother(transform, bounds, kernel, 0)
        continuous = MappedEstimate.from_sample(sample, transform, bounds, smoother, bandwidth)
    record = Plan(
        kernel=plan.kernel.base,
        transform=transform,
        family=plan.families[axis] or None,
        degree=plan.degree,
        selection=Selection(bandwidth, "the joint fit, of which this is a marginal"),
        adjust=1.0,
        atoms=(),
        habits=None,
        bounds=bounds,
        effective_size=cloud.size,
    )
    return record, Distribution(continuous)


def _tabulated(line: Folded, bandwidth: float) -> Curve:
    assert isinstance(line.free, Mixture)
    (means,), (scales,) = line.free.margins()
    # Steps that are powers of 2 let overlapping components share their knots.
    origin, steps = line.free.frame.origin[0], 2 ** np.floor(np.log2(scales / bandwidth / _KNOTS))
    offsets = np.arange(-2 * Cutoff.JOINT * _KNOTS, 2 * Cutoff.JOINT * _KNOTS + 1)[:, None]
    places = np.unique((np.rint((means - origin) / bandwidth / steps) + offsets) * steps)
    free: Floats = origin + bandwidth * places
    edges = line.edges[(line.edges > free[0]) & (line.edges < free[-1])]
    knots = np.union1d(fold(free[None], line.edges), edges)
    heights = np.exp(line.logpdf(knots[None]))
    # A step longer than any component's spans a gap, which a width of 0 marks as empty.
    widths = np.diff(knots)
    widths[widths > 1.5 * bandwidth * steps.max()] = 0
    return Curve.normalised(knots, np.maximum(heights, 1e-300), widths, float(scales.max()))
