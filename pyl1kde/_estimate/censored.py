"""A distribution of which some mass is known only to lie beyond where the data end."""

from dataclasses import dataclass
from functools import cached_property
from math import log1p

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._sample.filled import Beyond
from pyl1kde._typing import Floats


@dataclass(frozen=True, eq=False)
class Censored(Distribution):
    """Whatever depends on where that mass lies is NaN."""

    @cached_property
    def _within(self) -> Distribution:
        """The distribution of the values that do not lie beyond."""
        inside = 1 - self.beyond.mass
        return Distribution(self.continuous, {at: p / inside for at, p in self.atoms.items()})

    def _if_known(self, x: Floats, values: Floats) -> Floats:
        is_hidden = ((x < self.beyond.lower) | (x > self.beyond.upper)) & np.isfinite(x)
        return np.where(is_hidden, np.nan, values)

    def logpdf(self, x: Floats) -> Floats:
        return self._if_known(x, self._within.logpdf(x) + log1p(-self.beyond.mass))

    def cdf(self, x: Floats) -> Floats:
        shares = self.beyond.below + (1 - self.beyond.mass) * self._within.cdf(x)
        return self._if_known(x, np.where(np.isinf(x), x > 0, shares))

    def sf(self, x: Floats) -> Floats:
        shares = self.beyond.above + (1 - self.beyond.mass) * self._within.sf(x)
        return self._if_known(x, np.where(np.isinf(x), x < 0, shares))

    def ppf(self, p: Floats) -> Floats:
        levels = (p - self.beyond.below) / (1 - self.beyond.mass)
        return np.where(
            np.abs(levels - 0.5) > 0.5 + 1e-12, np.nan, self._within.ppf(levels.clip(0, 1))
        )

    def isf(self, q: Floats) -> Floats:
        return self.ppf(1 - q)


def short_of(beyond: Beyond, within: Distribution) -> Distribution:
    """The whole distribution, from that of the values which do not lie `beyond`."""
    if not beyond.mass:
        return within
    atoms = {at: p * (1 - beyond.mass) for at, p in within.atoms.items()}
    return Censored(within.continuous, atoms, beyond)
