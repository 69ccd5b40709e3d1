"""Rows reduced to points with counts, in such a way that any parts of the data can be merged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyl1kde._sample.sample import Sample, crowding_levels
from pyl1kde._typing import Floats, Ints, Mask

# One variable is cut at this many quantiles. Groups share the total, but each keeps the least.
_MOST_CUTS, _CUTS_IN_ALL, _LEAST_CUTS = 2**14, 2**17, 2**10


@dataclass(frozen=True, eq=False, kw_only=True)
class Sketched(Sample):
    """A sample that stands for `rows` rows. If they had weights, its counts add up to fewer."""

    rows: int


class Sketch(NamedTuple):
    """Ascending centres of groups of rows, each with its sum of weights and its number of rows.

    `squares` is the sum of all the rows' squared weights.
    """

    values: Floats
    mass: Floats
    counts: Ints
    binned: Mask
    squares: float

    @classmethod
    def of(cls, x: Floats, weights: Floats | None, counts: Floats | None, groups: int) -> "Sketch":
        """Sketch the complete rows of one of some `groups`."""
        if weights is None and counts is None:
            return _regrouped(Sample(np.sort(x)), len(x), len(x), groups)
        each, times = (np.ones(len(x)) if c is None else c for c in (weights, counts))
        used = each * times > 0
        x, each, rows = x[used], each[used], times[used].astype(np.int64)
        whole = cls(x, each * rows, rows, np.zeros(len(x), bool), float(each**2 @ rows))
        return merge([whole], groups)

    @property
    def sample(self) -> Sketched:
        # Unequal weights within the points make all of them noisier by this factor.
        effect = self.squares / (self.mass @ (self.mass / self.counts)) if len(self.mass) else 1
        counts = np.rint(self.counts / np.round(effect, 9)).clip(1).astype(np.int64)
        mass = self.mass / self.mass.sum()
        return Sketched(self.values, mass, counts, self.binned, rows=int(self.counts.sum()))


def merge(parts: Sequence[Sketch], groups: int) -> Sketch:
    values, mass, counts, binned = (np.concatenate([part[i] for part in parts]) for i in range(4))
    order, total = np.argsort(values), float(mass.sum())
    sample = Sample(values[order], mass[order] / total, counts[order], binned[order])
    return _regrouped(sample, total, sum(part.squares for part in parts), groups)


def _regrouped(sample: Sample, total: float, squares: float, groups: int) -> Sketch:
    values = sample.values
    if not len(values):
        return Sketch(values, values, np.empty(0, np.int64), np.empty(0, bool), 0.0)
    count = int(np.clip(_CUTS_IN_ALL / groups, _LEAST_CUTS, _MOST_CUTS))
    levels = crowding_levels(count)
    cuts = np.unique(
        np.append(sample.quantile(levels), values[-1]) if len(values) > count else values
    )
    # A value at a cut gets a group of its own, so that common ties stay exact. The rows between
    # two cuts are split in two, since the centre of one group could lie in a gap in the data.
    halves = (cuts[1:] + cuts[:-1]) / 2
    bounds = values.searchsorted(np.append(cuts, halves)), values.searchsorted(cuts[:-1], "right")
    starts = np.unique(np.concatenate(bounds))
    ends = np.append(starts[1:], len(values))
    binned = values[starts] < values[ends - 1]
    if sample.binned is not None:
        binned |= np.logical_or.reduceat(sample.binned, starts)
    counts = ends - starts if sample.counts is None else np.add.reduceat(sample.counts, starts)
    merged = sample.merged(starts)
    return Sketch(merged.values, total * merged.mass, counts, binned, squares)


def draws(sample: Sample, size: int, rng: np.random.Generator) -> Floats:
    """Random rows like those behind a sample. A bin's rows are spread towards its neighbours."""
    levels = rng.random(size)
    ranks, middles = sample.rank(levels), np.cumsum(sample.mass) - sample.mass / 2
    is_binned = False if sample.binned is None else sample.binned[ranks]
    return np.where(is_binned, np.interp(levels, middles, sample.values), sample.values[ranks])
