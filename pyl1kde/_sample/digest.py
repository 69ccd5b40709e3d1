"""A large sample reduced to narrow bins by counting, which is several times quicker than sorting.

A bin is a run of floating-point numbers that share their leading bits, counted from a centre.
So its width is a fixed share of its distance from that centre, which suits heavy tails, and the
bins do not depend on the order of the rows.
"""

from typing import NamedTuple

import numpy as np

from pyl1kde._sample.repeats import count_repeats
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.table import sorted_rows
from pyl1kde._typing import Counts, Floats, Interval

# By whether the rows have weights, which make a sort three times as slow.
_FEWEST_ROWS = {False: 2**17, True: 2**15}
_BITS = 11
_SHIFT = 52 - _BITS
# By whether the centre lies within the data: how often the bins' width halves on the way to it.
_OCTAVES = {False: 24, True: 30}
_LARGEST_SHARE = 2e-3
_LEAST_TIE = 5
_BATCH = 2**14


def digest(
    values: Floats, weights: Floats | None, ends: Interval, counts: Counts | None = None
) -> Sample | None:
    """The bins' centres of mass, or None if the rows are few or bins would hide something.

    They would if the data have ties, or detail that neither their least value nor their median
    can resolve as the centre. Rows that mostly repeat a few values come as their table instead.
    Weights, and the `counts` of a table, must be positive.
    """
    if (len(values) if counts is None else counts.sum()) < _FEWEST_ROWS[weights is not None]:
        return None
    if weights is None and counts is None and (table := count_repeats(values)):
        return digest(table[0], None, ends, table[1]) or sorted_rows(table[0], None, table[1])
    if (bins := _count(values, weights, counts, ends[0], ends)) is None:
        median, ties = _median(values, counts)
        if ties < _LEAST_TIE:
            bins = _count(values, weights, counts, median, ends)
    return _as_sample(bins, ends) if bins is not None and _untied(bins.counts) else None


def _median(values: Floats, counts: Counts | None) -> tuple[float, int]:
    """The upper median, and the number of rows at it."""
    if counts is None:
        median = np.partition(values, len(values) // 2)[len(values) // 2]
        return median, int(np.count_nonzero(values == median))
    order = np.argsort(values)
    median = values[order[np.cumsum(counts[order]).searchsorted(counts.sum() // 2, "right")]]
    return median, int(counts[values == median].sum())


class _Bins(NamedTuple):
    """Each bin's sums of the weights and the weighted offsets; its rows; its squared weights."""

    centre: float
    mass: Floats
    offsets: Floats
    counts: Floats
    squares: Floats


def _count(
    values: Floats, weights: Floats | None, counts: Counts | None, centre: float, ends: Interval
) -> _Bins | None:
    """Fill the bins, but give up if one holds too large a share."""
    span, two_sided = ends[1] - ends[0], bool(centre > ends[0])
    nearest, per_side = 2.0 ** -_OCTAVES[two_sided], (_OCTAVES[two_sided] << _BITS) + 1
    first_key, size = np.float64(nearest).view(np.int64) >> _SHIFT, per_side * (1 + two_sided)
    if counts is not None:
        weights = counts * (1.0 if weights is None else weights / weights.max())
    # A complex number carries two of the sums, which halves the scattered additions.
    sums = np.zeros((1 if weights is None else 2, size), complex)
    terms = np.ones((2, _BATCH), complex)
    mass = sums[0].real
    heaviest = 1.0 if weights is None or counts is not None else weights.max()
    most = _LARGEST_SHARE * (len(values) if weights is None else weights.sum() / heaviest)
    for start in range(0, len(values), _BATCH):
        offsets = values[start : start + _BATCH] - centre
        offsets *= 1 / span
        keys = ((np.abs(offsets) if two_sided else offsets) + nearest).view(np.int64)
        keys >>= _SHIFT
        keys -= first_key
        if two_sided:
            # Flipping the bits of the keys below the centre turns 0, 1, 2 into -1, -2, -3.
            keys ^= offsets.view(np.int64) >> 63
            keys += per_side
        moments, tallies = terms[:, : len(keys)]
        if weights is not None:
            batch = weights[start : start + _BATCH] / heaviest
            offsets *= batch
            moments.real = batch
            np.multiply(batch, batch, out=tallies.imag)
            if counts is not None:
                tallies.real = counts[start : start + _BATCH]
                tallies.imag /= tallies.real
            np.add.at(sums[1], keys, tallies)
        moments.imag = offsets
        np.add.at(sums[0], keys, moments)
        # Looking at a few bins, ever more seldom, costs next to nothing.
        if start.bit_count() <= 1 and mass[keys[:2048]].max() > most:
            return None
    squares = mass if weights is None else sums[1].imag
    return _Bins(centre, mass, sums[0].imag, sums[-1].real, squares) if mass.max() <= most else None


def _untied(counts: Floats) -> bool:
    """Whether the counts vary as those of independent draws from a density do.

    Rounding and repeated rows make neighbours differ too much, and an atom makes a spike.
    """
    rows = counts[(counts > 0).argmax() :].astype(np.float32)
    roots = np.sqrt(rows)
    spike = (roots[1:-1] - np.maximum(roots[2:], roots[:-2])).max()
    pairs, steps = rows[1:] + rows[:-1], rows[1:] - rows[:-1]
    # The cap keeps a few true jumps of the density from counting for much.
    squares, trust = (steps * steps / pairs.clip(1, np.inf)).clip(0, 25), pairs.clip(0, 20)
    return bool(squares @ trust < 1.15 * trust.sum() and spike < 4 and roots[0] < roots[1] + 4)


def _as_sample(bins: _Bins, ends: Interval) -> Sample:
    used = np.flatnonzero(bins.mass > 0)
    mass = bins.mass[used]
    centres = bins.centre + (ends[1] - ends[0]) * bins.offsets[used] / mass
    # Guessed edges and maps are placed at the extremes, so the outer bins must stand there.
    centres[[0, -1]] = ends
    effective = np.rint(mass * mass / bins.squares[used].clip(1e-300, np.inf)).clip(1, np.inf)
    return Sample(
        np.maximum.accumulate(centres).clip(*ends),
        mass / mass.sum(),
        effective.astype(np.intp),
        np.ones(len(used), bool),
    )
