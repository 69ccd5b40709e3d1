"""The `x` and `y` of R's class "density": even steps, over which the heights sum to the mass."""

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._typing import Floats

_FEWEST_POINTS, _MOST_POINTS = 512, 8192
# Long tails would use up the cells, so the least of these masses that helps is cut from each end.
_TAILS = np.array([1e-4, 1e-3, 2.5e-3])


@np.errstate(all="ignore")
def even_grid(distribution: Distribution) -> tuple[Floats, Floats]:
    """The centres of equal cells, and the mean density in each, however narrow a peak is."""
    if (estimate := distribution.continuous) is None:
        low, high = distribution.places[[0, -1]]
        return np.linspace(low, high, _FEWEST_POINTS), np.zeros(_FEWEST_POINTS)
    deciles = estimate.ppf(np.linspace(0.05, 0.95, 10))
    lows, highs = estimate.ppf(_TAILS), estimate.ppf(1 - _TAILS)
    # The most crowded tenth of the mass should get 8 cells.
    needed = 8 * (highs - lows) / np.diff(deciles).min()
    best = int(np.count_nonzero(needed[:-1] > _MOST_POINTS))
    count = int(np.clip(needed[best], _FEWEST_POINTS, _MOST_POINTS))
    edges, step = np.linspace(lows[best], highs[best], count + 1, retstep=True)
    return edges[:-1] + step / 2, distribution.share * np.diff(estimate.cdf(edges)) / step
