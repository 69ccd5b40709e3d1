"""The map for periodic data: von Mises mixtures of growing size, averaged by their evidence."""

from math import log, tau
from typing import NamedTuple

import numpy as np

from pyl1kde._input.circle import Circle
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats
from pyl1kde.transforms.circular import VonMisesScores

_MOST_COMPONENTS = 10
# The rows are merged into runs by rank and by length, this many of each.
_RUNS = 96
# A larger sample would weigh differences that those runs cannot measure.
_MOST_SCORED = 50_000
# A component's price in log likelihood is the first of these, plus the second times log n.
_PRICE = 2.0, 0.5
# A mixture with less of the vote than this is left out of the average.
_LEAST_VOTE = 0.03
# The uniform part has at least this many observations, which keeps the map invertible.
_LEAST_FLAT = 0.05
_NEIGHBOURS = 4
_STEPS_IN_HEAT, _MOST_STEPS = 12, 150


class _Runs(NamedTuple):
    """For each run of rows: its observations, its mean as a complex number, and a squared reach."""

    counts: Floats
    means: np.ndarray
    reaches: Floats


class _Mixtures(NamedTuple):
    """Rows of mixtures of one size, in radians. The weight that is left over is uniform."""

    weights: Floats
    means: Floats
    kappas: Floats

    def row(self, place: int) -> "_Mixtures":
        return _Mixtures(*(each[place : place + 1] for each in self))


def choose_scores(draws: Sample, turn: Circle, finest: float) -> VonMisesScores:
    """`draws` lie within `turn`, and show no detail under the length `finest`."""
    n = min(draws.size, _MOST_SCORED)
    runs, price = _in_runs(draws, turn, n), _PRICE[0] + _PRICE[1] * log(n)
    least = max(float(turn.radians(np.array(finest))) ** 2 / 2, 1e-14)
    found, merits = [_Mixtures(*np.empty((3, 1, 0)))], [0.0]
    while len(found) <= _MOST_COMPONENTS and len(merits) - np.argmax(merits) <= 2:
        starts, scores = _improved(_grown(found[-1], runs), runs, least, _STEPS_IN_HEAT)
        best, scores = _improved(starts.row(int(scores.argmax())), runs, least, _MOST_STEPS)
        # The first component has a weight of nearly 1, and so a parameter fewer.
        merits.append(scores.item() - price * (len(found) - 1 / 3))
        found.append(best)
    votes = np.exp(np.array(merits) - max(merits))
    is_kept = votes > _LEAST_VOTE * votes.sum()
    # A trace of the best mixture stays, so that even a flat fit has a direction.
    is_kept[1 + votes[1:].argmax()] = True
    votes = is_kept * np.maximum(votes, 1e-4)
    parts = zip(found, votes / votes.sum(), strict=True)
    weights, means, kappas = np.hstack([np.vstack([v * w, m, k]) for (w, m, k), v in parts if v])
    scale = turn.period / tau
    columns = weights, means % tau * scale, scale / np.sqrt(kappas)
    weights, means, sds = (tuple(column.tolist()) for column in columns)
    return VonMisesScores(weights, means, sds, turn.period)


def _in_runs(draws: Sample, turn: Circle, n: float) -> _Runs:
    levels, x = np.arange(_RUNS) / _RUNS, draws.values
    starts = np.union1d(draws.rank(levels), x.searchsorted(x[0] + (x[-1] - x[0]) * levels))
    mass = np.add.reduceat(draws.mass, starts)
    means = np.add.reduceat(draws.mass * np.exp(1j * turn.radians(x)), starts) / mass
    beside = draws.quantile(
        (np.cumsum(mass) - mass / 2 + np.array([[-1], [1]]) * _NEIGHBOURS / n).clip(0, 1)
    )
    return _Runs(n * mass, means, turn.radians(beside[1] - beside[0]).clip(0, 2) ** 2 / 8)


def _heights(mixtures: _Mixtures, runs: _Runs) -> tuple[Floats, Floats]:
    """Each component's part of the density at each run, and the whole, both times 2 pi."""
    from scipy.special import i0e

    weights, means, kappas = mixtures
    cosines = (np.exp(-1j * means)[..., None] * runs.means).real
    parts = (weights / i0e(kappas))[..., None] * np.exp(kappas[..., None] * (cosines - 1))
    return parts, parts.sum(axis=1) + 1 - weights.sum(axis=1, keepdims=True)


def _grown(last: _Mixtures, runs: _Runs) -> _Mixtures:
    """Starts with one more component: each old one split, or a new one where rows are in excess."""
    (weights,), (means,), (kappas,) = last
    n, size, starts = runs.counts.sum(), len(weights), []
    for k in range(size):
        halves, apart = np.append(weights, weights[k] / 2), 0.7 / np.sqrt(1 + kappas[k])
        halves[k] /= 2
        for shift, factors in ((apart, (2, 2)), (0, (0.4, 3))):
            places, widths = np.append(means, means[k] + shift), np.append(kappas, kappas[k])
            places[k] -= shift
            widths[[k, -1]] *= factors
            starts.append((halves, places, widths))
    angles, ratios = np.angle(runs.means), runs.counts / _heights(last, runs)[1][0]
    distances = 1 - np.cos(angles - angles[:, None])
    spread = max(1 - abs(runs.counts @ runs.means) / n, 1e-14)
    for kappa in np.array([1, 8, 64, 512]) / spread:
        bumps = np.exp(-kappa * distances)
        excess = (bumps @ ratios) * np.sqrt(tau * kappa) / n - 1
        place = (excess * np.sqrt(bumps @ runs.counts)).argmax()
        share = 0.15 if size else 0.7
        grown = np.append(weights * (1 - share), 0.9 * share)
        starts.append((grown, np.append(means, angles[place]), np.append(kappas, kappa)))
    if not size:
        starts.append(([1 - _LEAST_FLAT / n], [np.angle(runs.counts @ runs.means)], [1 / spread]))  # type: ignore[arg-type]
    return _Mixtures(*np.array(starts).transpose(1, 0, 2))


def _improved(
    mixtures: _Mixtures, runs: _Runs, least: float, steps: int
) -> tuple[_Mixtures, Floats]:
    """Steps of the EM algorithm, and each mixture's log likelihood over the uniform one's."""
    from scipy.special import i0e, i1e

    n, scores = runs.counts.sum(), np.array(-np.inf)
    terms = np.column_stack(
        [np.ones(len(runs.counts)), runs.means.real, runs.means.imag, runs.reaches]
    )
    for _ in range(steps):
        parts, whole = _heights(mixtures, runs)
        before, scores = scores, np.log(whole) @ runs.counts
        if np.abs(scores - before).max() < 2e-3:
            break
        held, cosines, sines, reaches = ((parts * (runs.counts / whole)[:, None]) @ terms).T
        held = held + 1e-9
        # One more observation, as far off as the rows' neighbours are, stops a fall onto a few.
        spread = (held - np.hypot(cosines, sines) + reaches / held) / held
        length = (1 - np.maximum(spread, least)).clip(1e-3, 1)
        kappas = length * (2 - length**2) / (1 - length**2)
        # A step of Newton's corrects that guess, where it has the digits to.
        reached = i1e(kappas) / i0e(kappas)
        slope = 1 - reached / kappas - reached**2
        kappas = np.where(kappas < 1e3, kappas + (length - reached) / slope, kappas)
        weights = held / (n + _LEAST_FLAT)
        mixtures = _Mixtures(weights.T, np.arctan2(sines, cosines).T, kappas.T)
    return mixtures, scores
