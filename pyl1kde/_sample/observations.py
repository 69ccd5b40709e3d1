"""Observations as intervals, each known only to hold some rows. An exact value has no width."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Ints

# An interval is filled with at most this many points.
_PARTS = 8


@dataclass(frozen=True, eq=False)
class Observations:
    """Intervals, which may overlap, each with a share of the mass and a count of observations.

    Rounded values, heaps, the bins of a large sample, brackets and censored values are all this.
    """

    low: Floats
    high: Floats
    mass: Floats
    counts: Floats | Ints

    @cached_property
    def points(self) -> Sample:
        """A sample that fills the intervals."""
        owner, places, shares = self._parts
        return Sample(places, self.mass[owner] * shares, self.counts[owner] * shares)

    @property
    def size(self) -> float:
        """Kish's effective number of observations."""
        return round(float(1 / (self.mass**2 / self.counts).sum()), 6)

    @property
    def owners(self) -> Ints:
        """The interval to which each of `points` belongs."""
        return self._parts[0]

    @cached_property
    def _parts(self) -> tuple[Ints, Floats, Floats]:
        """For each point, in ascending order: its interval, its place, and its share of it."""
        widths = self.high - self.low
        parts = np.where(widths > 0, np.clip(self.counts, 2, _PARTS), 1).astype(np.intp)
        owner = np.arange(len(parts)).repeat(parts)
        offsets = (np.arange(len(owner)) - (np.cumsum(parts) - parts)[owner] + 0.5) / parts[owner]
        places = self.low[owner] + widths[owner] * offsets
        order = np.argsort(places, kind="stable")
        owner, places, offsets = owner[order], places[order], offsets[order]
        shares = np.exp(self._rises(places, (self.mass / parts)[owner])[owner] * offsets)
        return owner, places, shares / np.bincount(owner, shares)[owner]

    def _rises(self, places: Floats, mass: Floats) -> Floats:
        """How much the log density rises across each interval, judged by the mass on each side.

        Rounding adds variance, and filling the intervals evenly would add as much again. Following
        the slope takes both out, as Sheppard's correction does. A harmonic mean keeps close to the
        gentler side's slope, so that a jump next door tilts nothing.
        """
        rises, wide = np.zeros(len(self.low)), np.flatnonzero(self.high > self.low)
        cuts = self.low[wide] + (self.high - self.low)[wide] * np.arange(-1, 3)[:, None]
        held = np.diff(np.append(0, np.cumsum(mass))[places.searchsorted(cuts)], axis=0)
        before, after = np.diff(np.log(held + 1e-300), axis=0)
        agree = before * after > 0
        rises[wide[agree]] = 2 / (1 / before[agree] + 1 / after[agree])
        return rises
