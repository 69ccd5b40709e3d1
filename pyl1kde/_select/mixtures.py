"""A small normal mixture for a sample, grown by splitting components while the BIC improves."""

from math import log
from typing import NamedTuple

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats

MOST_COMPONENTS = 12
_GROUPS = 384
_MOST_STEPS = 100
# A trial ends if this many steps like its last would leave it behind.
_PATIENCE = 40
# A component holds at least this many observations, or it would fit a chance clump.
_FEWEST_OBSERVATIONS = 8


class Mixture(NamedTuple):
    """Rows of weights, means and standard deviations, with the log likelihood less BIC's price."""

    table: Floats
    score: float


class _Groups(NamedTuple):
    """Runs of the sample: rows of the mean of 1, x and x² in each, and of those times its mass."""

    powers: Floats
    sums: Floats
    size: float
    finest: float

    @property
    def mass(self) -> Floats:
        return np.asarray(self.sums[0])


def fit_mixture(sample: Sample, valleys: Floats, finest: float) -> Floats:
    """Start with a component between each two `valleys`. None is narrower than `finest`.

    The result has rows of weights, means and standard deviations, and may be empty.
    """
    centre, scale = sample.moments[0], sample.moments[1] ** 0.5
    z, mass = (sample.values - centre) / scale, sample.mass
    starts = np.unique(sample.rank(np.sin(np.linspace(0, np.pi / 2, _GROUPS, endpoint=False)) ** 2))
    # No run may straddle a gap between clusters.
    starts = np.union1d(np.append(0, starts), sample.values.searchsorted(valleys))
    sums = np.add.reduceat([mass, mass * z, mass * z * z], starts, axis=1)
    groups = _Groups(sums / sums[0], sums, sample.size, finest / scale)

    basins = ((valleys - centre) / scale).searchsorted(groups.powers[1])
    best = _improved(_from_shares(basins == np.unique(basins)[:, None], groups), groups)
    while best.table.shape[1] < MOST_COMPONENTS:
        leader = best
        for each in _neighbours(best.table, groups):
            leader = max(leader, _improved(each, groups, leader.score), key=lambda fit: fit.score)
        if leader.score <= best.score + 0.5:
            break
        best = leader
    if not np.isfinite(best.score):
        return np.empty((3, 0))
    table = best.table[:, best.table[1].argsort()] * [[1], [scale], [scale]]
    table[1] += centre
    return np.asarray(table)


def _neighbours(table: Floats, groups: _Groups) -> list[Floats]:
    """The mixture with its worst component split, with a broad one added, and without its least."""
    shares, _ = _shares(table, groups)
    z = (groups.powers[1] - table[1][:, None]) / table[2][:, None]
    skew, kurtosis = (shares * z * z * np.array([z, z * z])) @ groups.mass / table[0]
    worst = (table[0] * (skew**2 / 6 + (kurtosis - 3) ** 2 / 24)).argmax()
    halves = np.vstack([shares, shares[worst] * (z[worst] > 0)])
    halves[worst] -= halves[-1]
    tables = [
        _from_shares(halves, groups),
        np.hstack([table * [[0.6], [1], [0.6]], np.array([[0.4], [0], [1]])]),
    ]
    return tables + [np.delete(table, table[0].argmin(), axis=1)] * (table.shape[1] > 2)


def _shares(table: Floats, groups: _Groups) -> tuple[Floats, float]:
    """Each component's share of each group, and the mean log likelihood."""
    weights, means, sds = table[0], table[1], table[2]
    curvatures = -0.5 / (sds * sds)
    halved = means * curvatures
    terms = np.array([np.log(weights / sds) + means * halved, -2 * halved, curvatures])
    shares = terms.T @ groups.powers
    top = np.maximum.reduce(shares)
    shares -= top
    np.exp(shares, out=shares)
    totals = np.add.reduce(shares)
    shares /= totals
    return shares, float(groups.mass @ (np.log(totals) + top))


def _from_shares(shares: Floats, groups: _Groups) -> Floats:
    table = groups.sums @ shares.T
    table[0] += 1e-300
    table[1:] /= table[0]
    table[2] = np.sqrt(np.maximum(table[2] - table[1] ** 2, groups.finest**2 + 1e-14))
    return table


def _improved(table: Floats, groups: _Groups, to_beat: float = -np.inf) -> Mixture:
    """EM, until a step gains next to nothing, or too little to reach the score `to_beat`.

    Each step goes further than EM's own while that pays (Salakhutdinov and Roweis, 2003).
    """
    price, stride = 1.5 * table.shape[1] * log(groups.size), 1.0
    shares, mean = _shares(table, groups)
    for _ in range(_MOST_STEPS):
        plain = _from_shares(shares, groups)
        ahead = table * (plain / table) ** stride
        ahead[0] /= ahead[0].sum()
        ahead[1] = table[1] + stride * (plain[1] - table[1])
        ahead[2] = np.maximum(ahead[2], groups.finest)
        found, reached = _shares(ahead, groups)
        if stride > 1 and not reached > mean:
            stride = 1.0
            continue
        gain, table, shares, mean = reached - mean, ahead, found, reached
        is_hopeless = groups.size * (mean + _PATIENCE * gain) - price < to_beat
        if not gain * min(groups.size, 20_000) > 0.003 or (is_hopeless and stride > 3):
            break
        stride *= 1.5
    is_sound = table[0].min() * groups.size >= _FEWEST_OBSERVATIONS
    return Mixture(table, groups.size * mean - price if is_sound else -np.inf)
