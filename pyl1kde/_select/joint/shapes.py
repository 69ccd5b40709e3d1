"""The shapes of bandwidth matrix worth trying, read from differences between pairs of points."""

from dataclasses import dataclass

import numpy as np

from pyl1kde._estimate.joint.matrices import frame_of, spectral
from pyl1kde._sample.cloud import Cloud, pick
from pyl1kde._typing import Floats

_PAIRS = 12_000
# The shares of the pairs that set the overall shape, and the shape within clusters.
_MOST, _CLOSEST = 0.9, 0.15
# Shapes whose axes differ by less than this factor count as one.
_ALIKE = 1.12


@dataclass(frozen=True, eq=False)
class Shapes:
    """Matrices by name, all with about the determinant of the whole sample's covariance.

    Attributes
    ----------
    finest : ndarray
        The shape within clusters, at that same determinant.
    detail : float
        The scale of a cluster over that of the whole sample: 1 for a normal density.
    """

    matrices: dict[str, Floats]
    finest: Floats
    detail: float

    @classmethod
    def of(cls, cloud: Cloud, rng: np.random.Generator) -> "Shapes":
        rows = pick(cloud.mass, np.sort(rng.random(_PAIRS)))
        others = rng.permutation(rows)
        differences = cloud.points.take(rows, axis=1) - cloud.points.take(others, axis=1)
        differences = differences.compress(rows != others, axis=1) / np.sqrt(2)
        scales = np.array([_scale(row) for row in differences])
        differences = np.clip(differences / scales[:, None], -1e100, 1e100)

        scaled = np.eye(cloud.dimension)
        sphered = _closest_shape(differences, scaled, _MOST, 3)
        clusters = _closest_shape(differences, sphered, _CLOSEST, 8)
        normal = rng.chisquare(cloud.dimension, _PAIRS)
        whole, cluster = (
            _quantile(_squared_lengths(differences, shape), share) / _quantile(normal, share)
            for shape, share in ((sphered, 0.7), (clusters, 0.05))
        )
        units = whole * np.outer(scales, scales)
        distinct: dict[str, Floats] = {}
        for name, shape in (("sphered", sphered), ("scaled", scaled), ("clusters", clusters)):
            if not any(_alike(shape, other) for other in distinct.values()):
                distinct[name] = shape
        matrices = {name: shape * units for name, shape in distinct.items()}
        return cls(matrices, clusters * units, min(float(np.sqrt(cluster / whole)), 1))


def _quantile(values: Floats, share: float) -> float:
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank])


def _scale(differences: Floats) -> float:
    """A standard deviation that neither outliers nor ties can sway."""
    return _quantile(np.abs(differences[differences != 0]), 0.6827)


def _squared_lengths(differences: Floats, shape: Floats) -> Floats:
    return np.asarray((np.linalg.inv(shape) @ differences * differences).sum(axis=0))


def _closest_shape(differences: Floats, shape: Floats, share: float, rounds: int) -> Floats:
    """The covariance of the closest pairs, with "closest" judged by the last round's answer.

    Close pairs lie in one cluster, so this finds the clusters' shape without finding the clusters
    (Art, Gnanadesikan and Kettenring, 1982). The result has determinant 1.
    """
    for _ in range(rounds):
        lengths = _squared_lengths(differences, shape)
        close = differences.compress(lengths <= _quantile(lengths, share), axis=1)
        # The maps can leave two columns all but collinear.
        shape = spectral(lambda values: np.maximum(values / values[-1], 1e-10), close @ close.T)
        shape /= np.linalg.det(shape) ** (1 / len(shape))
    return shape


def _alike(one: Floats, other: Floats) -> bool:
    ratios = np.linalg.eigvalsh(frame_of(one).enter_matrix(other))
    return bool(ratios[-1] < _ALIKE**2 * ratios[0])
