"""The map of each column of a joint fit."""

from dataclasses import replace

import numpy as np

from pyl1kde._fit.planning import Options, choose_map
from pyl1kde._sample.columns import Ties
from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import Sample
from pyl1kde._select.maps.edges import kept_within
from pyl1kde._typing import WHOLE_LINE
from pyl1kde.transforms import Extended, Identity, Reflected, ShiftedPower, Transform

# Under these powers a density that jumps at its edge rises from 0 without a corner.
_POWERS = (0.0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4)


def on_its_side(transform: Transform, sample: Sample, options: Options, width: float) -> Transform:
    """The map, with an edge at zero if the column never crosses zero and the estimate might."""
    if not len(sample):
        return transform
    # A local normal fit can be as wide as the data, so their spread adds to the kernel's.
    spread = np.ptp(transform.forward(sample.quantile([0.16, 0.84]))) / 2
    reach = options.kernel.reach * (float(spread) + width)
    return kept_within(transform, options.side(sample), sample.ends, reach)


def column_map(name: str, data: Recording, ties: Ties, options: Options) -> Transform:
    """The map of a column's rows that are not atoms."""
    try:
        return _open_map(data, ties, options) if len(data.rows) else Identity()
    except (TypeError, ValueError) as error:
        raise type(error)(f"column {name!r}: {error}") from None


def _open_map(data: Recording, ties: Ties, options: Options) -> Transform:
    """Check a given map, or choose the one that the column would get alone, with open edges.

    Reflection at an edge is biased under a tilted kernel, and where the density piles up in a
    corner. So a map stretches the edge instead, and goes on along its tangent beyond the data.
    """

    def alone(transform: Transform | str) -> Transform:
        return choose_map(data, replace(options, transform=transform), WHOLE_LINE)[0]

    if options.transform == "auto" and ties.discrete:
        return Identity()
    transform = alone(options.transform)
    if not (isinstance(options.transform, str) and isinstance(transform, Reflected)):
        return transform
    lower, upper = np.isfinite([transform.lower, transform.upper])
    return alone("probit") if lower and upper else _opened(data, 1 if lower else -1)


def _opened(data: Recording, direction: int) -> Transform:
    """The power of the distance from just beyond one end that makes the sample most symmetric."""
    sample = data.draws
    inward = sample.values[::direction]
    end = float(inward[0])
    levels = np.array([0.005, 0.03, 0.5, 0.97])
    near, *bulk = sample.quantile(levels if direction > 0 else 1 - levels)
    gap = max(
        abs(near - end), abs(inward[3] - end), data.resolution.near(end), 4 * abs(np.spacing(end))
    )
    origin = end - direction * float(gap)

    def skew(transform: Transform) -> float:
        low, middle, high = transform.forward(np.array(bulk))
        return float(abs((high + low - 2 * middle) / (high - low)))

    base = min((ShiftedPower(origin, power, bulk[1] - origin) for power in _POWERS), key=skew)
    return Extended(base, lower=end) if direction > 0 else Extended(base, upper=end)
