"""The default selector: Yatracos' criterion, averaged over several splits in half."""

from dataclasses import replace
from math import log, sqrt

import numpy as np

from pyl1kde._estimate.tabulate import Smoother
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._select.bandwidth.tournament import RATIO, Tournament
from pyl1kde._typing import Floats, Function

FEWEST_TO_SPLIT = 10
# By degree: the best bandwidth falls as n to this power.
RATE = {0: 1 / 5, 2: 1 / 9}

# The criterion has risen once this many candidates lie below the best.
_RISE = 2
_MOST_GROWTHS = 8
_MOST_NODES = 4000
_SMALL = 300
# Distances that differ by this many standard errors are near-ties.
_NEAR_TIE = 0.45
# Over the root of n: the number of splits. A small sample's criterion is the noisiest.
_SPLITS = 100
# The standard error of the logarithm of the bandwidth that the log score favours.
_LEANING = 0.6


def can_split(sample: Sample) -> bool:
    return min(len(sample), round(sample.size, 6)) >= FEWEST_TO_SPLIT


def select(
    sample: Sample, increasing: Function, smoother: Smoother, least: float, rng: np.random.Generator
) -> Selection:
    """Choose a bandwidth of at least `least` for the mapped sample."""
    n = sample.size
    quantiles = increasing(sample.quantile(np.arange(41) / 40))
    if not can_split(sample) or quantiles[10] == quantiles[30]:
        return _normal_reference(sample.mapped(increasing), least)

    # The halves hold n / 2 points, and so want a wider kernel than the whole sample does.
    to_whole = 2 ** -RATE[smoother.degree]
    floor, quarters = least / to_whole, quantiles[10:] - quantiles[:-10]
    is_clumped = _has_fine_detail(sample)
    shortest = quarters[quarters > 0].min() / (8 if is_clumped else 1)
    narrow = max(shortest * n ** -RATE[smoother.degree] / 12, floor)
    # Such an estimate has a useful limit as the kernel widens: one normal curve, or a flat one.
    has_limit = smoother.degree == 2 or np.isfinite(smoother.edges).all()
    if has_limit:
        wide = 1.7 * (quantiles[38] - quantiles[2])
    else:
        wide = 1.8 * (quantiles[30] - quantiles[10]) * n**-0.2
    # A few far outliers must not set the range.
    spans = quantiles[20:] - quantiles[:-20]
    wide = min(wide, 10 * spans[spans > 0].min())

    splits = int(np.clip(_SPLITS / sqrt(n), 1, 32))
    notes: tuple[str, ...] = ()
    for _ in range(_MOST_GROWTHS):
        # The narrowest that is allowed must be a candidate.
        wide = narrow * RATIO ** max(round(log(wide / narrow, RATIO)), 4)
        # Any coarser, the comb of merged points would outweigh the noise of a large sample.
        points = sample.condense(0.4 * narrow, increasing)
        if not has_limit:
            points = _without_far_tails(points, n, smoother)
        halves = _halves(points, splits, rng)
        tournament = Tournament(points.values, halves, n / 2, smoother, wide)
        if _descend(tournament, narrow, is_clumped) or narrow <= floor:
            break
        narrow = max(narrow / 8, floor)
    else:
        notes = ("The criterion still falls at the narrowest bandwidth that was tried.",)

    candidates, distances = tournament.bandwidths[::-1] * to_whole, tournament.distances[::-1]
    method = f"Yatracos' rule, averaged over {len(halves)} half-samples"
    bandwidth = _centre_of_near_ties(candidates, distances, n)
    return Selection(bandwidth, method, candidates, distances, 0.5 / sqrt(n), notes)


def leaning(selection: Selection, favoured: float, n: float) -> Selection:
    """Settle the near-ties again, towards the bandwidth that another criterion favours."""
    candidates, distances = selection.candidates, selection.distances
    against = np.log(candidates / favoured) ** 2 / (2 * _LEANING**2)
    bandwidth = _centre_of_near_ties(candidates, distances, n, against)
    method = f"{selection.method}, with near-ties settled by the log score"
    return replace(selection, bandwidth=bandwidth, method=method)


def _centre_of_near_ties(
    candidates: Floats, distances: Floats, n: float, against: Floats | float = 0.0
) -> float:
    """The criterion is flat and noisy at its foot, so this is steadier than its least point."""
    costs = distances * 2 * sqrt(n) / _NEAR_TIE + against
    votes = np.exp(costs.min() - costs)
    return float(np.exp(votes @ np.log(candidates) / votes.sum()))


def _descend(tournament: Tournament, narrow: float, is_clumped: bool) -> bool:
    """Add candidates down towards `narrow`, and say whether the criterion has risen again.

    On clumped data it may fall a second time, so the first rise does not end the descent.
    """
    while True:
        tournament.play_round(narrow)
        distances = tournament.distances
        has_risen = bool(len(distances) - distances.argmin() > _RISE)
        if tournament.bandwidths[-1] < 1.01 * narrow:
            return has_risen
        if has_risen and (not is_clumped or tournament.nodes > _MOST_NODES):
            return True


def _has_fine_detail(sample: Sample) -> bool:
    """Whether a point's nearest neighbours lie closer than its 32nd part of the data implies."""
    if len(sample) < _SMALL:
        return False
    # Unequal weights on single rows would pass for clumps.
    rows = Sample(sample.values) if sample.counts is None else sample
    ranks = rows.rank(np.arange(1, 256) / 256).clip(2, len(rows) - 3)
    around, x = ranks[4:-4] + np.arange(-2, 2)[:, None], rows.values
    close = rows.mass[around].sum(axis=0) / (x[around[-1] + 1] - x[around[0]])
    ratios = close * 32 * (x[ranks[8:]] - x[ranks[:-8]])
    # Chance alone gives about 0.15.
    return bool(np.log(ratios.clip(0.1, 10)).mean() > 0.3)


def _without_far_tails(points: Sample, n: float, smoother: Smoother) -> Sample:
    """Drop tails with too little mass to sway the choice, but most of the lattice's length."""
    if n < _SMALL:
        return points
    tails = np.where(np.isinf(smoother.edges), max(0.3 / sqrt(n), 0.003), 0)
    first, last = points.rank([tails[0], 1 - tails[1]])
    return points.subset(slice(first, last + 1))


def _halves(points: Sample, splits: int, rng: np.random.Generator) -> Floats:
    """The masses of random halves of the observations, and then their complements in reverse."""
    # A lone observation falls on one side. A group's share has the variance of a binomial one.
    sides = np.copysign(points.multiplicity**-0.5, rng.random((splits, len(points))) - 0.5)
    halves = (1 + np.concatenate([sides, -sides[::-1]])) * points.mass
    return np.asarray(halves / np.maximum(halves.sum(axis=1, keepdims=True), 1e-300))


def _normal_reference(sample: Sample, least: float) -> Selection:
    """The bandwidth of least L1 error for a normal density of the sample's spread."""
    # Seven tenths of a normal density lie within one standard deviation of its median.
    distances = np.abs(sample.values - sample.quantile(0.5))
    robust = float(Sample.from_data(distances, sample.weights).quantile(0.7))
    nearest = distances[distances > 0].min()
    bandwidth = 1.0296 * min(sample.sd, 1.6 * max(robust, nearest)) * sample.size**-0.2
    # If one row has nearly all the weight, the distance to the next is all that is known.
    least = max(least, nearest / 2 * (2 - sample.size))
    note = (
        f"With {sample.size:.3g} effective observations there are too few to hold any out, so the "
        "bandwidth is the one that suits a normal density. The shape is little more than a guess."
    )
    return Selection(max(float(bandwidth), least), "normal reference rule", notes=(note,))
