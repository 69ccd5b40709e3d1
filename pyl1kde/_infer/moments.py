"""Mean, variance, entropy and other expectations of a fitted distribution."""

from collections.abc import Callable

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._input.units import NUMBERS, Units
from pyl1kde._typing import Interval


@np.errstate(all="ignore")
def mean_and_variance(distribution: Distribution) -> tuple[float, float]:
    if distribution.beyond.mass:
        return np.nan, np.nan
    x, mass = distribution.places, distribution.masses
    estimate = distribution.continuous
    if estimate is not None:
        if len(signs := estimate.diverging_tails(1)):
            return float((signs * np.inf).sum()), np.inf
        smooth_x, smooth_mass = estimate.quadrature
        x, mass = np.append(x, smooth_x), np.append(mass, smooth_mass * distribution.share)
    # Measuring from a central value keeps the digits of data with a large offset.
    centre = x[mass.argmax()]
    shift = mass @ (x - centre)
    diverges = estimate is not None and len(estimate.diverging_tails(2)) > 0
    return float(centre + shift), np.inf if diverges else float(mass @ (x - centre - shift) ** 2)


@np.errstate(all="ignore")
def entropy(distribution: Distribution) -> float:
    """Minus the mean log likelihood of a draw, in nats."""
    if distribution.beyond.mass:
        return np.nan
    total = -distribution.masses @ np.log(distribution.masses)
    if (estimate := distribution.continuous) is not None:
        x, mass = estimate.quadrature
        # Beside a far outlier, a point can round to where the density is 0.
        total -= distribution.share * mass @ np.nan_to_num(distribution.logpdf(x), neginf=0)
    return float(total)


def expectation(
    distribution: Distribution, function: Callable[[float], float], limits: Interval, units: Units
) -> float:
    """The mean of the function, taken as 0 outside the closed `limits`."""
    (low, high), known = limits, distribution.beyond.known
    if low < known[0] or high > known[1]:
        return np.nan
    x, mass = distribution.places, distribution.masses
    mass = mass * ((low <= x) & (x <= high))
    if (estimate := distribution.continuous) is not None:
        with np.errstate(all="ignore"):
            (nodes, cells), (first, last) = estimate.quadrature, estimate.cdf(np.array(limits))
        # A node at a limit keeps the part of its mass that lies inside.
        through = np.cumsum(cells)
        outside = (first - through + cells).clip(0) * (first > 0) + (through - last).clip(0) * (
            last < 1
        )
        x = np.append(x, nodes.clip(low, high))
        mass = np.append(mass, distribution.share * (cells - outside))
    held = (mass > 0) & units.holds(x)
    values = np.array(list(units.places(x[held])), object) if units != NUMBERS else x[held]
    return float(np.vectorize(function, otypes=[float])(values) @ mass[held])
