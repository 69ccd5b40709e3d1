"""Densities on stretches of the line, joined end to end into one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from pyl1kde._estimate.density import Density, Profile
from pyl1kde._typing import Floats, Interval


@dataclass(frozen=True, eq=False)
class Joined:
    """Ascending `parts` with their `shares` of the mass. A point on a cut is in the lower part."""

    parts: tuple[Density, ...]
    shares: Floats
    cuts: Floats

    @cached_property
    def _below(self) -> Floats:
        return np.concatenate([[0], np.cumsum(self.shares[:-1]), [1]])

    def _each(
        self, x: Floats, cuts: Floats, function: Callable[[int, Density, Floats], Floats]
    ) -> Floats:
        values, owners = np.empty(len(x)), cuts.searchsorted(x)
        for i, part in enumerate(self.parts):
            if (mine := owners == i).any():
                values[mine] = function(i, part, x[mine])
        return values

    @property
    def support(self) -> Interval:
        return self.parts[0].support[0], self.parts[-1].support[1]

    @property
    def breaks(self) -> list[str]:
        """What lies at each cut, judged by the height on each side beside that part's median's."""
        kinds = []
        for cut, sides in zip(self.cuts[:, None], pairwise(self.parts), strict=True):
            logs = [part.logpdf(cut) - part.logpdf(part.ppf(np.array([0.5]))) for part in sides]
            kinds.append("gap" if max(logs) < -3 else "sharp peak" if min(logs) > 4 else "jump")
        return kinds

    def logpdf(self, x: Floats) -> Floats:
        return self._each(x, self.cuts, lambda i, part, x: part.logpdf(x) + np.log(self.shares[i]))

    def cdf(self, x: Floats) -> Floats:
        below, shares = self._below, self.shares
        return self._each(x, self.cuts, lambda i, part, x: below[i] + shares[i] * part.cdf(x))

    def sf(self, x: Floats) -> Floats:
        above, shares = self._below[-1] - self._below[1:], self.shares
        return self._each(x, self.cuts, lambda i, part, x: above[i] + shares[i] * part.sf(x))

    def ppf(self, p: Floats) -> Floats:
        def one(i: int, part: Density, p: Floats) -> Floats:
            return part.ppf(((p - self._below[i]) / self.shares[i]).clip(0, 1))

        return self._each(p, self._below[1:-1], one)

    def isf(self, q: Floats) -> Floats:
        above = np.append(np.cumsum(self.shares[:0:-1])[::-1], 0)

        def one(i: int, part: Density, negated: Floats) -> Floats:
            return part.isf(((-negated - above[i]) / self.shares[i]).clip(0, 1))

        return self._each(-q, -above[:-1], one)

    @property
    def profile(self) -> Profile:
        profiles = [
            (
                x,
                share * heights,
                start + share * below,
                np.append(joined, False),
                np.append(widths, 0),
            )
            for (x, heights, below, joined, widths), share, start in zip(
                (part.profile for part in self.parts), self.shares, self._below, strict=False
            )
        ]
        x, heights, below, joined, widths = map(np.concatenate, zip(*profiles, strict=True))
        return Profile(x, heights, below, joined[:-1], widths[:-1])

    @property
    def grid(self) -> Floats:
        # A point on each side of a cut draws a jump upright.
        sides = self.cuts, np.nextafter(self.cuts, np.inf)
        return np.unique(np.concatenate([*sides, *(part.grid for part in self.parts)]))

    @property
    def quadrature(self) -> tuple[Floats, Floats]:
        places, masses = zip(*(part.quadrature for part in self.parts), strict=True)
        return np.concatenate(places), np.concatenate(
            [m * s for m, s in zip(masses, self.shares, strict=True)]
        )

    def diverging_tails(self, order: int) -> Floats:
        return np.union1d(*(self.parts[end].diverging_tails(order) for end in (0, -1)))

    @property
    def table(self) -> dict[str, object]:
        return {"shares": self.shares, "parts": [part.table for part in self.parts]}
