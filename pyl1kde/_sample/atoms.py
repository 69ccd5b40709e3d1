"""The values at which data truly pile up: zeros, top codes, sentinels, detection limits.

An atom is isolated. A spike with others like it nearby is a heap, and is smoothed.
"""

from itertools import pairwise

import numpy as np

from pyl1kde._sample.tally import Tally
from pyl1kde._typing import Floats, Mask

LEAST_ATOM_ROWS = 5

# An atom has this many times the rows of any rival within this much probability. Limits make
# their piles at the ends of the data, so less is asked there.
_INNER, _AT_END = (3.0, 0.3), (1.5, 0.1)
# It must also clear that mark by this much on the square-root scale, where chance gives 1/2.
_MARGIN = 0.7
_MOST_TOGETHER = 4


def piles(tally: Tally) -> Mask:
    """Mark the isolated values. A bin is never one, but is a rival, since it may hide ties."""
    if tally.rows.max() < LEAST_ATOM_ROWS or len(tally.rows) < 2:
        return np.zeros(len(tally.rows), bool)
    found = _above_all_others(tally.rows)
    while (more := _isolated(tally.values, np.where(found, 0, tally.rows))).any():
        if (found | more).all():
            break
        found |= more
    return found & tally.exact


def piles_among_intervals(tally: Tally) -> Mask:
    """Mark the piles of exact values whose rivals may all be intervals, like a survey's "none"."""
    found = piles(tally)
    return found | ((np.count_nonzero(~found) <= 2) & (tally.rows >= LEAST_ATOM_ROWS))


def is_discrete(tally: Tally, is_pile: Mask) -> bool:
    """Whether the values beside the piles are atoms too."""
    rest = tally.rows[~is_pile]
    if len(rest) < 2 or _has_few_values(rest):
        return True
    # Too few rows are left to tell, so they go with the piles if all lie on one lattice.
    steps = np.diff(tally.values) / np.diff(tally.values).min()
    return (
        len(rest) <= 8
        and _has_few_values(tally.rows)
        and np.allclose(steps, steps.round(), 0, 1e-6)
    )


def _has_few_values(rows: Floats) -> bool:
    """Whether a further row would hardly bring a new value, and the values are few or one rules."""
    n = rows.sum()
    if np.count_nonzero(rows == 1) >= 0.1 * n:
        return False
    if len(rows) <= 12 and np.median(rows) >= LEAST_ATOM_ROWS and rows.min() > 1:
        return True
    return bool(rows.max() > n / 5 + 0.8 * np.sqrt(n) and rows @ (rows - 1) > n * n / 8)


def _exceeds(rows: Floats | float, mark: Floats | float) -> Mask:
    return np.asarray((np.sqrt(rows) > np.sqrt(mark) + _MARGIN) & (rows >= LEAST_ATOM_ROWS))


def _above_all_others(rows: Floats) -> Mask:
    """A few piles, which may lie side by side. Heaps come in every size, and leave no such drop."""
    most = min(_MOST_TOGETHER, len(rows) - 1)
    top = np.sort(np.partition(rows, -most - 1)[-most - 1 :])[::-1]
    drops = _exceeds(top[:-1], (_INNER[0] + np.arange(most)) * top[1:])
    return np.asarray(rows >= top[:-1][drops].min(initial=np.inf))


def _isolated(values: Floats, rows: Floats) -> Mask:
    through, last = np.cumsum(rows), len(rows) - 1
    # Away from the ends, only the commonest value in an eighth of the data can be isolated.
    cuts = sorted({*through.searchsorted(np.arange(8) * through[-1] / 8).tolist(), last + 1})
    found = np.zeros(len(rows), bool)
    for i in {0, last} | {a + int(rows[a:b].argmax()) for a, b in pairwise(cuts)}:
        factor, probability = _AT_END if i in (0, last) else _INNER
        # A few values always count, or one low count next door would make an atom.
        beside = rows[max(i - 4, 0) : i].tolist() + rows[i + 1 : i + 5].tolist()
        if rows[i] < max(factor * max(beside), LEAST_ATOM_ROWS):
            continue
        reach = probability * (through[-1] - rows[i])
        # A sentinel lies so far out that the bulk is no neighbour, however near in probability.
        low, high = np.interp([0.1 * last, 0.9 * last], np.arange(last + 1), values)
        reach /= 1 + (np.diff(values[max(i - 1, 0) : i + 2]).min() / (high - low)) ** 2
        first, final = through.searchsorted([through[i] - rows[i] - reach, through[i] + reach])
        rivals = rows[first:i].max(initial=1), rows[i + 1 : final + 1].max(initial=1)
        found[i] = _exceeds(rows[i], factor * max(*rivals, *beside))
    return found
