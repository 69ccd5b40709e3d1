"""Find many points among ascending knots, faster than by bisection."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pyl1kde._typing import Floats, Interval, Ints

_BUCKETS = 2**16
# Fewer points than this do not repay the table of buckets.
_MANY = 4096


@dataclass(frozen=True, eq=False)
class Finder:
    """``knots.searchsorted(points, side)``, by way of equal buckets over the `busy` interval."""

    knots: Floats
    busy: Interval
    side: Literal["left", "right"]

    def __call__(self, points: Floats) -> Ints:
        if len(points) < _MANY:
            return self.knots.searchsorted(points, self.side)
        first, padded = self._table
        found = first.take(self._bucket(points))
        crowded = np.flatnonzero(found < 0)
        found += (np.less_equal if self.side == "right" else np.less)(padded.take(found), points)
        found[crowded] = self.knots.searchsorted(points[crowded], self.side)
        return np.asarray(found)

    def _bucket(self, points: Floats) -> Ints:
        low, high = self.busy
        places = (points - low) * (_BUCKETS / max(high - low, 1e-300)) + 1
        return np.asarray(np.fmax(np.fmin(places, _BUCKETS + 1), 0).astype(np.intp))

    @cached_property
    def _table(self) -> tuple[Ints, Floats]:
        """Each bucket's first knot, or -1 if it holds several; and the knots with an end mark."""
        held = np.bincount(self._bucket(self.knots), minlength=_BUCKETS + 2)
        return np.where(held > 1, -1, np.cumsum(held) - held), np.append(self.knots, np.nan)
