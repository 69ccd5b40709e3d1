"""Estimates of Q(f) on the data's scale and on the mapped scale."""

from math import inf

import numpy as np

from pyl1kde._estimate.mapped import MappedEstimate
from pyl1kde._fit.fitting import Options, make_plan
from pyl1kde._fit.plan import Plan
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Mask
from pyl1kde.theory.functional import minimise_q

# A density under this share of its peak at an edge is taken to reach zero there.
_JUMP = 0.1
_TAIL = 1e-5


def pilot_estimate(sample: Sample, plan: Plan) -> MappedEstimate | None:
    """The local log-quadratic fit under the plan's map. A plain fit's f'' is mostly noise."""
    options = Options(transform=plan.transform, degrees=(2,), atoms=plan.atoms, bounds=plan.bounds)
    pilot, data = make_plan(sample, options, np.random.default_rng(0))
    return pilot.apply(data).continuous


@np.errstate(all="ignore")
def q_before_and_after(pilot: MappedEstimate) -> tuple[float, float]:
    """Q of the pilot less its outermost tails, on the data's scale and on the mapped one.

    The first is infinite if the density jumps at an edge. The second leaves such a jump out,
    since the estimator is told of it.
    """
    curve = pilot.curve
    x = pilot.transform.inverse(curve.knots)
    central = np.abs(curve.cumulative - 0.5) < 0.5 - _TAIL
    index = np.flatnonzero(central & (x >= pilot.edges[0]) & (x <= pilot.edges[1]))
    # Second differences over single cells would measure the table and not the density.
    index = index[:: max(1, min(8, len(index) // 64))]
    if len(index) < 8:
        return np.nan, np.nan
    joined = np.diff(np.cumsum(np.append(0, curve.widths == 0))[index]) == 0
    heights = curve.heights[index]
    after = _q(curve.knots[index], heights, joined)
    ends = np.isfinite(pilot.transform.forward(np.array(pilot.edges)))
    if (ends & (heights[[0, -1]] > _JUMP * heights.max())).any():
        return inf, after
    return _q(x[index], heights * np.exp(pilot.transform.log_slope(x[index])), joined), after


def _q(x: Floats, heights: Floats, joined: Mask) -> float:
    widths = np.diff(x)
    inner = (joined & (widths > 0))[1:] & (joined & (widths > 0))[:-1]
    root = np.sqrt(heights[1:-1]) * (widths[1:] + widths[:-1]) / 2
    return minimise_q(root[inner], np.diff(np.diff(heights) / widths)[inner])[0]
