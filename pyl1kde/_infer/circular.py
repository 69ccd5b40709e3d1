"""The answers that differ on a circle: the mean and spread, quantiles, modes and regions."""

from math import tau

import numpy as np

from pyl1kde._estimate.circular import from_its_lowest
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._infer import shape
from pyl1kde._input.circle import Circle
from pyl1kde._sample.circular import wrapped
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats

# A resultant shorter than this is round-off, and has no direction.
_SHORTEST = 1e-12


@np.errstate(all="ignore")
def direction_and_variance(x: Floats, mass: Floats, circle: Circle) -> tuple[float, float]:
    """The mean direction, and -2 log R in the data's units, where R is the resultant's length."""
    resultant = mass @ np.exp(1j * circle.radians(x))
    if abs(resultant) < _SHORTEST:
        return np.nan, np.inf
    mean, scale = np.angle(resultant), circle.period / tau
    # 1 - R from the half angles keeps the digits of concentrated data.
    shortfall = 2 * mass @ np.sin((circle.radians(x) - mean) / 2) ** 2 / mass.sum()
    return circle.wrap(mean * scale).item(), float(-2 * np.log1p(-shortfall) * scale**2)


def moments(whole: Distribution, circle: Circle) -> tuple[float, float]:
    x, mass = whole.places, whole.masses
    if whole.continuous is not None:
        nodes, cells = whole.continuous.quadrature
        x, mass = np.append(x, nodes), np.append(mass, whole.share * cells)
    return direction_and_variance(x, mass, circle)


def about(mean: float, circle: Circle) -> Circle:
    """The turn that starts opposite a mean direction, if there is one."""
    return circle if np.isnan(mean) else circle.from_(mean - circle.period / 2)


@np.errstate(all="ignore")
def quantiles(whole: Distribution, p: Floats, mean: float, circle: Circle) -> Floats:
    """Quantiles counted from opposite the `mean`, so that they turn with the data."""
    start = circle.wrap(np.array([about(mean, circle).start]))
    levels = p + whole.cdf(start) - whole.pmf(start)
    return whole.ppf(levels - (levels > 1))


def sample_quantiles(sample: Sample, p: Floats, mean: float, circle: Circle) -> Floats:
    return circle.wrap(wrapped(sample, about(mean, circle)).quantile(p))


def modes(whole: Distribution, least_excess: float, count: float, circle: Circle) -> Floats:
    """The rows of `shape.modes`. A valley may lie outside the turn, beside its mode."""
    rows = shape.modes(from_its_lowest(whole, circle)[0], least_excess, count)
    return _into(circle, rows, [0, 3, 4])


def highest_density_region(whole: Distribution, level: float, circle: Circle) -> Floats:
    """Rows of arcs. One that crosses the end of the turn has its upper end beyond it."""
    rows = shape.highest_density_region(from_its_lowest(whole, circle)[0], level)
    return _into(circle, rows, [0, 1])


def _into(circle: Circle, rows: Floats, columns: list[int]) -> Floats:
    """Move the places in each row by the whole turns that bring its first within the circle."""
    rows[:, columns] += circle.wrap(rows[:, :1]) - rows[:, :1]
    return rows[np.argsort(rows[:, 0])]


@np.errstate(all="ignore")
def unwound(values: Floats, estimate: Floats, circle: Circle) -> Floats:
    """Resamples of the numbers that are directions, each within half a turn of its estimate.

    A number is taken for one if it stays within the turn, or if it jumps by a whole turn.
    """
    near = circle.near(values, estimate)
    is_within = ((values >= circle.start) & (values <= circle.end)).all(axis=0)
    jumps = np.diff(np.sort(values, axis=0), axis=0).max(axis=0) > np.ptp(near, axis=0)
    is_one_turn = np.ptp(values, axis=0) < 1.5 * circle.period
    return np.where(is_within | (jumps & is_one_turn), near, values)
