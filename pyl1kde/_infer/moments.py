"""Mean, variance and entropy of a fitted distribution."""

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.mapped import MappedEstimate
from pyl1kde._typing import Floats


def _diverging_tails(estimate: MappedEstimate, order: int) -> Floats:
    """The signs of the tails in which the moment is infinite.

    A map such as Box-Cox with a negative power sends a finite end of the curve to infinity. The
    moment diverges if its integrand at least doubles as the distance to that end is halved.
    """
    curve, inverse = estimate.curve, estimate.transform.inverse
    ends = curve.knots[[0, -1]]
    inward = 1e-6 * curve.tail_scale * np.array([1, -1])
    growth = (inverse(ends + inward / 2) / inverse(ends + inward)) ** order
    return np.array([-1.0, 1.0])[np.isinf(inverse(ends)) & (growth > 1.999)]


@np.errstate(all="ignore")
def mean_and_variance(distribution: Distribution) -> tuple[float, float]:
    x, mass = distribution.places, distribution.masses
    estimate = distribution.continuous
    if estimate is not None:
        if len(signs := _diverging_tails(estimate, 1)):
            return float((signs * np.inf).sum()), np.inf
        smooth_x, smooth_mass = estimate.quadrature
        x, mass = np.append(x, smooth_x), np.append(mass, smooth_mass * distribution.share)
    # Measuring from a central value keeps the digits of data with a large offset.
    centre = x[mass.argmax()]
    shift = mass @ (x - centre)
    diverges = estimate is not None and len(_diverging_tails(estimate, 2)) > 0
    return float(centre + shift), np.inf if diverges else float(mass @ (x - centre - shift) ** 2)


@np.errstate(all="ignore")
def entropy(distribution: Distribution) -> float:
    """Minus the mean log likelihood of a draw, in nats."""
    total = -distribution.masses @ np.log(distribution.masses)
    if (estimate := distribution.continuous) is not None:
        x, mass = estimate.quadrature
        # Beside a far outlier, a point can round to where the density is 0.
        total -= distribution.share * mass @ np.nan_to_num(distribution.logpdf(x), neginf=0)
    return float(total)
