"""A grid for drawing and integrating an estimate, which follows its mass and its detail."""

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.estimate.mapped import MappedEstimate

_SIZE = 1024
_TAIL = 1e-6


@np.errstate(all="ignore")
def support_grid(estimate: MappedEstimate) -> Floats:
    """Ascending points, spread half by mass and half by the knots of the curve."""
    curve, transform = estimate.curve, estimate.transform
    first = max(int(curve.cumulative.searchsorted(_TAIL)) - 1, 0)
    last = int(curve.cumulative.searchsorted(1 - _TAIL))
    progress = curve.cumulative[first : last + 1] + np.linspace(0, 1, last + 1 - first)
    index = first + progress.searchsorted(np.linspace(progress[0], progress[-1], _SIZE))
    index = index[np.diff(index, prepend=-1) > 0]
    y = curve.knots[index]

    # The curve must come down to zero beside each gap, or a line would be drawn across it.
    gaps = np.flatnonzero(curve.widths == 0)
    runs = gaps.searchsorted(index)
    joined = runs[1:] == runs[:-1]
    runs = runs[np.append(True, ~joined)]
    before, after = gaps[runs[runs > 0] - 1], gaps[runs[runs < len(gaps)]]
    cells, ends = np.append(before, after), np.append(before + 1, after)
    clearance = np.minimum((curve.knots[cells + 1] - curve.knots[cells]) / 3, 6 * curve.tail_scale)
    feet = curve.knots[ends] + np.where(ends == cells, clearance, -clearance)

    # A straight piece of the curve bends on the data's scale where the map's slope changes fast.
    bends = joined & (np.abs(np.diff(transform.log_slope(transform.inverse(y)))) > 0.03)
    between = y[:-1][bends] + np.diff(y)[bends] * np.array([[0.25], [0.5], [0.75]])

    x = transform.inverse(np.concatenate([y, feet, between.ravel()])).clip(*estimate.support)
    return np.unique(x[np.isfinite(x) & (transform.log_slope(x) < np.inf)])
