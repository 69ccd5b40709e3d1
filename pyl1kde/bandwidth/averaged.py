"""The default selector: Yatracos' criterion, averaged over several splits in half."""

from math import sqrt

import numpy as np

from pyl1kde._typing import Floats, Function
from pyl1kde.bandwidth.selection import Selection
from pyl1kde.bandwidth.tournament import RATIO, Tournament
from pyl1kde.estimate.tabulate import Smoother
from pyl1kde.sample import Sample

FEWEST_TO_SPLIT = 10
# By degree: the best bandwidth falls as n to this power.
RATE = {0: 1 / 5, 2: 1 / 9}

_MOST_CANDIDATES = 120
# Past this many nodes, narrower candidates are tried only while the criterion still falls.
_CHEAP_NODES = 1500
# Distances that differ by this many standard errors are near-ties.
_NEAR_TIE = {0: 0.75, 2: 0.75}
SLACK = [0.0]


def select(
    sample: Sample, increasing: Function, smoother: Smoother, least: float, rng: np.random.Generator
) -> Selection:
    """Choose a bandwidth of at least `least` for the mapped sample."""
    n = sample.size
    quantiles = increasing(sample.quantile(np.linspace(0, 1, 41)))
    if n < FEWEST_TO_SPLIT or quantiles[10] == quantiles[30]:
        return _normal_reference(sample.mapped(increasing), least)

    # The halves hold n / 2 points, and so want a wider kernel than the whole sample does.
    to_whole = 2 ** -RATE[smoother.degree]
    windows = quantiles[10:] - quantiles[:-10]
    narrow = max(windows[windows > 0].min() * n ** -RATE[smoother.degree] / 16, least / to_whole)
    # Such an estimate has a useful limit as the kernel widens: one normal curve, or a flat one.
    has_limit = smoother.degree == 2 or np.isfinite(smoother.edges).all()
    if has_limit:
        wide = 1.2 * (quantiles[38] - quantiles[2])
    else:
        wide = 3 * (quantiles[30] - quantiles[10]) * n**-0.2
    wide = max(wide, 4 * narrow)

    points = sample.condense(narrow, increasing)
    halves, span = _halves(points, n, rng), quantiles[-1] - quantiles[0]
    while True:
        tournament = Tournament(points.values, halves, n / 2, smoother, wide)
        _descend(tournament, narrow, least / to_whole)
        if tournament.distances.argmin() > 0 or has_limit or wide > span:
            break
        wide *= 4

    candidates, distances = tournament.bandwidths[::-1] * to_whole, tournament.distances[::-1]
    noise = 0.5 / sqrt(n)
    # The criterion is flat and noisy at its foot, so the near-ties' centre is the steadier choice.
    tilted = distances - SLACK[0] * noise * np.log(candidates) * (smoother.degree == 2)
    votes = np.exp((tilted.min() - tilted) / (_NEAR_TIE[smoother.degree] * noise))
    bandwidth = float(np.exp(votes @ np.log(candidates) / votes.sum()))
    notes: tuple[str, ...] = ()
    if distances.argmin() == 0 and candidates[0] > RATIO * least:
        notes = ("The criterion still falls at the smallest bandwidth that was tried.",)
    method = f"Yatracos' rule, averaged over {len(halves)} half-samples"
    return Selection(bandwidth, method, candidates, distances, noise, notes)


def _descend(tournament: Tournament, narrow: float, least: float) -> None:
    """Add candidates down to `narrow`, and further while the best is among the last."""
    while True:
        tournament.play_round(least)
        distances, following = tournament.distances, tournament.bandwidths[-1] / RATIO
        has_risen = len(distances) - distances.argmin() > 4
        enough = has_risen and (following < narrow or tournament.nodes > _CHEAP_NODES)
        if enough or following < least or len(distances) > _MOST_CANDIDATES:
            return


def _halves(points: Sample, n: float, rng: np.random.Generator) -> Floats:
    """The masses of random halves of the observations, followed by their complements."""
    splits = 4 if n < 500 else 2
    share = rng.binomial(points.multiplicity, 0.5, (splits, len(points))) / points.multiplicity
    halves = np.concatenate([share, 1 - share]) * points.mass
    return np.asarray(halves / np.maximum(halves.sum(axis=1, keepdims=True), 1e-300))


def _normal_reference(sample: Sample, least: float) -> Selection:
    """The bandwidth of least L1 error for a normal density of the sample's spread."""
    deviations = sample.values - sample.mass @ sample.values
    sd = sqrt(sample.mass @ deviations**2 / max(1 - 1 / sample.size, 0.5))
    low, high = np.interp([0.25, 0.75], np.cumsum(sample.mass) - sample.mass / 2, sample.values)
    bandwidth = 1.0296 * min(sd, 1.5 * (high - low) / 1.349 or sd) * sample.size**-0.2
    note = (
        f"With {sample.size:.3g} effective observations there are too few to hold any out, so the "
        "bandwidth is the one that suits a normal density. The shape is little more than a guess."
    )
    return Selection(max(float(bandwidth), least), "normal reference rule", notes=(note,))
