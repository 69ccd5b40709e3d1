"""A table of values and counts, which behaves as its rows would without holding them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._sample.sample import LEAST_WEIGHT, Sample, run_starts
from pyl1kde._typing import Counts, Floats, Function, Ints, Mask

# Rows with few ties are not read as tied, so a table this close to its rows is written out.
_ROWS_PER_LINE = 2
_MOST_WRITTEN_OUT = 10_000_000


@dataclass(frozen=True, eq=False)
class Table(Sample):
    """A sample whose `counts` are rows that are exactly alike, of one weight unless `weighted`."""

    weighted: bool = False

    @cached_property
    def _through(self) -> Counts:
        return np.cumsum(self.multiplicity)

    @cached_property
    def size(self) -> float:
        return super().size if self.weighted else float(self._through[-1])

    def singly(self) -> Sample:
        counts = self.multiplicity
        if counts.sum() > max(_MOST_WRITTEN_OUT, _ROWS_PER_LINE * len(self)):
            raise ValueError(
                f"this bw needs the rows one by one, of which the limit is {_MOST_WRITTEN_OUT:,}, "
                f'and freq_weights sum to {counts.sum():,}; use bw="yatracos" or a number'
            )
        weights = (self.mass / counts).repeat(counts) if self.weighted else None
        return Sample(self.values.repeat(counts), weights)

    def mapped(self, increasing: Function) -> Sample:
        return Table(increasing(self.values), self.weights, self.counts, weighted=self.weighted)

    def subset(self, keep: Mask | Ints | slice) -> Sample:
        part = super().subset(keep)
        return Table(part.values, part.weights, part.counts, weighted=self.weighted)._shortest()

    def condense(self, width: float, increasing: Function) -> Sample:
        """Merge the very runs that the rows would, which may begin within a line."""
        through = self._through

        def mapped_at(ranks: Ints) -> Floats:
            return increasing(self.values[through.searchsorted(ranks, "right")])

        if (starts := run_starts(int(through[-1]), width, mapped_at)) is None:
            return self.mapped(increasing)
        firsts = np.union1d(starts, through[:-1])
        line, counts = through.searchsorted(firsts, "right"), np.diff(firsts, append=through[-1])
        parts = Sample(self.values[line], (self.mass / self.multiplicity)[line] * counts, counts)
        return parts.merged(firsts.searchsorted(starts)).mapped(increasing)

    def _shortest(self) -> Sample:
        return self.singly() if self.multiplicity.sum() <= _ROWS_PER_LINE * len(self) else self


def sorted_rows(values: Floats, weights: Floats | None, counts: Counts | None) -> Sample:
    """The sample in which each value occurs `counts` times, each time with its weight."""
    if counts is None:
        return Sample.from_data(values, weights)
    used = np.flatnonzero(counts if weights is None else counts * (weights > 0))
    used = used[np.argsort(values[used], kind="stable")]
    each = np.ones(len(used)) if weights is None else weights[used] / weights[used].max()
    mass, weighted = np.maximum(each, LEAST_WEIGHT) * counts[used], bool((each < 1).any())
    return Table(values[used], mass / mass.sum(), counts[used], weighted=weighted)._shortest()
