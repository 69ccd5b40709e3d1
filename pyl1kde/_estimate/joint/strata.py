"""A joint distribution with atoms: a stratum for each way in which rows lie on them.

A stratum's key holds an atom's value for each variable that is fixed in it, and NaN for each that
is free. The density is the probability of the fixed values times the density of the free ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.joint.folded import blend
from pyl1kde._estimate.joint.mapped import JointEstimate, height_enclosing, log_heights
from pyl1kde._sample.cloud import distinct_cells
from pyl1kde._sample.tally import find
from pyl1kde._typing import Floats, Ints


class Stratum(NamedTuple):
    """A key, its probability, and the distribution of the free variables if there are any."""

    key: Floats
    share: float
    estimate: JointEstimate | None

    @property
    def free(self) -> Ints:
        return np.flatnonzero(np.isnan(self.key))


def by_key(points: Floats, atoms: Sequence[Sequence[float]]) -> Iterator[tuple[Floats, Ints]]:
    """Each key that occurs, with the places of its points. `atoms` ascend in each variable."""
    if not points.size:
        return
    cell, distinct = _cells(points, atoms)
    order = np.argsort(cell, kind="stable")
    keys = [np.append(a, np.nan)[c] for a, c in zip(atoms, distinct.astype(int), strict=True)]
    groups = np.split(order, np.bincount(cell).cumsum()[:-1])
    yield from zip(np.transpose(keys), groups, strict=True)


def count_keys(points: Floats, atoms: Sequence[Sequence[float]]) -> int:
    return int(_cells(points, atoms)[1].shape[1])


def _cells(points: Floats, atoms: Sequence[Sequence[float]]) -> tuple[Ints, Floats]:
    # Round-off does not count, so long as it is small beside the spacing of the atoms.
    codes = [
        find(x, np.array(each), float(np.ptp(each)) if len(each) > 1 else np.inf)
        for x, each in zip(points, atoms, strict=True)
    ]
    return distinct_cells(np.array(codes, float))


@dataclass(frozen=True, eq=False)
class Strata:
    """Strata with distinct keys. Its methods expect NumPy's floating-point warnings to be off."""

    members: tuple[Stratum, ...]

    @classmethod
    def of(cls, distribution: "Strata | JointEstimate") -> "Strata":
        """Any joint distribution as strata, of which one with no atoms has one."""
        if isinstance(distribution, Strata):
            return distribution
        return cls((Stratum(np.full(len(distribution.transforms), np.nan), 1.0, distribution),))

    @classmethod
    def merging(cls, strata: Sequence[Stratum]) -> "Strata":
        """Add the strata that have one key, and scale the shares to a sum of 1."""
        alike: dict[bytes, list[Stratum]] = {}
        for stratum in strata:
            alike.setdefault(key_name(stratum.key), []).append(stratum)
        total = sum(stratum.share for stratum in strata)
        return cls(tuple(_sum(each, total) for each in alike.values()))

    @property
    def plainest(self) -> "Strata | JointEstimate":
        """The inverse of `of`."""
        estimate = self.members[0].estimate
        return estimate if estimate is not None and np.isnan(self.keys).all() else self

    @property
    def line(self) -> "Strata":
        """The strata of a single variable, with all of its mass in their members."""
        return self

    @cached_property
    def keys(self) -> Floats:
        return np.array([stratum.key for stratum in self.members])

    @cached_property
    def shares(self) -> Floats:
        return np.array([stratum.share for stratum in self.members])

    @cached_property
    def atoms(self) -> list[dict[float, float]]:
        """For each variable, the probability of each of its atoms, in ascending order."""
        return [
            {at: float(self.shares[x == at].sum()) for at in np.unique(x[~np.isnan(x)]).tolist()}
            for x in self.keys.T
        ]

    @cached_property
    def _by_name(self) -> dict[bytes, Stratum]:
        return {key_name(stratum.key): stratum for stratum in self.members}

    def with_key(self, key: Floats) -> Stratum | None:
        return self._by_name.get(key_name(key))

    def logpdf(self, points: Floats) -> Floats:
        values = np.full(points.shape[1], -np.inf)
        for key, index in by_key(points, [list(each) for each in self.atoms]):
            if stratum := self.with_key(key):
                values[index] = np.log(stratum.share)
                if stratum.estimate is not None:
                    values[index] += stratum.estimate.logpdf(points[np.ix_(stratum.free, index)])
        return np.where(np.isnan(points).any(axis=0), np.nan, values)

    log_likelihoods = logpdf

    def pdf(self, points: Floats) -> Floats:
        return np.exp(self.logpdf(points))

    @property
    def uniforms(self) -> int:
        """The number of uniform draws that make one draw."""
        return len(self.keys.T) + 2

    def draw(self, levels: Floats) -> Floats:
        order, points = np.argsort(levels[0]), np.empty((self.keys.shape[1], levels.shape[1]))
        groups = np.split(order, levels[0, order].searchsorted(self.shares.cumsum()[:-1]))
        for stratum, index in zip(self.members, groups, strict=True):
            points[:, index] = stratum.key[:, None]
            if stratum.estimate is not None and len(index):
                own = levels[1 : 1 + stratum.estimate.uniforms, index]
                points[np.ix_(stratum.free, index)] = stratum.estimate.draw(own)
        return points

    def marginal(self, variables: list[int]) -> "Strata":
        """The distribution of some of the variables."""
        strata = []
        for stratum in self.members:
            free = stratum.free.tolist()
            kept = [free.index(axis) for axis in variables if axis in free]
            estimate = stratum.estimate.marginal(kept) if stratum.estimate and kept else None
            strata.append(Stratum(stratum.key[variables], stratum.share, estimate))
        return Strata.merging(strata)

    def conditional(self, variables: list[int], values: Floats) -> "Strata":
        """The distribution of the other variables, given values whose density is positive."""
        ((key, _),) = by_key(values[:, None], [list(self.atoms[axis]) for axis in variables])
        at, free_given = values[np.isnan(key)], np.array(variables)[np.isnan(key)]
        logs, parts = [], []
        for stratum in self.members:
            if key_name(stratum.key[variables]) != key_name(key):
                continue
            log, estimate = np.log(stratum.share), stratum.estimate
            if estimate is not None and len(at):
                given = stratum.free.searchsorted(free_given).tolist()
                log += estimate.marginal(given).logpdf(at[:, None])[0]
                is_left = len(given) < len(stratum.free)
                estimate = estimate.conditional(given, at) if is_left else None
            logs.append(log)
            parts.append((np.delete(stratum.key, variables), estimate))
        shares = np.exp(np.array(logs) - max(logs)).tolist()
        pairs = zip(parts, shares, strict=True)
        return Strata.merging([Stratum(k, share, e) for (k, e), share in pairs if share > 1e-100])

    @cached_property
    def _widest(self) -> tuple[float, Floats]:
        """The share of the strata with the most free variables, and the log heights in them."""
        free = np.isnan(self.keys).sum(axis=1)
        widest = Strata.merging([self.members[i] for i in np.flatnonzero(free == free.max())])
        return float(self.shares[free == free.max()].sum()), log_heights(widest)

    def hdr_level(self, level: float) -> float:
        """The height that bounds the region, among the strata with the most free variables.

        The others have no volume beside those, so they are in the region first.
        """
        share, logs = self._widest
        if (lacking := level - (1 - share)) <= 0:
            return np.inf
        return share * height_enclosing(logs, lacking / share)


def key_name(key: Floats) -> bytes:
    """A key in a form that can be looked up, which NaN cannot."""
    return np.where(np.isnan(key), -np.inf, key + 0.0).tobytes()


def _sum(alike: list[Stratum], total: float) -> Stratum:
    shares, (key, _, estimate) = np.array([each.share for each in alike]), alike[0]
    if estimate is not None and len(alike) > 1:
        mapped = blend([each.estimate.mapped for each in alike if each.estimate], shares)
        estimate = JointEstimate(estimate.transforms, mapped, estimate.bounds)
    return Stratum(key, float(shares.sum()) / total, estimate)
