"""Estimates of Q(f) on the data's scale and on the mapped scale."""

from math import inf

import numpy as np

from pyl1kde._estimate.mapped import intersection
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.planning import Options, make_plan
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Mask
from pyl1kde.theory.functional import minimise_q
from pyl1kde.transforms import Pieces

# A density under this share of its peak at an edge is taken to reach zero there.
_JUMP = 0.1
_TAIL = 1e-5


@np.errstate(all="ignore")
def q_before_and_after(sample: Sample, plan: Plan) -> tuple[float, float]:
    """Q on the data's scale and on the mapped one, of a pilot fit less its outermost tails.

    The first is infinite if the density jumps at an edge. The second leaves such a jump out,
    since the estimator is told of it.
    """
    if isinstance(plan.transform, Pieces) or plan.circle:
        return np.nan, np.nan
    # The pilot has degree 2, since a plain fit's second derivative is mostly noise.
    transform, edges = plan.transform, intersection(plan.transform.edges, plan.bounds)
    options = Options(transform=transform, degrees=(2,), atoms=plan.atoms, bounds=plan.bounds)
    pilot, data = make_plan(sample, options, np.random.default_rng(0))
    if (density := pilot.apply(data).continuous) is None:
        return np.nan, np.nan
    x, heights, below, joined, _ = density.profile
    central = (np.abs(below - 0.5) < 0.5 - _TAIL) & np.isfinite(heights)
    index = np.flatnonzero(central & (x >= edges[0]) & (x <= edges[1]))
    # Second differences over single cells would measure the table and not the density.
    index = index[:: max(1, min(8, len(index) // 64))]
    if len(index) < 8:
        return np.nan, np.nan
    joined = np.diff(np.cumsum(np.append(0, ~joined))[index]) == 0
    x, heights = x[index], heights[index]
    mapped = heights / np.exp(transform.log_slope(x))
    after = _q(transform.forward(x), mapped, joined)
    ends = np.isfinite(transform.forward(np.array(edges)))
    if (ends & (mapped[[0, -1]] > _JUMP * mapped.max())).any():
        return inf, after
    return _q(x, heights, joined), after


def _q(x: Floats, heights: Floats, joined: Mask) -> float:
    widths = np.diff(x)
    inner = (joined & (widths > 0))[1:] & (joined & (widths > 0))[:-1]
    root = np.sqrt(heights[1:-1]) * (widths[1:] + widths[:-1]) / 2
    return minimise_q(root[inner], np.diff(np.diff(heights) / widths)[inner])[0]
