"""A sample read as people record one: some atoms, and intervals that stand for the other values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap
from typing import Literal

import numpy as np

from pyl1kde._sample.atoms import LEAST_ATOM_ROWS, is_discrete, piles, piles_among_intervals
from pyl1kde._sample.filled import Filled
from pyl1kde._sample.habits import Habits, name_habits
from pyl1kde._sample.layers import Layers, layers
from pyl1kde._sample.noise import UNLIMITED, Resolution, measure_noise
from pyl1kde._sample.observations import Observations
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.tally import Tally, find, first_of_each_value, median
from pyl1kde._typing import Floats, Interval, Mask

AtomRule = Literal["auto", "all"] | Sequence[float]

# Fewer ties than this share of the rows sway nothing, and are not worth a tally.
_NEGLIGIBLE_SHARE = 0.03
# A point laid in an interval counts as at most this many rows, or their own spacing would show.
_MOST_LAID_ROWS = 500


@dataclass(frozen=True, eq=False)
class Recording:
    """A sample with its atoms set aside. The rest is read only as far as it is asked for.

    Attributes
    ----------
    atoms : dict
        The probability of each point mass, by value.
    rows : Sample
        The other rows, as they were recorded. It is empty if the data are discrete.
    tally : Tally or None
        Their distinct values, or None if they are taken as exact.
    limits : (float, float)
        The interval within which values are spread.
    may_have_piles : bool
        False if the tally has been searched for them in vain.
    """

    atoms: dict[float, float]
    rows: Sample
    tally: Tally | None = None
    limits: Interval = (-np.inf, np.inf)
    may_have_piles: bool = True

    @cached_property
    def _layers(self) -> Layers:
        assert self.tally is not None
        return layers(self.tally.values, self.tally.rows)

    @cached_property
    def _observations(self) -> Observations:
        assert self.tally is not None
        (values, _, mass, counts, _), (index, widths, shares) = self.tally, self._layers
        # A heap at an end of the data, such as a full score, does not reach beyond it.
        ends = values[[0, -1]] + median(np.diff(values)) * np.array([-0.5, 0.5])
        low, high = (values[index] + widths * np.array([[-0.5], [0.5]])).clip(
            *ends.clip(*self.limits)
        )
        return Observations(low, high, mass[index] * shares, counts[index] * shares)

    @property
    def spread(self) -> Sample:
        """The rows, spread over the intervals that they stand for."""
        return self.rows if self.tally is None else self._observations.points

    @cached_property
    def _levelled(self) -> "Recording":
        """The reading with any pile that is no atom cut down, so that it decides nothing."""
        if not (self.tally and self.may_have_piles and (is_pile := piles(self.tally)).any()):
            return self
        values, rows, mass, counts, exact = self.tally
        usual = np.interp(values, values[~is_pile], rows[~is_pile])
        kept = np.where(is_pile, np.minimum(usual / rows, 1), 1)
        mass = kept * mass / (kept @ mass)
        return replace(self, tally=Tally(values, kept * rows, mass, kept * counts, exact))

    @cached_property
    def _noise(self) -> tuple[float, Resolution]:
        if self.tally is None:
            return 1.0, UNLIMITED
        # Habits belong to rows, whatever their weights.
        owners, spread = self._observations.owners, self.spread
        per_count = (self.tally.rows / self.tally.counts)[self._layers.owners[owners]]
        rows = spread.multiplicity * per_count
        points = Sample(spread.values, rows / rows.sum(), rows)
        return measure_noise(points, self._layers.widths[owners], self.tally.rows)

    @property
    def resolution(self) -> Resolution:
        return self._levelled._noise[1]

    @property
    def copies(self) -> float:
        """The number of rows that make one independent observation."""
        return self._levelled._noise[0]

    @cached_property
    def draws(self) -> Sample:
        """A stand-in for the rows that behaves as independent draws from a density."""
        if self.tally is None:
            return self.rows
        draws = self._levelled.spread.in_whole_counts(self.copies)
        # A guessed edge must leave every interval inside it.
        draws.values[[0, -1]] = self.ends
        return draws

    @cached_property
    def ends(self) -> Interval:
        """The least and the greatest that a value can have been."""
        if self.tally is None:
            return self.rows.ends
        return float(self._observations.low.min()), float(self._observations.high.max())

    def between_values(self, places: list[float]) -> list[float]:
        """Move each place to where it divides no rounded value's interval."""
        if self.tally is None:
            return places
        values = self.tally.values
        after = np.unique(values.searchsorted(places).clip(1, len(values) - 1))
        return list(map(float, (values[after - 1] + values[after]) / 2))

    def split(self, cuts: Sequence[float]) -> "tuple[Floats, list[Recording]]":
        """The share of the rows in each stretch between cuts, and those rows read on their own."""
        starts = [0, *self.rows.values.searchsorted(cuts, "right"), len(self.rows)]
        ends = np.clip([-np.inf, *cuts, np.inf], *self.limits).tolist()
        shares, parts = [], []
        for (first, stop), limits in zip(pairwise(starts), pairwise(ends), strict=True):
            rows = self.rows.subset(slice(first, stop))
            part = read(rows, (), limits) if self.tally and len(rows) else Recording({}, rows)
            shares.append(self.rows.mass[first:stop].sum())
            parts.append(Recording({}, rows) if part.atoms else part)
        return np.array(shares) / sum(shares), parts

    @cached_property
    def habits(self) -> Habits:
        if self.tally is None:
            return Habits()
        return name_habits(self.tally, self._layers, self.copies)

    @property
    def _is_a_few_values_repeated(self) -> bool:
        """Whether many rows hold too few independent observations to show a curve."""
        if self.tally is None:
            return False
        rows = self.tally.rows
        return bool(len(rows) <= 40 and rows.mean() > 25 and rows.sum() < 20 * self._noise[0])


@dataclass(frozen=True, eq=False, kw_only=True)
class _WithIntervals(Recording):
    """The reading of the `exact` rows, beside the points that were laid in the intervals."""

    rows: Filled
    exact: Recording

    @cached_property
    def spread(self) -> Sample:
        return Filled.of(self.exact.spread, self.rows.laid, self.rows.share)

    @cached_property
    def _noise(self) -> tuple[float, Resolution]:
        laid, resolution = self.rows.laid, self.exact.resolution
        if resolution is UNLIMITED and len(laid) > 1:
            ranks = laid.rank((np.arange(128) + 0.5) / 128)
            gaps = (1 - self.rows.share) * np.gradient(laid.values)[ranks]
            resolution = Resolution(laid.values[ranks], 3 * gaps)
        return max(self.exact.copies, laid.multiplicity.mean() / _MOST_LAID_ROWS), resolution

    @cached_property
    def draws(self) -> Sample:
        return self.spread.in_whole_counts(self.copies)

    @cached_property
    def ends(self) -> Interval:
        return self.spread.ends

    @cached_property
    def habits(self) -> Habits:
        return self.exact.habits

    def between_values(self, places: list[float]) -> list[float]:
        return self.exact.between_values(places)

    def split(self, cuts: Sequence[float]) -> tuple[Floats, list[Recording]]:
        ends = [-np.inf, *cuts, np.inf]
        parts = [
            _read_filled(rows, (), limits) if isinstance(rows, Filled) else Recording({}, rows)
            for rows, limits in zip(
                starmap(self.rows.between, pairwise(ends)),
                pairwise(np.clip(ends, *self.limits).tolist()),
                strict=True,
            )
        ]
        return np.diff(self.rows.share_below(np.array(ends), "right")), parts


def side_of_zero(sample: Sample) -> Interval:
    """The half-line that holds the data, or the whole line if they cross zero."""
    return 0.0 if sample.values[0] >= 0 else -np.inf, 0.0 if sample.values[-1] <= 0 else np.inf


def read(sample: Sample, rule: AtomRule, limits: Interval) -> Recording:
    """Find the atoms by `rule`. Those that it names need not all occur."""
    if isinstance(sample, Filled):
        return _read_filled(sample, rule, limits)
    if sample.is_digest:
        return Recording({}, sample)
    is_first = first_of_each_value(sample)
    if rule in ("auto", ()) and _has_few_ties(sample, is_first):
        return Recording({}, sample)
    starts = np.flatnonzero(is_first)
    tally = Tally.of(sample, starts)
    is_atom = _atoms(tally, rule)
    atoms = dict(
        zip((tally.values[is_atom] + 0.0).tolist(), tally.mass[is_atom].tolist(), strict=True)
    )
    rows = sample.subset(~is_atom.repeat(np.diff(starts, append=len(sample)))) if atoms else sample
    tally = tally.subset(~is_atom)
    if not (tally.rows[tally.exact] > 1).any():
        return Recording(atoms, rows)
    recording = Recording(atoms, rows, tally, limits, rule != "auto" or bool(atoms))
    if rule == "auto" and recording._is_a_few_values_repeated:
        return read(sample, "all", limits)
    return recording


def _read_filled(sample: Filled, rule: AtomRule, limits: Interval) -> Recording:
    """Read the exact rows. They are never all atoms, since the intervals need a density."""
    rows, atoms, share = sample.exact, {}, sample.share
    if len(rows):
        starts = np.flatnonzero(first_of_each_value(rows))
        tally = Tally.of(rows, starts)
        is_atom = piles_among_intervals(tally) if rule == "auto" else _named(tally, rule)
        masses = share * tally.mass[is_atom]
        atoms = dict(zip((tally.values[is_atom] + 0.0).tolist(), masses.tolist(), strict=True))
        rows = rows.subset(~is_atom.repeat(np.diff(starts, append=len(rows))))
        share = (share - masses.sum()) / (1 - masses.sum())
    exact = read(rows, (), limits) if len(rows) and np.ptp(rows.ends) else Recording({}, rows)
    if not len(sample.laid):
        return replace(exact, atoms=atoms)
    if atoms:
        rest = Filled.of(rows, sample.laid, share)
        sample = replace(rest, scale=sample.scale, smoothed=sample.smoothed)
    return _WithIntervals(atoms, rows=sample, limits=limits, exact=exact)


def _has_few_ties(sample: Sample, is_first: Mask) -> bool:
    ties = len(sample) - np.count_nonzero(is_first)
    if sample.weights is not None:
        # Tied rows of unlike weights must be merged, or their order would decide the splits.
        return not ties and sample.counts is None
    if ties >= _NEGLIGIBLE_SHARE * len(sample):
        return False
    tied, run = np.flatnonzero(~is_first), LEAST_ATOM_ROWS - 2
    return not (tied[run:] - tied[:-run] == run).any()


def _atoms(tally: Tally, rule: AtomRule) -> Mask:
    """Mark the atoms. A single value left over is one too, since it has no density."""
    if rule == "auto":
        found = piles(tally)
        found |= is_discrete(tally, found)
    else:
        found = _named(tally, rule)
    return np.asarray(found | (np.count_nonzero(~found) < 2))


def _named(tally: Tally, rule: AtomRule) -> Mask:
    if rule == "all":
        return np.ones(len(tally.rows), bool)
    return find(tally.values, np.sort(np.array(rule, float)), float(np.ptp(tally.values))) >= 0
