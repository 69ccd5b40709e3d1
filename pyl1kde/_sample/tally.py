"""The distinct values of a sample, with the rows at each."""

from typing import NamedTuple

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Ints, Mask

#: Values that differ by less than this share of their size, and of the data's spread, are one
#: value with round-off, as 0.1 + 0.2 and 0.3 are.
ROUND_OFF = 1e-12

_BATCH = 2**15


class Tally(NamedTuple):
    """Ascending distinct values.

    Attributes
    ----------
    rows, mass, counts : ndarray
        At each value: the number of rows, their probability, and Kish's effective number.
    exact : ndarray
        False where the value is a bin, whose rows may or may not be tied.
    """

    values: Floats
    rows: Floats
    mass: Floats
    counts: Floats
    exact: Mask

    @classmethod
    def of(cls, sample: Sample, starts: Ints) -> "Tally":
        """Sum over the runs of equal values that begin at `starts`."""
        rows = np.diff(starts, append=len(sample)) * 1.0
        mass, counts = rows / len(sample), rows
        if sample.weights is not None:
            columns = sample.multiplicity, sample.weights, sample.weights**2 / sample.multiplicity
            rows, mass, squares = (np.add.reduceat(each, starts, dtype=float) for each in columns)
            counts = (mass**2 / squares).round(6)
        exact = np.ones(len(starts), bool) if sample.binned is None else ~sample.binned[starts]
        return cls(sample.values[starts], rows, mass, counts, exact)

    def subset(self, keep: Mask) -> "Tally":
        """Some of the values, with their mass scaled back to 1."""
        values, rows, mass, counts, exact = self
        kept = mass[keep]
        return Tally(values[keep], rows[keep], kept / kept.sum(), counts[keep], exact[keep])


def first_of_each_value(sample: Sample) -> Mask:
    """Mark the first of each run of equal values, without an array of all the gaps."""
    values, is_first = sample.values, np.ones(len(sample), bool)
    low, high = sample.quantile([0.01, 0.99])
    for start in range(0, len(values) - 1, _BATCH):
        batch = values[start : start + _BATCH + 1]
        gaps, marks = batch[1:] - batch[:-1], is_first[start + 1 : start + len(batch)]
        np.greater(gaps, ROUND_OFF * (high - low), out=marks)
        if not marks.all():
            (close,) = (marks ^ (gaps > 0)).nonzero()
            marks[close] = gaps[close] > ROUND_OFF * np.abs(batch[close])
    return is_first


def median(values: Floats) -> float:
    """`np.median`, whose checks take longer than sorting a short array."""
    ordered = np.sort(values)
    return float(ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def find(x: Floats, values: Floats, spread: float) -> Ints:
    """Each point's place among the ascending `values`, to within round-off, or else -1."""
    if not len(values):
        return np.full(len(x), -1)
    nearest = ((values[1:] + values[:-1]) / 2).searchsorted(x)
    allowed = ROUND_OFF * np.minimum(np.abs(values), spread)
    return np.where(np.abs(x - values[nearest]) <= allowed[nearest], nearest, -1)
