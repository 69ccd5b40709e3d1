"""The parts of a joint fit that are smoothed separately, and the rows that each one takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.joint.clusters import Clusters
from pyl1kde._estimate.joint.strata import by_key
from pyl1kde._sample.cloud import Cloud, in_canonical_order
from pyl1kde._typing import Floats, Ints

#: In a part's key, this stands for any value at all.
ANY = np.inf


@dataclass(frozen=True, eq=False)
class Part:
    """How one stratum is smoothed, or the pool from which the thin strata borrow.

    Attributes
    ----------
    key : ndarray
        The stratum's key. A pool has `ANY` for each variable that is not free in it.
    kernels : ndarray
        A matrix for each cluster, over the free variables, before ``adjust``.
    """

    key: Floats
    degree: int
    clusters: Clusters
    kernels: Floats

    @property
    def free(self) -> Ints:
        return np.flatnonzero(np.isnan(self.key))


def pool_key(key: Floats) -> Floats:
    return np.where(np.isnan(key), np.nan, ANY)


class Layout(NamedTuple):
    """Rows, and each stratum's key with the places of its rows."""

    cloud: Cloud
    strata: list[tuple[Floats, Ints]]

    @classmethod
    def of(cls, cloud: Cloud, atoms: Sequence[Sequence[float]]) -> "Layout":
        if not any(atoms):
            return cls(cloud, [(np.full(cloud.dimension, np.nan), np.arange(len(cloud)))])
        return cls(cloud, list(by_key(cloud.points, atoms)))

    def own(self, key: Floats, index: Ints) -> Cloud:
        """The free variables of one stratum's rows."""
        rows = self.cloud.subset(index)
        return Cloud(rows.points[np.isnan(key)], rows.mass, rows.squares)

    def pool(self, key: Floats) -> Cloud:
        """Those variables in every row in which they are all free."""
        free = np.isnan(key)
        index = np.concatenate([rows for k, rows in self.strata if np.isnan(k[free]).all()])
        return in_canonical_order(self.cloud.points[free].T[index], self.cloud.mass[index])
