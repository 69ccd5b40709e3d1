"""Whether each mode is real: a scan for stretches that are sparser than those on both sides."""

from functools import lru_cache

import numpy as np

from pyl1kde._sample.reading import Recording
from pyl1kde._sample.sample import crowding_levels
from pyl1kde._typing import Floats, Ints

_MOST_CELLS = 300
_SIMULATIONS = 999
# Windows have at least this many spacings, and a valley has these multiples of its sides' number.
_FEWEST, _VALLEYS = 3, (0.2, 0.6, 1.3)
# Small windows are many, so their scores lose this much of √(2 log(1 / their share of the rows)).
_PRICE = 0.7


def pvalues(data: Recording, modes: Floats) -> Floats:
    """For rows of place and height: the chance of valleys as deep as those that part each mode
    from the nearest higher one on each side, anywhere in a flat density. The highest has 0."""
    places, heights = modes[:, 0], modes[:, 1]
    size = round(data.draws.size)
    ranks, windows = _layout(size)
    if not windows.size:
        return np.where(np.arange(len(modes)) == heights.argmax(), 0.0, 1.0)
    draws = data.draws
    x = np.interp((ranks + 0.5) / size, np.cumsum(draws.mass) - draws.mass / 2, draws.values)
    ends = x[windows]
    finest = [data.resolution.near(place) for place in x]
    lengths = np.maximum(np.diff(ends, axis=0), np.take(finest, windows[1:]))
    scores, middles = (
        _scores(np.diff(ranks[windows], axis=0), lengths, size),
        ends[1:3].mean(axis=0),
    )

    def depth(mode: int, others: Ints) -> float:
        if not len(others):
            return np.inf
        low, high = sorted(places[[mode, others[np.abs(others - mode).argmin()]]])
        return float(np.fmax.reduce(scores[(low < middles) & (middles < high)], initial=-np.inf))

    order, found = np.argsort(-heights, kind="stable"), np.zeros(len(modes))
    for count, mode in enumerate(order[1:], 1):
        higher = order[:count]
        least = min(depth(mode, higher[higher < mode]), depth(mode, higher[higher > mode]))
        found[mode] = (1 + np.count_nonzero(_by_chance(size) >= least)) / (1 + _SIMULATIONS)
    return found


def _layout(size: int) -> tuple[Ints, Ints]:
    """The ranks that part the rows into cells, and the four ends of each triple of windows."""
    levels = crowding_levels(_MOST_CELLS)
    ranks = np.arange(size) if size <= _MOST_CELLS else np.unique((levels * (size - 1)).round())
    triples = [np.empty((4, 0), np.intp)]
    for side in np.unique((_FEWEST * 1.4 ** np.arange(12)).round()):
        for valley in np.unique(np.ceil(side * np.array(_VALLEYS))):
            ends = np.cumsum([0, side, valley, side]).astype(np.intp)[:, None]
            starts = np.arange(0, len(ranks) - ends[-1, 0], max(int(min(side, 2 * valley) / 3), 1))
            triples.append(starts + ends)
    return ranks.astype(np.intp), np.hstack(triples)


def _scores(counts: Ints, lengths: Floats, size: int) -> Floats:
    """The lesser root of the likelihood ratios for each side being denser than the valley."""
    rows = counts.astype(lengths.dtype)
    roots = []
    for side in (0, 2):
        both, length = rows[side] + rows[1], lengths[..., side, :] + lengths[..., 1, :]
        denser = rows[side] / both * length / lengths[..., side, :]
        sparser = rows[1] / both * length / lengths[..., 1, :]
        ratio = rows[side] * np.log(denser) + rows[1] * np.log(sparser)
        roots.append(np.copysign(np.sqrt(2 * np.abs(ratio)), denser - 1))
    return np.asarray(np.minimum(*roots) - _PRICE * np.sqrt(2 * np.log(size / rows.sum(axis=0))))


@lru_cache(32)
def _by_chance(size: int) -> Floats:
    """The greatest score in each of many samples from a flat density."""
    (ranks, windows), rng = _layout(size), np.random.default_rng(0)
    counts, greatest = np.diff(ranks[windows], axis=0), []
    for _ in range(_SIMULATIONS // 9):
        x = rng.standard_gamma(np.diff(ranks, prepend=-1), (9, len(ranks))).cumsum(axis=1)
        lengths = np.diff(x[:, windows], axis=1).astype(np.float32)
        greatest.append(_scores(counts, lengths, size).max(axis=1))
    return np.concatenate(greatest)
