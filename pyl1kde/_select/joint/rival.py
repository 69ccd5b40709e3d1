"""Whether clusters that are smoothed separately beat one matrix, by a penalised log score.

The score is that of held-out rows, and the clusters are fitted again without them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.joint.clusters import Clusters
from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.matrices import Frame, at_least
from pyl1kde._estimate.joint.smoother import Smoother
from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.columns import Columns
from pyl1kde._select.joint.averaged import can_split, least_matrix, thinned, untied
from pyl1kde._select.joint.clusters import find_clusters, improved
from pyl1kde._typing import Floats, Mask
from pyl1kde.transforms import Transform

Maps = tuple[Transform, ...]

# The most rows in which to find clusters, and in which to fit them or to score them.
_SEARCHED, _SCORED = 2500, 8000
_FOLDS = 4
# A kernel's standard deviation over that of its cluster, for one observation, with a price. The
# wide one leaves the cluster all but normal. It mends the tails, which the log score weighs more
# than the L1 error does.
_WIDTHS = {3.0: 4.0, 1.35: 0.0}
# The most log likelihood that one observation can gain or lose, for the same reason.
_MOST_GAIN = 2.5
# The price of each cluster after the first.
_CLUSTER_PRICE = 0.5


class Rival(NamedTuple):
    """Clusters on the scale of `maps`, the kernel's matrix for each, and what they gain."""

    maps: Maps
    clusters: Clusters
    kernels: Floats
    gain: float


def best_rival(
    data: Columns, matrix: Floats, smoothers: dict[Maps, Smoother], rng: np.random.Generator
) -> Rival | None:
    """The clusters that beat the estimate with one `matrix`, if there are any.

    `smoothers` has the scales to try: that of `data` first, and any other if that shows clusters.
    """
    whole = untied(data, rng)
    cloud = thinned(whole, 2 * _SCORED, rng)
    trial = _Trial(data, cloud, whole.size, matrix, smoothers, _folds(len(cloud), rng))
    rivals = []
    for maps in smoothers:
        if not (found := trial.rivals(maps, rng)):
            break
        rivals += found
    return max((each for each in rivals if each.gain > 0), key=lambda r: r.gain, default=None)


def _folds(count: int, rng: np.random.Generator) -> list[Mask]:
    """The rows to hold out in turn. The more rows there are to spare, the fewer turns it takes."""
    size = max(count / _FOLDS, count - _SCORED)
    turns = rng.permutation(count) // size
    return [turns == turn for turn in range(round(min(count, _SCORED) / size))]


@dataclass(frozen=True, eq=False)
class _Trial:
    """Some of `size` observations, on the data's scale, and the `folds` of them to hold out."""

    data: Columns
    cloud: Cloud
    size: float
    matrix: Floats
    smoothers: dict[Maps, Smoother]
    folds: list[Mask]

    def rivals(self, maps: Maps, rng: np.random.Generator) -> list[Rival]:
        """The clusters that this scale shows, with each width of kernel."""
        mapped = self.cloud.mapped(maps)
        if not can_split(bulk := mapped.subset(is_bulk := _is_bulk(mapped))):
            return []
        centre = bulk.points @ bulk.mass
        frame = Frame(centre, np.diag((bulk.points - centre[:, None]) ** 2 @ bulk.mass))
        if not frame.scales.all():
            return []
        inside = replace(bulk, points=frame.enter(bulk.points))
        trains = [~held[is_bulk] for held in self.folds]
        seen = inside.subset(np.logical_or.reduce(trains))
        if len(found := find_clusters(thinned(seen, _SEARCHED, rng))) == 1:
            return []
        if (final := improved(found.shares(seen.points)[0], seen, 20)).score == -np.inf:
            return []
        again = [final.clusters]
        if len(trains) > 1:
            again = [improved(final.shares[:, k], seen.subset(k), 8).clusters for k in trains]
        clusters, *again = (each.leaving(frame) for each in [final.clusters, *again])
        least = least_matrix(self.data._replace(transforms=maps), 2)

        def rival(width: float, price: float) -> Rival:
            def estimate(train: Cloud, fold: int, smoother: Smoother) -> Folded:
                kernels = _kernels(again[fold], width, train.size, least)
                return again[fold].estimate(train, kernels, smoother)

            gains = np.nan_to_num(self._held_out(maps, estimate) - self._simple)
            gain = self._scored.size * gains.clip(-_MOST_GAIN, _MOST_GAIN) @ self._scored.mass
            gain -= price + _CLUSTER_PRICE * (len(clusters) - 1)
            return Rival(maps, clusters, _kernels(clusters, width, self.size, least), float(gain))

        return [rival(*each) for each in _WIDTHS.items()]

    @cached_property
    def _scored(self) -> Cloud:
        return self.cloud.subset(np.concatenate([np.flatnonzero(held) for held in self.folds]))

    @cached_property
    def _simple(self) -> Floats:
        def estimate(train: Cloud, fold: int, smoother: Smoother) -> Folded:
            wider = (self.size / train.size) ** (2 / (train.dimension + 8))
            return smoother.estimate(train, wider * self.matrix)

        return self._held_out(self.data.transforms, estimate)

    def _held_out(self, maps: Maps, estimate: Callable[[Cloud, int, Smoother], Folded]) -> Floats:
        """Each scored point's log density on the data's scale, as the others estimate it."""
        mapped, smoother = self.cloud.mapped(maps), self.smoothers[maps]
        logs = [
            estimate(mapped.subset(~held), fold, smoother).logpdf(mapped.points.compress(held, 1))
            for fold, held in enumerate(self.folds)
        ]
        slopes = sum(t.log_slope(x) for t, x in zip(maps, self._scored.points, strict=True))
        return np.concatenate(logs) + slopes


def _kernels(clusters: Clusters, width: float, size: float, least: Floats) -> Floats:
    factors = width**2 * (size * clusters.weights) ** (-2 / (len(least) + 8))
    return np.array([at_least(each, least) for each in (clusters.covariances.T * factors).T])


def _is_bulk(cloud: Cloud) -> Mask:
    """Mark all but the far outliers, each of which would stretch a cluster."""
    ranks = [len(cloud) // 50, -1 - len(cloud) // 50]
    low, high = np.sort(cloud.points)[:, ranks].T[:, :, None]
    return np.asarray((np.abs(cloud.points - (low + high) / 2) <= 2 * (high - low)).all(axis=0))
