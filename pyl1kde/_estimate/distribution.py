"""A whole distribution: point masses, and a continuous part with the rest of the mass."""

from dataclasses import dataclass, field
from functools import cached_property
from math import log

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._sample.filled import Beyond
from pyl1kde._sample.tally import find
from pyl1kde._typing import Floats, Ints


@dataclass(frozen=True, eq=False)
class Distribution:
    """Its methods take flat arrays, and expect NumPy's floating-point warnings to be off."""

    continuous: Density | None
    atoms: dict[float, float] = field(default_factory=dict)
    beyond: Beyond = Beyond()  # noqa: RUF009

    @cached_property
    def places(self) -> Floats:
        """The atoms' values, ascending."""
        return np.array(sorted(self.atoms))

    @cached_property
    def masses(self) -> Floats:
        return np.array([self.atoms[place] for place in self.places])

    @cached_property
    def share(self) -> float:
        """The mass of the continuous part."""
        rest = 1 - float(self.masses.sum()) - self.beyond.mass
        return 0.0 if self.continuous is None else max(rest, 1e-300)

    @cached_property
    def _atoms_below(self) -> Floats:
        """The mass of the first 0, 1, 2, ... atoms."""
        sums = np.concatenate([[0], np.cumsum(self.masses)])
        return np.asarray(sums / sums[-1] if self.continuous is None else sums)

    @cached_property
    def _cdf_at_atoms(self) -> Floats:
        return self.cdf(self.places)

    def logpdf(self, x: Floats) -> Floats:
        if self.continuous is None:
            return np.where(np.isnan(x), np.nan, -np.inf)
        return self.continuous.logpdf(x) + log(self.share)

    def pdf(self, x: Floats) -> Floats:
        return np.exp(self.logpdf(x))

    def log_likelihoods(self, x: Floats) -> Floats:
        """The log of the mass at an atom, and of the density elsewhere."""
        mass = self.pmf(x)
        return np.where(mass > 0, np.log(mass), self.logpdf(x))

    def interval_log_likelihoods(self, low: Floats, high: Floats) -> Floats:
        """The log probability strictly between the ends; for equal ends, `log_likelihoods`."""
        below = self.cdf(low)
        # Each tail is measured from its own end, which keeps its digits.
        held = np.where(below < 0.5, self.cdf(high) - below, self.sf(low) - self.sf(high))
        logs = np.log(np.maximum(held - self.pmf(high), 0))
        return np.where(low == high, self.log_likelihoods(low), logs)

    def hazard(self, x: Floats) -> Floats:
        """The density over the survival function, or NaN where nothing survives."""
        surviving = self.sf(x)
        return np.where(surviving > 0, self.pdf(x) / surviving, np.nan)

    def atom_at(self, x: Floats) -> Ints:
        """The place among the atoms of each point, or -1. Round-off does not count."""
        return find(x, self.places, self._spread)

    @cached_property
    def _spread(self) -> float:
        ends: Floats = (
            self.places if self.continuous is None else self.continuous.ppf(np.array([0.01, 0.99]))
        )
        return float(np.ptp(np.append(self.places, ends)))

    def pmf(self, x: Floats) -> Floats:
        none = 0 * np.abs(np.sign(x))
        return none + np.append(self.masses, 0)[self.atom_at(x)] if self.atoms else none

    def cdf(self, x: Floats) -> Floats:
        smooth = 0 * np.sign(x) if self.continuous is None else self.continuous.cdf(x)
        if not self.atoms:
            return smooth
        return self.share * smooth + self._atoms_below[self.places.searchsorted(x, "right")]

    def sf(self, x: Floats) -> Floats:
        smooth = 0 * np.sign(x) if self.continuous is None else self.continuous.sf(x)
        if not self.atoms:
            return smooth
        passed = self._atoms_below[self.places.searchsorted(x, "right")]
        return np.asarray(self.share * smooth + (self._atoms_below[-1] - passed))

    def ppf(self, p: Floats) -> Floats:
        if self.continuous is not None and not self.atoms:
            return self.continuous.ppf(p)
        tops = self._cdf_at_atoms
        passed = tops.searchsorted(p)
        following = np.minimum(passed, len(tops) - 1)
        if self.continuous is None:
            return np.where(np.isnan(p), np.nan, self.places[following])
        x = self.continuous.ppf(((p - self._atoms_below[passed]) / self.share).clip(0, 1))
        on_atom = (passed < len(tops)) & (p >= tops[following] - self.masses[following] - 1e-15)
        return np.where(on_atom, self.places[following], x)

    def isf(self, q: Floats) -> Floats:
        """Digits are at stake only above the last atom, so only there is the tail read."""
        if self.continuous is None:
            return self.ppf(1 - q - 1e-15)
        x = self.continuous.isf((q / self.share).clip(0, 1))
        return np.where(x > self.places[-1], x, self.ppf(1 - q)) if self.atoms else x
