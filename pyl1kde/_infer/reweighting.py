"""The Bayesian bootstrap of one variable: every observation gets a random weight (Rubin, 1981).

The weights belong to the n + 1 spacings between the rows and beyond them. So the share below a row
has its exact Beta law, and a quantile's interval agrees with that from order statistics.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import isinf

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._fit.plan import Plan
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.flexible import loosened, point_masses, possible, read_rows, reference
from pyl1kde._infer.reweighted import Reweighted
from pyl1kde._infer.tails import Tail, draw_tails
from pyl1kde._sample.reading import AtomRule, Recording
from pyl1kde._sample.sample import Sample, crowding_levels
from pyl1kde._typing import Floats, Interval

# Rows are merged into about √n runs, or at least this many, and 40 times as many for smoothing.
_FEWEST_RUNS, _FINER = 96, 40
# In ranges of the data: a place so far out that only an unbounded number can follow it there.
FAR = 1e9


@dataclass(frozen=True, eq=False)
class Reweighting:
    """Resamples of a fit's data. Its methods expect NumPy's floating-point warnings to be off."""

    fit: Fit

    @cached_property
    def _data(self) -> Recording:
        rule: AtomRule = (
            "all" if self.fit.distribution.continuous is None else point_masses(self.fit)
        )
        return read_rows(self.fit, rule)

    @property
    def has_ends(self) -> bool:
        """Whether there is a first and a last row, beyond which chance may hide some mass."""
        return not (self.fit.data.has_intervals or self.fit.data.circle)

    @cached_property
    def _piles(self) -> Distribution:
        """The atoms alone. Their masses may add up to less than 1."""
        return Distribution(None, self._data.atoms)

    @cached_property
    def _share(self) -> float:
        return 1 - float(self._piles.masses.sum())

    @cached_property
    def size(self) -> float:
        """The number of independent observations."""
        return self.fit.data.size / self._data.copies

    @cached_property
    def support(self) -> Interval:
        """Where the variable can lie."""
        return possible(self.fit)

    def resampled_fits(self, count: int, rng: np.random.Generator) -> Iterator[Fit]:
        return (replace(self.fit, distribution=each) for each in self._resamples(count, rng))

    def _resamples(self, count: int, rng: np.random.Generator) -> Iterator[Distribution]:
        if self.fit.data.has_intervals:
            flexible = replace(self.fit, plan=self._flexible)
            return (flexible.resampled_intervals(rng) for _ in range(count))
        shapes = self._shapes
        ratios = (rng.standard_gamma(shapes) / shapes for _ in range(count))
        if not len(self._data.rows):
            return map(self._of_atoms, ratios)
        size = self.size * self._share
        lower, upper = (
            draw_tails(self._data.spread, size, sign, limit, count, rng)
            for sign, limit in zip((-1, 1), self.support, strict=True)
        )
        return map(self._whole, ratios, zip(lower, upper, strict=True))

    def far_place(self, side: int, nearer: float = 0.0) -> float:
        """The lower or upper limit of the support or a place far out, less a share of the way."""
        limit, ends = self.support[side], self.fit.data.sample.ends
        far = ends[side] + (2 * side - 1) * FAR * np.ptp(ends) if isinf(limit) else limit
        return float(far + nearer * (ends[side] - far))

    def with_unseen(self, side: int, place: float, mass: float) -> Distribution:
        """The rows as they are, with some `mass` at a `place` beyond their lower or upper end."""
        if not len(self._data.rows):
            atoms = {at: p * (1 - mass) for at, p in self._data.atoms.items()}
            return Distribution(
                None, atoms | {place: mass + atoms.get(place, 0)} if mass else atoms
            )
        starts, ratios = list(self._runs.ends), np.ones(len(self._shapes))
        starts[side] = place
        ratios[[0, len(self._runs)]] = 1e-9
        ratios[side * len(self._runs)] += mass / (1 - mass) * self.size
        lower, upper = map(Tail, starts, (-1, 1), self.support, (-1.0, -1.0), (0.0, 0.0))
        return self._whole(ratios, (lower, upper))

    @cached_property
    def _runs(self) -> Sample:
        return _in_runs(self._data.spread, max(_FEWEST_RUNS, self.size**0.5))

    @cached_property
    def _halves(self) -> tuple[Floats, Floats]:
        """The mass that each run gives to the spacing after it, and to the one before it."""
        mass = self._runs.mass * self._share
        after, before = mass / 2, mass / 2
        # An outer spacing has one observation of its own, of which half comes from the end row.
        after[0], before[-1] = mass[[0, -1]] - np.minimum(mass[[0, -1]], 1 / self.size) / 2
        return after[:-1], before[1:]

    @cached_property
    def _shapes(self) -> Floats:
        """Kish's count for each spacing, and then for each atom."""
        sample, piles = self.fit.data.sample, self._piles
        counts = np.empty(0)
        if piles.atoms:
            owners = piles.atom_at(sample.values) + 1
            squares = np.bincount(owners, sample.mass**2 / sample.multiplicity)[1:]
            counts = piles.masses**2 / squares / self._data.copies
        if not len(self._data.rows):
            return counts
        after, before = self._halves
        each = self._share * self._runs.mass / self._runs.multiplicity * self._data.copies
        inner = (after + before) ** 2 / (after * each[:-1] + before * each[1:])
        return np.concatenate([[1], inner, [1], counts])

    def _of_atoms(self, ratios: Floats) -> Distribution:
        masses = self._piles.masses * ratios
        return Distribution(None, self._atoms(masses / masses.sum()))

    def _atoms(self, masses: Floats) -> dict[float, float]:
        return dict(zip(self._piles.places.tolist(), masses.tolist(), strict=True))

    def _whole(self, ratios: Floats, tails: tuple[Tail, Tail]) -> Distribution:
        """`ratios` are the factors on the mass of each spacing, and then of each atom."""
        x, (after, before) = self._runs.values, self._halves
        inner, atoms = ratios[1 : len(x)], ratios[len(x) + 1 :] * self._piles.masses
        mass = np.zeros(len(x))
        mass[:-1] = after * inner
        mass[1:] += before * inner
        below = np.concatenate([ratios[:1] / self.size, (after + before) * inner]).cumsum()
        total = below[-1] + ratios[len(x)] / self.size
        estimate = Reweighted(x, mass / total, below / total, tails, partial(self._smooth, inner))
        return Distribution(estimate, self._atoms(atoms / (total + atoms.sum())))

    @cached_property
    def _flexible(self) -> Plan:
        plan = reference(self.fit).plan
        return loosened(plan, plan.read(self.fit.data.sample))

    @cached_property
    def _points(self) -> Sample:
        return _in_runs(self._data.spread, _FINER * max(_FEWEST_RUNS, self.size**0.5))

    def _smooth(self, ratios: Floats) -> Density:
        points = self._points
        spacings = self._runs.values[1:-1]
        sides = (ratios[spacings.searchsorted(points.values, side)] for side in ("left", "right"))
        mass = points.mass * sum(sides)
        resample = Recording({}, Sample(points.values, mass / mass.sum(), points.counts))
        estimate = self._flexible.apply(resample).continuous
        assert estimate is not None
        return estimate


def _in_runs(sample: Sample, count: float) -> Sample:
    """Merge the points into runs that are short in mass and in length, and single at the ends."""
    levels = crowding_levels(int(count))
    low, high = sample.quantile([0.001, 0.999])
    central = np.linspace(low, high, int(count) // 4)
    outer = np.unique(np.geomspace(1, len(sample), 64).astype(np.intp))
    starts = [
        sample.rank(levels),
        sample.values.searchsorted(central),
        outer - 1,
        len(sample) - outer,
    ]
    return sample.merged(np.unique(np.concatenate(starts)))
