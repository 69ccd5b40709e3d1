"""The scales on which the density behind intervals may be close to a normal curve."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Asinh, Identity, Logit, ShiftedPower, Transform

# The log marginal likelihood that it takes to carry an open bracket across zero.
_CROSSING_PRICE = 3.0


class Scale(NamedTuple):
    """A map of the stretch between `limits`, and what choosing it costs."""

    transform: Transform
    limits: Interval
    price: float = 0.0

    def forward(self, x: Floats) -> Floats:
        return self.transform.forward(x.clip(*self.limits))

    def inverse(self, y: Floats) -> Floats:
        return self.transform.inverse(y).clip(*self.limits)


def scales(ends: Floats, bounds: Interval) -> Iterator[Scale]:
    """The candidates for intervals with these ascending, distinct ends."""
    finite = ends[np.isfinite(ends)]
    # Powers are measured from a bound, or else from zero if no interval lies wholly across it.
    at_zero = ends[0] >= 0 or finite[0] > 0, ends[-1] <= 0 or finite[-1] < 0
    low, high = np.where(np.isinf(bounds) & at_zero, 0.0, bounds).tolist()
    whole = float(ends[0]), float(ends[-1])
    limits = max(whole[0], low), min(whole[1], high)
    lower, middle, upper = np.quantile(finite, [0.25, 0.5, 0.75]).tolist()
    heavy_tails = Asinh(middle, (upper - lower) / 2, 0)
    candidates = [Scale(each, limits) for each in (Identity(), heavy_tails)]
    if limits != whole:
        candidates += [Scale(each, whole, _CROSSING_PRICE) for each in (Identity(), heavy_tails)]
    for origin in (each for each in (low, high) if np.isfinite(each)):
        powers = (ShiftedPower(origin, power, middle - origin) for power in (0, 1 / 3))
        candidates += [Scale(each, limits) for each in powers]
    if np.isfinite([low, high]).all():
        candidates.append(Scale(Logit(low, high), limits))
    for scale in candidates:
        if len(np.unique((y := scale.forward(ends))[np.isfinite(y)])) > 1:
            yield scale
