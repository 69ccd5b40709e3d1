"""A piecewise linear density, with its exact integral and the exact inverse of that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._estimate.finder import Finder
from pyl1kde._typing import Floats, Ints


@dataclass(frozen=True, eq=False)
class Curve:
    """Heights at ascending knots, joined by lines, with a total mass of 1.

    Attributes
    ----------
    knots, heights : ndarray
        The table.
    widths : ndarray
        The length of each cell between knots. Zero marks a gap, where the mass is negligible.
        They are kept apart from `knots`, which can run out of digits around a far outlier.
    tail_scale : float
        In gaps and beyond the ends, the density runs off as a normal curve of this scale.
    """

    knots: Floats
    heights: Floats
    widths: Floats
    tail_scale: float

    @classmethod
    def normalised(cls, knots: Floats, heights: Floats, widths: Floats, scale: float) -> "Curve":
        mass = float((heights[1:] + heights[:-1]) @ widths) / 2
        return cls(knots, heights / mass, widths, scale)

    @classmethod
    def checked(cls, knots: Floats, heights: Floats, widths: Floats, scale: float) -> "Curve":
        """A curve from a file, which may be damaged."""
        if not len(knots) == len(heights) == len(widths) + 1:
            raise ValueError("the curve's columns do not match in length")
        is_positive = min(heights.min(), widths.min(), np.diff(knots).min()) >= 0 and scale > 0
        if not (is_positive and abs((heights[1:] + heights[:-1]) @ widths / 2 - 1) < 1e-6):
            raise ValueError("it is damaged, since its curve is not a density")
        return cls(knots, heights, widths, scale)

    @cached_property
    def mirrored(self) -> "Curve":
        """The density of minus the variable, whose lower tail keeps the upper tail's digits."""
        return Curve(
            -self.knots[::-1], self.heights[::-1].copy(), self.widths[::-1].copy(), self.tail_scale
        )

    @cached_property
    def cumulative(self) -> Floats:
        """The mass below each knot."""
        sums = np.cumsum((self.heights[1:] + self.heights[:-1]) * self.widths)
        return np.concatenate([[0.0], sums / sums[-1]])

    @cached_property
    def _rises(self) -> Floats:
        return np.diff(self.heights)

    @cached_property
    def _spans(self) -> Floats:
        return np.maximum(np.diff(self.knots), np.finfo(float).tiny)

    @cached_property
    def _cell_at(self) -> Finder:
        low, high = self.knots[self.cumulative.searchsorted([0.005, 0.995])]
        return Finder(self.knots[1:-1], (low, high), "right")

    @cached_property
    def _cell_reaching(self) -> Finder:
        return Finder(self.cumulative[1:-1], (0, 1), "left")

    def _locate(self, y: Floats) -> tuple[Ints, Floats]:
        """Each value's cell and its share of the way across, outside [0, 1] beyond the ends."""
        cell = self._cell_at(y)
        return cell, (y - self.knots[cell]) / self._spans[cell]

    def logpdf(self, y: Floats) -> Floats:
        cell, share = self._locate(y)
        values = np.log(self.heights[cell] + share * self._rises[cell])
        outside = (share < 0) | (share > (self.widths[cell] > 0))
        if outside.any():
            values[outside] = self._run_off(y[outside])
        return values

    def _run_off(self, y: Floats) -> Floats:
        """Continue the log density as a parabola through two knots, from each side."""
        last = len(self.knots) - 1
        above = self.knots.searchsorted(y)
        sides = []
        for end, inward in ((above - 1, -1), (above, 1)):
            exists = (end >= 0) & (end <= last)
            end = np.clip(end, 0, last)
            inner = self.knots.searchsorted(self.knots[end] + inward * self.tail_scale / 2)
            inner = np.minimum(inner, last)
            distance = np.abs(y - self.knots[end]) / self.tail_scale
            behind = np.abs(self.knots[inner] - self.knots[end]) / self.tail_scale
            slope = np.log(self.heights[inner] / self.heights[end]) / behind + behind / 2
            slope = np.where(np.isfinite(slope) & (slope > 0), slope, 1)
            fall = distance * (slope + distance / 2)
            sides.append(np.where(exists, np.log(self.heights[end]) - fall, -np.inf))
        return np.asarray(np.logaddexp(*sides))

    def cdf(self, y: Floats) -> Floats:
        cell, share = self._locate(y)
        share = np.minimum(np.maximum(share, 0), 1)
        mean_height = self.heights[cell] + share * self._rises[cell] / 2
        below = self.cumulative[cell] + share * self.widths[cell] * mean_height
        ceiling = self.cumulative[cell + 1]
        return np.where(share == 1, ceiling, np.minimum(below, ceiling))

    def ppf(self, p: Floats) -> Floats:
        cell = self._cell_reaching(p)
        height = self.heights[cell]
        area = (p - self.cumulative[cell]) / self.widths[cell]
        # This form of the quadratic's root does not cancel where the curve is flat.
        root = np.sqrt(np.maximum(height * height + 2 * self._rises[cell] * area, 0))
        share = np.fmin(2 * area / (height + root), 1)
        return np.asarray(self.knots[cell] + np.where(area > 0, share, 0 * p) * self._spans[cell])
