"""What each column needs before the columns are smoothed together: a reading of ties, and a map."""

from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._fit.fitting import Options, choose_map
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import WHOLE_LINE, Interval
from pyl1kde.transforms import Extended, Identity, Reflected, ShiftedPower, Transform

# Under these powers a density that jumps at its edge rises from 0 without a corner.
_POWERS = (0.0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4)


@dataclass(frozen=True)
class ColumnTies:
    """A reading of one column's ties.

    Attributes
    ----------
    piles : tuple of float
        The values that would be atoms if the column stood alone, unless all would.
    discrete : bool
        Whether all would.
    """

    habits: Habits = Habits()  # noqa: RUF009
    piles: tuple[float, ...] = ()
    discrete: bool = False


def read_column(sample: Sample, bounds: Interval) -> tuple[ColumnTies, Recording]:
    """Read a column as it would be read alone, and then with no atoms, as a joint fit needs."""
    alone = read(sample, "auto", bounds)
    data, discrete = read(sample, (), bounds) if alone.atoms else alone, not len(alone.rows)
    return ColumnTies(data.habits, () if discrete else tuple(alone.atoms), discrete), data


def settle_map(data: Recording, ties: ColumnTies, options: Options) -> Transform:
    """Check a given map, or choose the one that the column would get alone, with open edges.

    A fold at an edge suits neither a tilted kernel nor a density that piles up in a corner. So an
    edge is sent far away instead, by a map that is continued along its tangent to keep it soft.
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
