"""The scales on which the density behind intervals may be close to a normal curve."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Asinh, Identity, Logit, ShiftedPower, Transform

# The log marginal likelihood that it takes to carry an open bracket across zero, and to give
# both tails a weight that a few brackets cannot show.
_CROSSING_PRICE, _HEAVY_PRICE = 1.0, 2.0
# A root's origin is moved out by this share of its distance from the middle, so it makes no pole.
_ROOT_GAP = 0.02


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
    candidates = [Scale(Identity(), limits), Scale(heavy_tails, limits, _HEAVY_PRICE)]
    if limits != whole:
        candidates += [Scale(each, whole, price + _CROSSING_PRICE) for each, _, price in candidates]
    for origin in (each for each in (low, high) if np.isfinite(each)):
        unit = middle - origin
        root = ShiftedPower(origin - _ROOT_GAP * unit, 1 / 3, unit)
        candidates += [Scale(ShiftedPower(origin, 0, unit), limits), Scale(root, limits)]
    if np.isfinite([low, high]).all():
        candidates.append(Scale(Logit(low, high), limits))
    for scale in candidates:
        if len(np.unique((y := scale.forward(ends))[np.isfinite(y)])) > 1:
            yield scale
