"""How noisy tied rows are once they are spread, and how fine a detail they can show.

High-order differences of counts in windows cancel a smooth density and leave the noise. Its ratio
to Poisson's is 1 for rounding, and the mean repeat for repeated rows, with all that lies between.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._sample.tally import median
from pyl1kde._typing import Floats
from pyl1kde.transforms import Transform

_LEVELS = (np.arange(128) + 0.5) / 128
_ORDER = 6
# Rows of weights on neighbouring windows: for their mean, and for their difference.
_WINDOW_WEIGHTS = np.array(
    [(comb(_ORDER, k) / 2**_ORDER, comb(_ORDER, k) * (-1) ** k) for k in range(_ORDER + 1)]
).T
# The variance of the difference over a window's mean count. Neighbouring windows overlap.
_GAIN = (2 * comb(2 * _ORDER, _ORDER) - comb(2 * _ORDER, _ORDER + 1)) / 3
# The mean of the root of the size of a standard normal variable.
_MEAN_ROOT = 0.822

# The widest windows hold this share of the rows.
_WIDEST = 1 / 12
# In widths of the intervals: the least window in which spreading leaves noise to be seen, and the
# least bandwidth that hides the intervals' own steps.
_LEAST_WINDOW, _LEAST_DETAIL = 1.3, 0.6
# Spreading and the choice of the quietest window hide most of the noise beyond Poisson's. What is
# certain of it is multiplied by this, up to the most that the ties could cause.
_HIDDEN = 5.5
# Noise that rises by this factor towards finer windows is a comb that the layers missed.
_COMB = 1.3
# By degree: the share of the rows whose detail a bandwidth must hide, and by what factor. The
# plain estimate is made from the values as recorded, so it needs more.
_HIDING = {0: (0.98, 1.17), 2: (0.85, 1.0)}


@dataclass(frozen=True, eq=False)
class Resolution:
    """The finest detail that the data can show, at evenly spaced quantiles."""

    places: Floats
    lengths: Floats

    def near(self, x: float) -> float:
        if not len(self.places):
            return 0.0
        middle = self.places.searchsorted(x)
        return float(self.lengths[max(middle - 4, 0) : middle + 4].max())

    def least_bandwidth(self, transform: Transform, degree: int) -> float:
        """The narrowest kernel that draws no comb, on the mapped scale."""
        return float(self.least_bandwidths([transform])[degree][0])

    def least_bandwidths(self, transforms: Sequence[Transform]) -> dict[int, Floats]:
        """`least_bandwidth` under each map, by degree."""
        if not len(self.places):
            return {degree: np.zeros(len(transforms)) for degree in _HIDING}
        mapped = np.sort(self.lengths * np.exp([t.log_slope(self.places) for t in transforms]))
        return {
            degree: factor * mapped[:, int(share * len(self.places))]
            for degree, (share, factor) in _HIDING.items()
        }


UNLIMITED = Resolution(np.empty(0), np.empty(0))


@np.errstate(all="ignore")
def measure_noise(points: Sample, widths: Floats, rows: Floats) -> tuple[float, Resolution]:
    """The number of rows that make one independent observation, and the resolution.

    `points` count the rows, each spread over one of `widths`; `rows` are those at each value.
    """
    most = float(rows @ rows / rows.sum())
    ranks = points.rank(_LEVELS)
    places, widths, spans = points.values[ranks], widths[ranks], _spans(points)
    octaves = np.log2(max(_WIDEST * min(8 * len(rows), 8192), 2))
    shares = _WIDEST * 0.5 ** np.arange(0, octaves, 0.5)
    windows = np.maximum(shares[:, None] * spans, _LEAST_WINDOW * widths)
    ratios = _over_poisson(points, places, windows)
    # One standard error, as a factor.
    doubt = np.exp(
        1.7 * np.sqrt(1.5 * np.fmin(np.median(windows / spans, axis=1), 0.5) + 1 / len(_LEVELS))
    )
    lower, upper = ratios / doubt, ratios * doubt

    # Wide windows also see the density's own shape, so the quietest measure the noise; of like
    # ones, the finest. A comb bars all finer windows, unless it is more than ties could make.
    costs = np.minimum(np.maximum(upper, 1.5), most) * shares**0.3
    combed = np.flatnonzero(lower > _COMB * np.minimum.accumulate(np.maximum(upper, 1)))
    if len(combed) and ratios[combed[0] :].max() < 4 * most:
        costs = costs[: combed[0]]
    best = costs.argmin()
    # Only an excess of two standard errors counts, since plain rounding is the commonest habit.
    copies = 1 + _HIDDEN * (ratios[best] / doubt[best] ** 2 - 1)
    # Rounding leaves the counts no common factor, as a balanced panel does.
    copies = np.clip(copies, np.gcd.reduce(np.ceil(rows).astype(np.int64)), max(most, 1))
    # A sparse tail or a far cluster must not set the bandwidth for the bulk.
    spans = np.minimum(spans, 2 * median(spans))
    lengths = np.maximum(shares[best] * spans, _LEAST_DETAIL * widths)
    return float(copies), Resolution(places, lengths)


def _spans(points: Sample) -> Floats:
    """The reciprocal of the density at each level, from its denser side, which skips gaps."""
    levels = _LEVELS + np.array([[-0.1], [0], [0.1]])
    sides = np.diff(points.quantile(levels.clip(0, 1)), axis=0) / 0.1
    return np.asarray(np.where(np.abs(levels[::2] - 0.5) < 0.5, sides, np.inf).min(axis=0))


def _over_poisson(points: Sample, places: Floats, windows: Floats) -> Floats:
    """For each row of half-widths, the variance of the counts' differences over Poisson's."""
    nodes = places + windows * (np.arange(_ORDER + 3) - _ORDER / 2 - 1)[:, None, None]
    # A triangular window's count is a second difference of the integral of the cumulative count.
    x = np.concatenate([[-np.inf], points.values, [np.inf]]).clip(nodes.min(), nodes.max())
    integral = np.append(0, np.cumsum(np.append(0, np.cumsum(points.multiplicity)) * np.diff(x)))
    counts = np.diff(np.interp(nodes, x, integral), 2, axis=0) / windows
    means, differences = (_WINDOW_WEIGHTS @ counts.reshape(_ORDER + 1, -1)).reshape(
        2, *windows.shape
    )
    scores = np.fmax(np.abs(differences) / np.sqrt(_GAIN * means), 0)
    # Roots keep a few true jumps or peaks from counting for much.
    return np.asarray((np.sqrt(scores).mean(axis=1) / _MEAN_ROOT) ** 4)
