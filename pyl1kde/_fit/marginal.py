"""One variable of a joint estimate, as a distribution on the line."""

from dataclasses import replace

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joint.folded import Folded, fold
from pyl1kde._estimate.joint.matrices import frame_of
from pyl1kde._estimate.joint.strata import Strata
from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._estimate.mapped import MappedEstimate, mapped_smoother
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.plan import Plan
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats

MARGINAL = "the joint fit, of which this is a marginal"

# Each standard deviation of a component gets at least this many knots, and at most twice as many.
_KNOTS = 16


@np.errstate(all="ignore")
def of_plain_sum(cloud: Cloud, plan: JointPlan, axis: int) -> tuple[Plan, Distribution]:
    """A marginal of the plain estimate with one matrix, which is a plain estimate too."""
    transform, bounds, frame = plan.transforms[axis], plan.bounds[axis], frame_of(plan.bandwidth)
    bandwidth, used = float(frame.scales[axis]), plan.points(cloud)
    kernel = plan.kernel.projection(frame.root[axis] / bandwidth)
    sample = Sample.from_data(used.points[axis], used.mass)
    smoother = mapped_smoother(transform, bounds, kernel, 0)
    continuous = MappedEstimate.from_sample(sample, transform, bounds, smoother, bandwidth)
    return _record(plan, axis, MARGINAL, cloud.size), Distribution(continuous)


@np.errstate(all="ignore")
def on_the_line(
    strata: Strata, plan: JointPlan, axis: int, method: str, size: float
) -> tuple[Plan, Distribution]:
    """Strata of the one variable `axis` as atoms and a curve, and a record of them."""
    record, (atoms,) = _record(plan, axis, method, size), strata.atoms
    record = replace(record, atoms=tuple(atoms))
    for _, share, estimate in strata.line.members:
        if estimate is not None:
            curve = _tabulated(estimate.mapped)
            continuous = MappedEstimate(record.transform, curve, record.bounds)
            return replace(record, effective_size=share * size), Distribution(continuous, atoms)
    record = replace(record, selection=Selection(0.0, method), degree=0, effective_size=0.0)
    return record, Distribution(None, atoms)


def _record(plan: JointPlan, axis: int, method: str, size: float) -> Plan:
    return Plan(
        kernel=plan.kernel.base,
        transform=plan.transforms[axis],
        family=plan.families[axis] or None,
        degree=plan.degree,
        selection=Selection(float(np.sqrt(plan.bandwidth[axis, axis])), method),
        adjust=1.0,
        atoms=(),
        habits=None,
        bounds=plan.bounds[axis],
        effective_size=size,
    )


def _tabulated(line: Folded) -> Curve:
    frame, ((means,), (scales,)) = line.mixture.frame, line.mixture.margins()
    origin, unit = frame.origin[0], frame.scales[0]
    # Steps that are powers of 2 let overlapping components share their knots.
    steps = 2 ** np.floor(np.log2(scales / unit / _KNOTS))
    grids = np.unique(np.rint((means - origin) / unit / steps) + 1j * steps)
    offsets = np.arange(-2 * Cutoff.JOINT * _KNOTS, 2 * Cutoff.JOINT * _KNOTS + 1)[:, None]
    free: Floats = origin + unit * np.unique((grids.real + offsets) * grids.imag)
    edges = line.edges[(line.edges > free[0]) & (line.edges < free[-1])]
    knots = np.union1d(fold(free[None], line.edges), edges)
    heights = np.exp(line.logpdf(knots[None]))
    # A step longer than any component's spans a gap, which a width of 0 marks as empty.
    widths = np.diff(knots)
    widths[widths > 1.5 * unit * steps.max()] = 0
    return Curve.normalised(knots, np.maximum(heights, 1e-300), widths, float(scales.max()))
