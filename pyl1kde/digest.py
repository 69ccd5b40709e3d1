"""A large sample reduced to narrow bins by counting, which is several times quicker than sorting.

A bin is a run of floating-point numbers that share their leading bits, counted from a centre.
So its width is a fixed share of its distance from that centre, which suits heavy tails, and the
bins do not depend on the order of the rows.
"""

import numpy as np

from pyl1kde._typing import Floats, Interval, Ints
from pyl1kde.sample import Sample

_FEWEST_ROWS = 2**17
_BITS = 11
_OCTAVES = 24
_SHIFT = 52 - _BITS
_NEAREST = 2.0**-_OCTAVES
_FIRST_KEY = int(np.float64(_NEAREST).view(np.int64)) >> _SHIFT
_BINS_PER_SIDE = (_OCTAVES << _BITS) + 1
_LARGEST_SHARE = 2e-3
_BATCH = 2**16


def digest(values: Floats, weights: Floats | None, ends: Interval) -> Sample | None:
    """The bins' centres of mass, or None if the rows are few or bins would hide something.

    They would if the data have ties, or detail that neither their least value nor their densest
    place can resolve as the centre. Weights must be positive.
    """
    if len(values) < _FEWEST_ROWS:
        return None
    centre = ends[0]
    for _ in range(2):
        counts, mass, centres, squares = _count(values, weights, centre, ends)
        if mass.max() <= _LARGEST_SHARE * mass.sum():
            return _as_sample(counts, mass, centres, squares, ends) if _untied(counts) else None
        heaviest = int(mass.argmax())
        # A heavy bin between empty ones holds a tie, which no centre can resolve.
        if np.count_nonzero(counts[max(heaviest - 1, 0) : heaviest + 2]) < 2:
            break
        centre = centres[heaviest]
    return None


def _count(
    values: Floats, weights: Floats | None, centre: float, ends: Interval
) -> tuple[Ints, Floats, Floats, Floats]:
    """Each bin's rows, weight, centre of mass and squared weights, from the first in use."""
    span, two_sided = ends[1] - ends[0], centre > ends[0]
    size = _BINS_PER_SIDE * (1 + two_sided)
    counts, sums = np.zeros(size, np.intp), np.zeros((1 if weights is None else 3, size))
    heaviest = 1.0 if weights is None else weights.max()
    for start in range(0, len(values), _BATCH):
        offsets = values[start : start + _BATCH] - centre
        offsets *= 1 / span
        keys = ((np.abs(offsets) if two_sided else offsets) + _NEAREST).view(np.int64)
        keys >>= _SHIFT
        keys -= _FIRST_KEY
        if two_sided:
            # Flipping the bits of the keys below the centre turns 0, 1, 2 into -1, -2, -3.
            keys ^= offsets.view(np.int64) >> 63
            keys += _BINS_PER_SIDE
        np.add.at(counts, keys, 1)
        if weights is not None:
            batch = weights[start : start + _BATCH] / heaviest
            offsets *= batch
            np.add.at(sums[1], keys, batch)
            np.add.at(sums[2], keys, batch * batch)
        np.add.at(sums[0], keys, offsets)

    first = int((counts > 0).argmax())
    counts, sums = counts[first:], sums[:, first:]
    mass, squares = (counts * 1.0,) * 2 if weights is None else (sums[1], sums[2])
    return counts, mass, centre + span * sums[0] / np.maximum(mass, 1e-300), squares


def _untied(counts: Ints) -> bool:
    """Whether the counts vary as those of independent draws from a density do.

    Rounding and repeated rows make neighbours differ too much, and an atom makes a spike.
    """
    roots = np.sqrt(counts.astype(np.float32))
    spike = (roots[1:-1] - np.maximum(roots[2:], roots[:-2])).max()
    pairs = counts[1:] + counts[:-1]
    # The cap keeps a few true jumps of the density from counting for much.
    squares = np.minimum((counts[1:] - counts[:-1]) ** 2 / np.maximum(pairs, 1), 25)
    dispersion = squares @ np.minimum(pairs, 20) / np.minimum(pairs, 20).sum()
    return bool(dispersion < 1.15 and max(spike, roots[0] - roots[1]) < 4)


def _as_sample(
    counts: Ints, mass: Floats, centres: Floats, squares: Floats, ends: Interval
) -> Sample:
    used = np.flatnonzero(mass > 0)
    mass, centres = mass[used], centres[used]
    # Guessed edges and maps are placed at the extremes, so the outer bins must stand there.
    centres[[0, -1]] = ends
    effective = np.maximum(np.rint(mass**2 / np.maximum(squares[used], 1e-300)), 1)
    return Sample(
        np.clip(np.maximum.accumulate(centres), *ends),
        mass / mass.sum(),
        effective.astype(np.intp),
        binned=True,
    )
