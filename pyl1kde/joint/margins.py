"""What each column needs before the columns are smoothed together: a reading of ties, and a map."""

from dataclasses import dataclass, replace

import numpy as np

from pyl1kde._typing import WHOLE_LINE, Interval
from pyl1kde.fitting import Options, make_plan
from pyl1kde.sample import Sample
from pyl1kde.ties import read_ties
from pyl1kde.transforms import Extended, Identity, Reflected, ShiftedPower, Transform

# Under these powers a density that jumps at its edge rises from 0 without a corner.
_POWERS = (0.0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4)


@dataclass(frozen=True)
class ColumnTies:
    """A reading of one column's ties.

    Attributes
    ----------
    step : float
        The step to which the values were rounded, or 0. Discrete values count as rounded.
    heaps : tuple of float
        The values that would be atoms if the column stood alone, unless all would.
    discrete, repeated : bool
        Whether all would, and whether more values are tied than rounding explains.
    """

    step: float = 0.0
    heaps: tuple[float, ...] = ()
    discrete: bool = False
    repeated: bool = False


def read_column(sample: Sample, bounds: Interval) -> tuple[ColumnTies, Sample]:
    """Read a column's ties, and return a stand-in for it that has none."""
    ties, _, untied = read_ties(sample, "auto", bounds)
    atoms, discrete = tuple(ties.atoms), untied is None
    if atoms:
        ties, _, untied = read_ties(sample, (), bounds)
    if discrete or untied is None:
        return ColumnTies(ties.step or float(np.median(np.diff(atoms))), discrete=True), sample
    return ColumnTies(ties.step, atoms, repeated=ties.repeated), untied


def settle_map(sample: Sample, untied: Sample, ties: ColumnTies, options: Options) -> Transform:
    """Check a given map, or choose the one that the column would get alone, with open edges.

    A fold at an edge suits neither a tilted kernel nor a density that piles up in a corner. So an
    edge is sent far away instead, by a map that is continued along its tangent to keep it soft.
    """

    def alone(transform: Transform | str) -> Transform:
        given = replace(options, bw=1.0, transform=transform, atoms=(), bounds=WHOLE_LINE)
        return make_plan(sample, given, np.random.default_rng(0))[0].transform

    if options.transform == "auto" and ties.discrete:
        return Identity()
    transform = alone(options.transform)
    if not (isinstance(options.transform, str) and isinstance(transform, Reflected)):
        return transform
    lower, upper = np.isfinite([transform.lower, transform.upper])
    return alone("probit") if lower and upper else _opened(untied, 1 if lower else -1, ties.step)


def _opened(sample: Sample, direction: int, step: float) -> Transform:
    """The power of the distance from just beyond one end that makes the sample most symmetric."""
    inward = sample.values[::direction]
    end = float(inward[0])
    levels = np.array([0.005, 0.03, 0.5, 0.97])
    near, *bulk = sample.quantile(levels if direction > 0 else 1 - levels)
    gap = max(abs(near - end), abs(inward[3] - end), step, 4 * abs(np.spacing(end)))
    origin = end - direction * float(gap)

    def skew(transform: Transform) -> float:
        low, middle, high = transform.forward(np.array(bulk))
        return float(abs((high + low - 2 * middle) / (high - low)))

    base = min((ShiftedPower(origin, power, bulk[1] - origin) for power in _POWERS), key=skew)
    return Extended(base, lower=end) if direction > 0 else Extended(base, upper=end)
