"""Names for how the data were recorded. They are for the reader: no estimate depends on them."""

from dataclasses import dataclass

import numpy as np

from pyl1kde._sample.layers import Layers
from pyl1kde._sample.tally import Tally
from pyl1kde._typing import Floats


@dataclass(frozen=True)
class Habits:
    """What the ties among the values that are not atoms look like.

    Attributes
    ----------
    step : float
        The usual step to which the values were rounded, or 0.
    uneven : bool
        Whether many of them have another step.
    heaps : float
        The usual distance between values that draw more than their share of the rows, or 0.
    repeated : bool
        Whether the rows are noisier than as many independent ones would be.
    """

    step: float = 0.0
    uneven: bool = False
    heaps: float = 0.0
    repeated: bool = False


def name_habits(tally: Tally, layers: Layers, copies: float) -> Habits:
    values, rows, _, _, exact = tally
    gaps = np.where(exact[1:] & exact[:-1], np.diff(values), np.inf)
    gaps = np.concatenate([gaps[:2][-1:], gaps, gaps[-2:][:1]])
    nearest = np.minimum(gaps[1:], gaps[:-1])
    known, repeated = np.isfinite(nearest), copies > 1.5
    if not known.any():
        return Habits(repeated=repeated)
    usual = _median(nearest[known], rows[known])
    alike = np.abs(nearest / usual - 1) < 0.25
    is_even = bool(rows[alike].sum() > 0.7 * rows[known].sum())
    # Ties that bring no noise come from rounding, whatever its steps.
    is_quiet = rows[exact] @ rows[exact] > 2 * copies * rows[exact].sum()
    is_rounded = is_even or (is_quiet and rows[known & (rows > 1)].sum() > 0.8 * rows[known].sum())
    step = gaps[np.abs(gaps / usual - 1) < 0.25].mean() if is_rounded else 0.0

    held = rows[layers.owners] * layers.shares * exact[layers.owners]
    above = (layers.widths > 1.7 * nearest[layers.owners]) & (layers.shares < 1)
    is_heaped = is_quiet and held[above].sum() > 0.15 * rows.sum()
    heaps = _median(layers.widths[above], held[above]) if is_heaped else 0.0
    return Habits(float(step), bool(is_rounded and not is_even), heaps, repeated)


def _median(values: Floats, weights: Floats) -> float:
    order = values.argsort()
    through = weights[order].cumsum()
    return float(values[order[through.searchsorted(through[-1] / 2)]])
