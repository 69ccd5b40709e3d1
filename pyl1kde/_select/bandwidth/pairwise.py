"""The median distance between two points of a sample, without listing the pairs."""

from bisect import bisect_left

import numpy as np

from pyl1kde._typing import Floats, Ints


def median_distance(values: Floats) -> float:
    """The median of the distances between all pairs of ascending `values`; 0 for one value.

    Examples
    --------
    >>> median_distance(np.array([0.0, 1.0, 3.0, 7.0]))
    3.5
    """
    pairs = len(values) * (len(values) - 1) // 2
    return (
        _ranked_distance(values, (pairs + 1) // 2) + _ranked_distance(values, pairs // 2 + 1)
    ) / 2


def _ranked_distance(values: Floats, rank: int) -> float:
    """The least distance within which at least `rank` pairs lie."""

    def last_within(bits: int) -> Ints:
        return np.searchsorted(values, values + np.int64(bits).view(np.float64), side="right") - 1

    def pairs_within(bits: int) -> int:
        return int((last_within(bits) - np.arange(len(values))).sum())

    # Positive floats sort as their bit patterns do, so 63 halvings suffice at any scale.
    span = int(np.float64(values[-1] - values[0]).view(np.int64))
    bits = bisect_left(range(span + 1), rank, key=pairs_within)
    return float((values[last_within(bits)] - values).max())
