"""The map for periodic data: von Mises mixtures of growing size, averaged by their evidence."""

from math import lgamma, log, tau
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
# The components are drawn towards one width and one weight, as by this many observations each.
_ONE_WIDTH, _ONE_WEIGHT = 3.0, 6.0
# That leaves them less freedom, so each after the first gets back this much of its price.
_REBATE = 1.5
# The evidence is divided by this, since the truth is seldom any one of the mixtures.
_TEMPERATURE = 1.5
# A mixture with less of the vote than this is left out of the average.
_LEAST_VOTE = 0.03
# The uniform part has this many observations, which keeps the map invertible.
_FLAT = 0.05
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
    runs = _in_runs(draws, turn, n)
    least = max(float(turn.radians(np.array(finest))) ** 2 / 2, 1e-14)
    found, merits = [_Mixtures(*np.empty((3, 1, 0)))], [0.0]
    while len(found) <= _MOST_COMPONENTS and len(merits) - max(int(np.argmax(merits)), 2) <= 2:
        starts, scores = _improved(_grown(found[-1], runs), runs, least, _STEPS_IN_HEAT)
        scores = scores - _prices(starts, runs)
        best, scores = _improved(starts.row(int(scores.argmax())), runs, least, _MOST_STEPS)
        merits.append((scores - _prices(best, runs)).item())
        found.append(best)
    votes = np.exp((np.array(merits) - max(merits)) / _TEMPERATURE)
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


def _prices(mixtures: _Mixtures, runs: _Runs) -> Floats:
    """The log of how much narrower the data make each parameter than it could have been."""
    from scipy.special import i0e, i1e

    (weights, _, kappas), n = mixtures, runs.counts.sum()
    size, lengths = weights.shape[1], i1e(kappas) / i0e(kappas)
    room = min(1, 2 * (1 - abs(runs.counts @ runs.means) / n) + 1e-14)
    places = 1 + tau * room * n * weights * kappas * lengths
    widths = 1 + n * weights * lengths**2
    shares = (size - 1) * log(n / tau) - np.log(weights).sum(axis=1)
    prices = (
        (np.log(places * widths).sum(axis=1) + shares) / 2 - lgamma(size + 1) - lgamma(size) / 2
    )
    return np.asarray(prices - _REBATE * (size - 1))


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
    """Starts with one more component: each old one split, a new one where rows are in
    excess, or all of them evenly spaced."""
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
        share = 0.15 if size else 1
        grown = np.append(weights * (1 - share), share * (1 - 1 / n))
        starts.append((grown, np.append(means, angles[place]), np.append(kappas, kappa)))
    count = size + 1
    phase = np.angle(runs.counts @ np.exp(1j * count * angles))
    evenly = (phase + tau * np.arange(count)) / count
    starts.append((np.full(count, (1 - 1 / n) / count), evenly, np.full(count, count**2 / spread)))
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
        logs = np.log(spread.clip(least, 1))
        apart = logs - logs.mean(axis=0)
        pull = _ONE_WIDTH / (1 + apart**2)
        length = 1 - np.exp(logs - apart * pull / (held / 2 + pull))
        # Noise lengthens a resultant, and this takes that out again.
        length = (length**2 / np.sqrt(length**2 + (1 - length**2) / held)).clip(1e-3, 1 - least)
        kappas = length * (2 - length**2) / (1 - length**2)
        # A step of Newton's corrects that guess, where it has the digits to.
        reached = i1e(kappas) / i0e(kappas)
        slope = 1 - reached / kappas - reached**2
        kappas = np.where(kappas < 1e3, kappas + (length - reached) / slope, kappas)
        weights = (held + _ONE_WEIGHT) / (held + _ONE_WEIGHT).sum(axis=0) * (1 - _FLAT / n)
        mixtures = _Mixtures(weights.T, np.arctan2(sines, cosines).T, kappas.T)
    return mixtures, scores
