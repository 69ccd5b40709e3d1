"""A small normal mixture for points, grown by splitting clusters while the BIC improves."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.joint.clusters import Clusters, shared_out
from pyl1kde._estimate.joint.matrices import frame_of
from pyl1kde._estimate.joint.quadratics import inverted, log_normals, products, unpacked
from pyl1kde._sample.cloud import Cloud
from pyl1kde._typing import Floats, Mask

MOST_CLUSTERS = 12
# A cluster holds at least this many observations for each variable, or it would fit a chance clump.
_FEWEST_PER_VARIABLE = 4
# A cluster's shape is shrunk to the one that all share, which weighs as this many rows.
_PRIOR_COUNT = 4
# The steps of EM for which each split is tried, and the most for the best one.
_TRIAL_STEPS, _MOST_STEPS = 4, 60
# The gain in log likelihood at which EM stops, and the factor by which its steps lengthen.
_LEAST_GAIN, _LENGTHENING = 0.05, 1.4
# A split is tried only if its moment is this large, on about the scale of a chi-square. So rows
# that look normal cost next to no time.
_LEAST_FLAW = 6
# On the way to many like clusters, a few splits in a row can gain nothing.
_PATIENCE = 2


class Scored(NamedTuple):
    """Clusters, with their share of each point, and their log likelihood less the BIC's price."""

    clusters: Clusters
    shares: Floats
    score: float


def _price(clusters: int, cloud: Cloud) -> float:
    """What the BIC asks for so many clusters."""
    d = cloud.dimension
    return clusters * (d + 1) * (d + 2) / 4 * log(cloud.size)


def find_clusters(cloud: Cloud) -> Clusters:
    """The best mixture that is found, for points of about unit scale with no far outliers."""
    best = last = improved(np.ones((1, len(cloud))), cloud, 1)
    while len(last.clusters) < min(len(best.clusters) + _PATIENCE, MOST_CLUSTERS):
        trials = [improved(shares, cloud, _TRIAL_STEPS) for shares in _splits(last, cloud)]
        if not trials:
            break
        last = improved(max(trials, key=lambda each: each.score).shares, cloud)
        if last.score == -np.inf:
            break
        best = max(best, last, key=lambda each: each.score)
    # A later split can leave an earlier one idle.
    while len(best.clusters) > 2:
        if (fewer := improved(_merged(best.shares, cloud), cloud)).score < best.score:
            break
        best = fewer
    return best.clusters


def improved(shares: Floats, cloud: Cloud, steps: int = _MOST_STEPS) -> Scored:
    """EM from each cluster's share of each point, until a step gains next to nothing.

    Steps lengthen while they gain (Salakhutdinov and Roweis, 2003).
    """
    terms, total, stretch = products(cloud.points), -np.inf, 1.0
    weighted = (terms * cloud.mass).T
    sums = shares @ weighted
    for _ in range(steps):
        plain = shares @ weighted
        moved = plain + (stretch - 1) * (plain - sums)
        tried = _from_moments(unpacked(moved), cloud)
        precisions, log_determinants = inverted(tried.covariances)
        peaks = np.log(tried.weights) - log_determinants / 2
        parts, logs = shared_out(log_normals(tried.means.T, precisions, peaks) @ terms)
        likelihood = cloud.size * float(logs @ cloud.mass)
        gains = likelihood > total + _LEAST_GAIN
        if gains or stretch == 1:
            clusters, shares, sums, total = tried, parts, moved, likelihood
        if not gains and stretch == 1:
            break
        stretch = stretch * _LENGTHENING if gains else 1.0
    is_filled = clusters.weights.min() * cloud.size >= _FEWEST_PER_VARIABLE * cloud.dimension
    return Scored(clusters, shares, total - _price(len(clusters), cloud) if is_filled else -np.inf)


def _from_moments(sums: Floats, cloud: Cloud) -> Clusters:
    d = cloud.dimension
    weights = sums[:, 0, 0]
    means = sums[:, 0, 1:] / weights[:, None]
    own = sums[:, 1:, 1:] / weights[:, None, None] - means[:, :, None] * means[:, None]
    own += 1e-10 * np.eye(d)
    # Each keeps its size, so that a narrow cluster beside a broad one stays narrow.
    sizes = np.linalg.det(own)[:, None, None] ** (1 / d)
    shared = (own / sizes).T @ weights
    doubt = (_PRIOR_COUNT / (_PRIOR_COUNT + weights * cloud.size))[:, None, None]
    shared /= np.linalg.det(shared) ** (1 / d)
    return Clusters(weights, means, own + doubt * (sizes * shared - own))


def _splits(found: Scored, cloud: Cloud) -> Iterator[Floats]:
    """The shares after each of a few ways to split the clusters that look least normal."""
    clusters, ways = found.clusters, []
    for place, share in enumerate(found.shares):
        z = frame_of(clusters.covariances[place]).enter(
            cloud.points - clusters.means[place, :, None]
        )
        mass = share * cloud.mass
        ways += [(flaw, place, side) for flaw, side in _ways(z, mass / mass.sum(), mass.sum())]
    ways = [way for way in ways if way[0] * cloud.size > _LEAST_FLAW]
    for _, place, side in sorted(ways, key=lambda way: -way[0])[:3]:
        shares = np.vstack([found.shares, found.shares[place] * np.where(side, 0.99, 0.01)])
        shares[place] -= shares[-1]
        yield shares


def _ways(z: Floats, mass: Floats, weight: float) -> Iterator[tuple[float, Mask]]:
    """Ways to part standardised points, each with the size of the moment that suggests it."""
    d, squares = len(z), (z * z).sum(axis=0)
    # Two clusters side by side lie along an axis of the fourth moments, or of the third.
    axes = np.linalg.eigh((z * (mass * squares)) @ z.T)[1].T
    skew = z @ (mass * squares)
    along = np.vstack([axes, skew / (np.linalg.norm(skew) + 1e-300), np.eye(d)]) @ z
    second = along * along
    third, fourth = (second * along) @ mass, (second * second) @ mass
    # Pearson's bound on the fourth moment is met by two points, and a normal curve is 2 above it.
    flaws = third**2 / 6 + np.log(np.clip(fourth - third**2 - 1, 1e-9, 2) / 2) ** 2 / 6
    best = flaws.argmax()
    yield weight * flaws[best], along[best] > third[best] / 2
    yield weight * float(mass @ squares**2 / (d * (d + 2)) - 1) ** 2 / 2, squares > d
    if d > 1:
        # Clusters that cross have one centre, and differ in the sign of some quadratic form.
        forms = (z[:, None] * z - np.eye(d)[:, :, None] * squares / d).reshape(d * d, -1)
        variances, directions = np.linalg.eigh((forms * mass) @ forms.T)
        yield weight * (variances[-1] / 2 - 1) ** 2 / 4, directions[:, -1] @ forms > 0


def _merged(shares: Floats, cloud: Cloud) -> Floats:
    """The shares with the two clusters that overlap most as one."""
    overlaps = (shares * cloud.mass) @ shares.T
    lengths = np.sqrt(overlaps.diagonal())
    one, other = divmod(
        int(np.triu(overlaps / lengths / lengths[:, None], 1).argmax()), len(shares)
    )
    return np.vstack([np.delete(shares, [one, other], axis=0), shares[one] + shares[other]])
