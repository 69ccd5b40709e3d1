"""A grid for drawing and integrating an estimate, which follows its mass and its detail."""

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.estimate.mapped import MappedEstimate

_TAIL = 1e-6


@np.errstate(all="ignore")
def support_grid(estimate: MappedEstimate, size: int = 1024) -> Floats:
    """About `size` ascending points, half by mass and half by the knots of the curve."""
    curve = estimate.curve
    first = max(int(curve.cumulative.searchsorted(_TAIL)) - 1, 0)
    last = int(curve.cumulative.searchsorted(1 - _TAIL))
    index = np.arange(first, last + 1)
    progress = curve.cumulative[index] + np.linspace(0, 1, len(index))
    places = np.interp(np.linspace(progress[0], progress[-1], size), progress, index)
    places = places[(places % 1 == 0) | (np.append(curve.widths, 0)[places.astype(np.intp)] > 0)]
    y = np.interp(places, index, curve.knots[index])

    # The curve must come down to zero beside each gap, or a line would be drawn across it.
    gaps = np.flatnonzero(curve.widths == 0)
    run = np.unique(gaps.searchsorted(places))
    before, after = gaps[run[run > 0] - 1], gaps[run[run < len(gaps)]]
    clearance = np.minimum(np.diff(curve.knots) / 3, 6 * curve.tail_scale)
    feet = curve.knots[before + 1] - clearance[before], curve.knots[after] + clearance[after]

    x = np.clip(estimate.transform.inverse(np.concatenate([y, *feet])), *estimate.support)
    return np.unique(x[np.isfinite(x) & (estimate.logpdf(x) < np.inf)])
