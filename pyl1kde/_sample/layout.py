"""Rows known as intervals, laid out as a sample that the ordinary fit can take.

Each interval keeps its own mass, and a `Pilot` says only where within it that mass lies. Mass that
censoring carries past the end of the data is not laid out: it is `Beyond`.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyl1kde._sample.atoms import piles_among_intervals
from pyl1kde._sample.filled import Beyond, Filled
from pyl1kde._sample.layers import layers
from pyl1kde._sample.observations import Observations
from pyl1kde._sample.pilot import Pilot, Spans
from pyl1kde._sample.sample import LEAST_WEIGHT, Sample, crowding_levels
from pyl1kde._sample.scales import scales
from pyl1kde._sample.table import sorted_rows
from pyl1kde._sample.tally import Tally
from pyl1kde._typing import Counts, Floats, Interval, Mask

# The borders between the laid points, as shares of their mass. They crowd towards the tails.
_BORDERS = crowding_levels(2049)
_FEWEST_POINTS = 16
# An interval of this probability keeps half of the noise that a kernel would see in its rows.
_NARROW = 0.02
# An open bracket is given a tail if it holds no more than this share of the mass.
_MOST_EXTRAPOLATED = 0.35
# Past a last value that is not censored, this many rows or this share are an ordinary tail.
_TAIL_ROWS, _TAIL_SHARE = 3, 0.01


@dataclass(frozen=True, eq=False)
class Layout:
    """Distinct `records`, and the pilot that was fitted to those that are `used`."""

    records: Observations
    used: Mask
    pilot: Pilot
    known: Interval = (-np.inf, np.inf)

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls, pairs: Floats, weights: Floats | None, counts: Counts | None, bounds: Interval
    ) -> "Layout":
        """Lay out (n, 2) intervals of positive weight and count."""
        records = _distinct(pairs.clip(*bounds), weights, counts)
        low, high, is_atom = _widened(records, bounds)
        # An atom that no interval holds says nothing of where their rows lie.
        atoms, wide = np.unique(low[is_atom]), records.low < records.high
        begun = np.sort(low[wide]).searchsorted(atoms)
        atoms = atoms[begun > np.sort(high[wide]).searchsorted(atoms, "right")]
        used = ~is_atom | np.isin(low, atoms)
        spans = Spans.of(low[used], high[used], atoms)
        candidates = scales(np.unique(spans.anchors), bounds)
        layout = cls(
            records, used, Pilot.best(spans, candidates, records.size * records.mass[used])
        )
        return replace(layout, known=layout._known(bool((wide | is_atom).all())))

    @np.errstate(all="ignore")
    def resampled(self, rng: np.random.Generator) -> "Layout":
        """The layout of one Bayesian bootstrap of the records, with the pilot's choices kept."""
        counts = self.records.counts
        mass = self.records.mass * rng.standard_gamma(counts) / counts
        mass /= mass.sum()
        pilot = self.pilot.refitted(self.records.size * mass[self.used])
        return replace(self, records=replace(self.records, mass=mass), pilot=pilot)

    @property
    def finite_ends(self) -> Interval:
        ends = np.append(self.records.low, self.records.high)
        return float(ends[np.isfinite(ends)].min()), float(ends[np.isfinite(ends)].max())

    def _known(self, all_brackets: bool) -> Interval:
        """The stretch beyond which censoring hides the density."""
        records, known = self.records, [-np.inf, np.inf]
        outside = replace(self, known=self.finite_ends).beyond
        ordinary = max(_TAIL_ROWS / records.size, _TAIL_SHARE)
        sides = (
            (records.high, records.low, outside.below),
            (records.low, records.high, outside.above),
        )
        for side, (near, far, mass) in enumerate(sides):
            is_last = near[np.isinf(far) & np.isfinite(near)] == outside[side]
            is_bracket = all_brackets and is_last.all() and mass <= _MOST_EXTRAPOLATED
            if not is_bracket and (is_last.any() or mass > ordinary):
                known[side] = outside[side]
        return known[0], known[1]

    @cached_property
    def _levels(self) -> Floats:
        """Rows of the pilot's cdf at the start and at the stop of each interval."""
        records, wide = self.records, self.records.low < self.records.high
        starts = self.pilot.cdf(records.low[wide], "right")
        stops = self.pilot.cdf(records.high[wide], "left")
        return np.array([starts, np.maximum(stops, starts + 1e-10)])

    @cached_property
    def _laid_cdf(self) -> tuple[Floats, Floats]:
        """The intervals' mass below some levels of the pilot's cdf. Between them it is linear."""
        mass = self.records.mass[self.records.low < self.records.high]
        levels, slopes = self._levels.ravel(), mass / np.ptp(self._levels, axis=0)
        order = np.argsort(levels)
        heights = np.maximum(np.cumsum(np.append(slopes, -slopes)[order])[:-1], 0)
        below = np.append(0, np.cumsum(heights * np.diff(levels[order])))
        return levels[order], below * (mass.sum() / below[-1])

    @cached_property
    @np.errstate(all="ignore")
    def beyond(self) -> Beyond:
        (levels, below), (lower, upper) = self._laid_cdf, np.array(self.known)[:, None]
        ends = np.append(self.pilot.cdf(lower, "left"), self.pilot.cdf(upper, "right"))
        first, last = np.interp(ends, levels, below)
        masses = np.where(np.isfinite(self.known), [first, below[-1] - last], 0)
        return Beyond(*self.known, *masses.tolist())

    @cached_property
    @np.errstate(all="ignore")
    def sample(self) -> Filled:
        """The exact rows, and points for the intervals' mass that is not `beyond`."""
        records, (levels, below) = self.records, self._laid_cdf
        is_exact, inside = records.low == records.high, below[-1] - self.beyond.mass
        inside *= inside > 1e-9 * below[-1]
        rows = inside / (records.mass**2 / records.counts)[~is_exact].sum() * below[-1]
        total = max(round(rows), _FEWEST_POINTS)
        # The outermost points are single rows, as edges and maps are placed by the extremes.
        borders = np.union1d((_BORDERS * total).round(), [1, total - 1]) / total
        middles = self.beyond.below + inside * (borders[1:] + borders[:-1]) / 2
        x = self.pilot.ppf(np.interp(middles, below, levels)).clip(*self.known)
        shares = np.diff(borders)

        on_atom = np.isin(x, self.pilot.spans.atoms) & (inside > 0)
        values = np.append(records.low[is_exact], x[on_atom])
        mass = np.append(records.mass[is_exact], inside * shares[on_atom])
        counts = np.append(records.counts[is_exact], np.ceil(rows * shares[on_atom])).astype(int)
        # Round-off must not make equal weights unequal.
        each = (mass / counts).astype(np.float32).astype(float) + LEAST_WEIGHT
        exact = sorted_rows(values, each, counts) if len(values) else Sample(values)
        laid = Sample(x, shares, rows * shares).subset(~on_atom & (inside > 0))
        filled = Filled.of(exact, laid, float(mass.sum() / (1 - self.beyond.mass)))
        held = np.ptp(self._levels, axis=0)
        smoothed = np.average(held / (held + _NARROW), weights=records.mass[~is_exact])
        scale = self.pilot.cells.scale.transform
        return replace(filled, scale=scale, smoothed=float(smoothed * (1 - filled.share)))


def _distinct(pairs: Floats, weights: Floats | None, counts: Counts | None) -> Observations:
    """Merge the rows that are alike in their ends and their weight."""
    keys = np.vstack([pairs.T[::-1]] if weights is None else [weights, pairs.T[::-1]])
    order = np.lexsort(keys)
    keys = keys[:, order]
    starts = np.flatnonzero(np.append(True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)))
    rows = np.add.reduceat(np.ones(len(order)) if counts is None else counts[order], starts)
    each = 1 if weights is None else np.maximum(keys[0, starts] / weights.max(), LEAST_WEIGHT)
    return Observations(keys[-1, starts], keys[-2, starts], each * rows / np.sum(each * rows), rows)


def _widened(records: Observations, bounds: Interval) -> tuple[Floats, Floats, Mask]:
    """The ends, with each exact value but an atom widened as far as it may have been rounded."""
    is_exact, halves = records.low == records.high, np.zeros(len(records.low))
    is_atom = np.zeros(len(halves), bool)
    if is_exact.any():
        exact = Sample(records.low[is_exact], records.mass[is_exact], records.counts[is_exact])
        values, starts, owners = np.unique(exact.values, return_index=True, return_inverse=True)
        tally = Tally.of(exact, starts)
        is_pile, widths = piles_among_intervals(tally), np.zeros(len(values))
        if (tally.rows[~is_pile] > 1).any():
            parts = layers(values[~is_pile], tally.rows[~is_pile])
            widths[~is_pile] = np.bincount(parts.owners, parts.widths * parts.shares)
        ends = np.unique(np.append(records.low, records.high))
        least = 1e-4 * np.median(np.diff(ends[np.isfinite(ends)])) + 4 * np.spacing(np.abs(values))
        halves[is_exact] = np.where(is_pile, 0, np.maximum(widths / 2, least))[owners]
        is_atom[is_exact] = is_pile[owners]
    # Widening carries no value across zero.
    floor, ceiling = np.where(records.low >= 0, 0, -np.inf), np.where(records.high < 0, 0, np.inf)
    low, high = np.maximum(records.low - halves, floor), np.minimum(records.high + halves, ceiling)
    return low.clip(*bounds), high.clip(*bounds), is_atom
