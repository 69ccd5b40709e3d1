"""How well the data support each of a fit's modes, and where each may lie."""

import numpy as np

from pyl1kde._estimate.circular import from_its_lowest
from pyl1kde._infer import valleys
from pyl1kde._infer.fit import RESAMPLES, Fit
from pyl1kde._infer.flexible import Curves, point_masses, reference
from pyl1kde._sample.circular import read_round
from pyl1kde._sample.reading import read
from pyl1kde._typing import Floats

_LEVEL = 0.05
# A peak's place depends on the slope, which needs a wider kernel than the height does.
_FOR_PEAKS = 1.6


def supported_modes(fit: Fit) -> Floats:
    """The places of the modes that pass the test at 5%."""
    modes = fit.modes()
    return modes[pvalues(fit, modes) <= _LEVEL, 0]


@np.errstate(all="ignore")
def pvalues(fit: Fit, modes: Floats) -> Floats:
    """`modes` has the rows of `Fit.modes`."""
    if len(modes) < 2:
        return np.zeros(len(modes))
    if not (circle := fit.data.circle):
        return valleys.pvalues(read(fit.data.sample, point_masses(fit), fit.plan.bounds), modes)
    # The deepest valley parts nothing alone, so the circle is cut there.
    _, turn = from_its_lowest(fit.distribution, circle)
    data = read_round(fit.data.sample, point_masses(fit), circle, turn).line
    order = np.argsort(at := turn.wrap(modes[:, 0]))
    return valleys.pvalues(data, np.column_stack([at, modes[:, 1]])[order])[np.argsort(order)]


@np.errstate(all="ignore")
def places(fit: Fit, modes: Floats, alpha: float, rng: np.random.Generator) -> Floats:
    """Rows of limits for each mode's place, from where resamples peak between its valleys."""
    if not len(modes):
        return np.empty((0, 2))
    curves = Curves.of(reference(fit), 2 * RESAMPLES, rng, _FOR_PEAKS)
    x = curves.x.clip(*(circle := fit.data.circle) or fit.data.sample.ends)
    heights = curves.roots[1:] * np.exp(curves.plan.transform.log_slope(x) / 2)
    if circle:
        x = (x[:-1] + circle.period * np.array([[-1], [0], [1]])).ravel()
        heights = np.tile(heights[:, :-1], 3)
    limits = np.repeat(modes[:, :1], 2, axis=1)
    for row, (low, high) in zip(limits, modes[:, 3:5], strict=True):
        if len(basin := np.flatnonzero((low <= x) & (x <= high))):
            peaks = basin[np.nan_to_num(heights[:, basin]).argmax(axis=1)]
            first, last = np.quantile(peaks, [alpha / 2, 1 - alpha / 2], method="nearest")
            # A peak is known only to lie between the nodes beside it.
            ends = x.take([first - 1, last + 1], mode="clip").clip(low, high)
            row[:] = min(row[0], ends[0]), max(row[1], ends[1])
    return limits
