"""A grid for drawing and integrating an estimate, which follows its mass and its detail."""

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Transform

_SIZE = 1024
_TAIL = 1e-6


@np.errstate(all="ignore")
def support_grid(curve: Curve, transform: Transform, support: Interval) -> Floats:
    """Ascending points, spread half by mass and half by the knots of the curve."""
    first = max(int(curve.cumulative.searchsorted(_TAIL)) - 1, 0)
    last = int(curve.cumulative.searchsorted(1 - _TAIL))
    count = last + 1 - first
    progress = curve.cumulative[first : last + 1] + np.arange(count) / count
    # A knot is taken each time that the progress passes a step, and so is each end.
    steps = (progress * (_SIZE / 2)).astype(np.intp)
    taken = np.zeros(len(curve.knots), bool)
    taken[first + 1 : last + 1] = steps[1:] > steps[:-1]
    taken[first] = taken[last] = True

    # The curve must come down to zero beside each gap, or a line would be drawn across it.
    starts = np.append(0, np.flatnonzero(curve.widths == 0) + 1)
    drawn = np.logical_or.reduceat(taken, starts)
    taken[starts[1:][drawn[1:]]] = taken[starts[1:][drawn[:-1]] - 1] = True
    index = np.flatnonzero(taken)
    y = curve.knots[index]
    x = transform.inverse(y).clip(*support)

    # A straight piece of the curve bends on the data's scale where the map's slope changes fast.
    # A piece with much of the mass also deserves more points.
    log_slopes = transform.log_slope(x)
    bends = np.flatnonzero(
        (np.abs(np.diff(log_slopes)) > 0.03) | (np.diff(curve.cumulative[index]) > 8 / _SIZE)
    )
    if len(bends := bends[curve.widths[index[bends]] > 0]):
        between = y[bends] + (y[bends + 1] - y[bends]) * np.array([[0.25], [0.5], [0.75]])
        x = np.append(x, transform.inverse(between.ravel()).clip(*support))
        log_slopes = transform.log_slope(x)
    return np.unique(x[np.isfinite(x) & (log_slopes < np.inf)])
