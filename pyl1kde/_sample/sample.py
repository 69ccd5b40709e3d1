"""The sorted sample that all the numerics work on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._typing import Counts, Floats, Function, Interval, Ints, Mask

# Each pass of `condense` cuts a group that is too wide into this many.
_FAN_OUT = 4
_BATCH = 2**15
# A smaller weight, beside the largest, is raised to this, so that its square does not underflow.
LEAST_WEIGHT = 1e-100


def crowding_levels(count: int) -> Floats:
    """Probabilities from 0 to 1 that crowd towards both tails."""
    return np.asarray(np.sin(np.linspace(0, np.pi / 2, count)) ** 2)


def with_positive_weight(values: Floats, weights: Floats | None) -> tuple[Floats, Floats | None]:
    """The rows that count, and their weights unless those are all equal."""
    if weights is None:
        return values, None
    if (lightest := weights.min()) == 0:
        return with_positive_weight(values[weights > 0], weights[weights > 0])
    return values, None if lightest == weights.max() else weights


@dataclass(frozen=True, eq=False)
class Sample:
    """Ascending points, each with a share of the mass and a count of observations behind it.

    Mass and counts are kept apart because they answer different questions: the mass shapes the
    estimate, and the counts say how noisy it is.

    Attributes
    ----------
    values : ndarray
        The points, in ascending order.
    weights : ndarray or None
        Each point's mass, summing to 1. None means equal masses.
    counts : ndarray or None
        The number of independent observations at each point. None means one each.
    binned : ndarray or None
        Marks the points that stand for distinct values near each other, and not for ties.
    """

    values: Floats
    weights: Floats | None = None
    counts: Counts | None = None
    binned: Mask | None = None

    @classmethod
    def from_data(cls, values: Floats, weights: Floats | None = None) -> "Sample":
        """Sort a copy of the data, dropping rows of zero weight."""
        values, weights = with_positive_weight(values, weights)
        if weights is None:
            return cls(np.sort(values))
        order = np.argsort(values)
        scaled = np.maximum(weights[order] / weights.max(), LEAST_WEIGHT)
        scaled /= scaled.sum()
        return cls(values[order], scaled)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def mass(self) -> Floats:
        """Each point's probability."""
        return np.broadcast_to(1 / len(self), len(self)) if self.weights is None else self.weights

    @cached_property
    def multiplicity(self) -> Counts:
        """Each point's number of observations."""
        return np.broadcast_to(1, len(self)) if self.counts is None else self.counts

    @property
    def ends(self) -> Interval:
        return float(self.values[0]), float(self.values[-1])

    @property
    def is_digest(self) -> bool:
        """Whether every point is a bin, as it is only where the rows have shown no ties."""
        return self.binned is not None and bool(self.binned.all())

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The mean and the variance, with divisor n."""
        centre, sums = float(self.quantile(0.5)), np.zeros(2)
        # In batches, so that no copy of a large sample is made.
        for start in range(0, len(self), _BATCH):
            offsets = self.values[start : start + _BATCH] - centre
            weighted = offsets * self.mass[start : start + _BATCH]
            sums += weighted.sum(), weighted @ offsets
        shift, square = sums.tolist()
        return centre + shift, square - shift * shift

    @property
    def sd(self) -> float:
        """The standard deviation, with divisor n - 1."""
        return float((self.moments[1] / max(1 - 1 / self.size, 0.5)) ** 0.5)

    @cached_property
    def size(self) -> float:
        """Kish's effective number of observations."""
        if self.weights is None:
            return float(self.multiplicity.sum()) if self.counts is not None else float(len(self))
        return float(1 / (self.weights @ self._mass_per_observation))

    @property
    def _mass_per_observation(self) -> Floats:
        return self.mass if self.counts is None else self.mass / self.counts

    @cached_property
    def _cumulative(self) -> Floats:
        return np.cumsum(self.mass)

    def rank(self, p: ArrayLike) -> Ints:
        """The index of the least point at which the distribution function reaches `p`."""
        # The allowance keeps round-off from deciding when p is exactly a step of the function.
        level = np.asarray(p) * (1 - 1e-12)
        if self.weights is None:
            return np.asarray(np.minimum(level * len(self.values), len(self.values) - 1), np.intp)
        return np.asarray(self._cumulative[:-1].searchsorted(level))

    def quantile(self, p: ArrayLike) -> Floats:
        """The least points at which the distribution function reaches `p`."""
        return np.asarray(self.values[self.rank(p)])

    def share_below(self, x: Floats, side: Literal["left", "right"]) -> Floats:
        """The mass below `x`; on the right side, with the mass at it."""
        passed = self.values.searchsorted(x, side)
        if self.weights is None:
            return passed / len(self)
        return np.where(passed > 0, self._cumulative[passed - 1], 0)

    def singly(self) -> "Sample":
        """The sample with a point for each row, for the few rules that need one."""
        return self

    def mapped(self, increasing: Function) -> "Sample":
        """The sample after an increasing map."""
        return Sample(increasing(self.values), self.weights, self.counts, self.binned)

    def subset(self, keep: Mask | Ints | slice) -> "Sample":
        """Some of the points, with their mass scaled back to 1."""
        weights = None if self.weights is None else self.weights[keep] / self.weights[keep].sum()
        counts = None if self.counts is None else self.counts[keep]
        binned = None if self.binned is None else self.binned[keep]
        return Sample(self.values[keep], weights, counts, binned)

    def merged(self, starts: Ints) -> "Sample":
        """Replace each run of points that begins at one of `starts` by its centre of mass."""
        if len(starts) == len(self):
            return self
        ends = np.append(starts[1:], len(self))
        if self.weights is None:
            counts = ends - starts
            mass, centres = counts / len(self), np.add.reduceat(self.values, starts) / counts
        else:
            mass = np.add.reduceat(self.weights, starts)
            centres = np.add.reduceat(self.weights * self.values, starts) / mass
            squares = np.add.reduceat(self.weights * self._mass_per_observation, starts)
            # Kish's count for the run.
            counts = (mass**2 / squares).round(9)
        return Sample(np.clip(centres, self.values[starts], self.values[ends - 1]), mass, counts)

    def in_whole_counts(self, copies: float) -> "Sample":
        """Thin the points until each holds a whole number of observations of `copies` counts."""
        through = np.cumsum(self.multiplicity)
        total = max(round(through[-1] / copies), 2)
        # The allowance keeps round-off from deciding where a point holds exactly a half.
        reached = np.floor(through * (total / through[-1]) + 0.500001)
        # The extremes stay, however light, since edges and maps are placed by them.
        gained = np.diff(reached[:-1].clip(1, total - 1), prepend=0, append=total)
        kept = gained > 0
        # Each stands for its neighbours' mass too, but an extreme may be far from them.
        ends = np.append(0, np.cumsum(gained[kept])) * (through[-1] / total)
        mass = np.diff(np.interp(ends, np.append(0, through), np.append(0, self._cumulative)))
        own = (np.diff(ends) * self._mass_per_observation[kept])[[0, -1]]
        excess = np.maximum(mass[[0, -1]] - own, 0)
        np.add.at(mass, [0, 1, -1, -2], np.outer(excess, [-1, 1]).ravel())
        mass = np.maximum(mass, LEAST_WEIGHT)
        return Sample(self.values[kept], mass / mass.sum(), gained[kept].astype(np.intp))

    def condense(self, width: float, increasing: Function) -> "Sample":
        """Map the sample, after merging runs that span at most `width` on the mapped scale.

        The runs are cut by rank, so the map is applied to few points however many there are.
        """
        starts = run_starts(len(self), width, lambda ranks: increasing(self.values[ranks]))
        return (self if starts is None else self.merged(starts)).mapped(increasing)


def run_starts(rows: int, width: float, value_at: Callable[[Ints], Floats]) -> Ints | None:
    """The first rank of each run that spans at most `width`, or None if the rows are few."""
    length = _FAN_OUT ** int(np.log(rows) / np.log(_FAN_OUT) - 4.5)
    if length <= 1:
        return None
    starts, settled = np.arange(0, rows, length), []
    while length > 1:
        wide = value_at(np.minimum(starts + length, rows) - 1) - value_at(starts) > width
        settled.append(starts[~wide])
        length //= _FAN_OUT
        starts = np.add.outer(length * np.arange(_FAN_OUT), starts[wide]).T.ravel()
        starts = starts[: starts.searchsorted(rows)]
    return np.sort(np.concatenate([*settled, starts]), kind="stable")
