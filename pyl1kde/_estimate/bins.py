"""When bins can stand for rows: only while they are narrower than the kernel."""

from dataclasses import replace

import numpy as np

from pyl1kde._sample.observations import Observations
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Function, Ints

_LEVELS = np.arange(1, 200) / 200


def widest_bin(sample: Sample, increasing: Function) -> float:
    """The greatest mapped width of a bin, leaving out the far tails; 0 if there are no bins."""
    if sample.binned is None or not len(sample):
        return 0.0
    low, high = _extents(sample, sample.rank(_LEVELS))
    return float((increasing(high) - increasing(low)).max())


def split_bins(sample: Sample, increasing: Function, width: float) -> Sample:
    """Share the rows of each bin that is wider than `width` among several narrower ones."""
    low, high = _extents(sample, np.arange(len(sample)))
    low, high = np.where(increasing(high) - increasing(low) > width, (low, high), sample.values)
    bins = Observations(low, high, sample.mass, sample.multiplicity)
    assert sample.binned is not None
    return replace(bins.points, binned=sample.binned[bins.owners])


def _extents(sample: Sample, index: Ints) -> tuple[Floats, Floats]:
    """Where some of the bins begin and end, if neighbours have the same density."""
    x, counts = sample.values, sample.multiplicity
    beside = (index + np.array([[-1], [1]])).clip(0, len(x) - 1)
    reaches = np.abs(x[beside] - x[index]) * (counts[index] / (counts[index] + counts[beside]))
    # A long reach on one side alone is a gap in the data.
    reaches = np.minimum(reaches, 2 * reaches[::-1])
    assert sample.binned is not None
    reaches *= sample.binned[index] & (counts[index] > 1)
    return x[index] - reaches[0], x[index] + reaches[1]
