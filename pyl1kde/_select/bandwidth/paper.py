"""The minimum distance bandwidth as Devroye and Lugosi (1996) define it."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from math import floor, log, log1p, sqrt
from numbers import Integral
from typing import Literal

import numpy as np

from pyl1kde._estimate.kernels import Kernel, get_kernel
from pyl1kde._input.scalars import as_positive
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.cells import line_distances
from pyl1kde._select.bandwidth.criterion import MAX_CANDIDATES
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats, Ints

# Distances this close are equal but for the round-off of sums in single precision.
_TIE = 2e-5


@dataclass(frozen=True, kw_only=True)
class MinimumDistance:
    """Devroye and Lugosi's bandwidth selector, to be passed as ``fit(bw=...)``.

    It holds out `m` of the n points at random, makes kernel estimates from the rest on a geometric
    grid of bandwidths, and picks the one with the least Yatracos distance.

    Parameters
    ----------
    m : int, optional
        The number of points held out. By default n^0.9 / 2.
    a, b : float, optional
        The range of bandwidths, as multiples of the median distance between two training points.
        By default 1 / (n log n) and log n.
    c : float
        Each bandwidth is 1 + c / sqrt(n) times the one before.
    ties : {"smallest", "largest"}
        Which bandwidth wins among those at the least distance.
    refit : bool
        Whether the final estimate uses all n points, or only the n - m training points.
    kernel : str
        The kernel to use if ``fit`` is given none.

    See Also
    --------
    yatracos_distances : The criterion alone.

    Notes
    -----
    The grid may hold at most 256 bandwidths, which the defaults reach at about n = 187,000.
    Weights enter the estimates and the held-out shares, but not the split or the range.

    Examples
    --------
    >>> from pyl1kde import L1KDE
    >>> x = np.random.default_rng(0).normal(size=500)
    >>> len(L1KDE(x).fit(bw=MinimumDistance(m=200, a=0.05, b=2, c=5)).selection.held_out)
    200
    """

    m: int | None = None
    a: float | None = None
    b: float | None = None
    c: float = 30.0
    ties: Literal["smallest", "largest"] = "smallest"
    refit: bool = False
    kernel: str = "epanechnikov"

    def __post_init__(self) -> None:
        if self.m is not None:
            if isinstance(self.m, bool) or not isinstance(self.m, Integral):
                raise TypeError(f"m must be a whole number of points; got {self.m!r}")
            as_positive(self.m, "m")
        for name, end in (("a", self.a), ("b", self.b)):
            if end is not None:
                as_positive(end, name)
        if self.a is not None and self.b is not None:
            _check_range(self.a, self.b)
        as_positive(self.c, "c")
        if self.ties not in ("smallest", "largest"):
            raise ValueError(f'ties must be "smallest" or "largest"; got {self.ties!r}')
        if not isinstance(self.refit, bool | np.bool_):
            raise TypeError(f"refit must be True or False; got {self.refit!r}")
        get_kernel(self.kernel)

    @classmethod
    def theorem(cls) -> "MinimumDistance":
        """The preset that meets the theorem's conditions: every field at its default.

        For every density, its mean L1 error is in the limit at most 3 times that of the best fixed
        bandwidth.
        """
        return cls()

    def holdout_size(self, n: int) -> int:
        """The number of points held out of `n`.

        Examples
        --------
        >>> MinimumDistance.theorem().holdout_size(1000)
        251
        """
        m = round(n**0.9 / 2) if self.m is None else int(self.m)
        if not 0 < m < n:
            raise ValueError(f"m must leave some of the {n} points to train on; got {m}")
        return m

    def grid(self, n: int) -> Floats:
        """The candidates for `n` points, as multiples of the median pairwise distance.

        Examples
        --------
        >>> MinimumDistance(a=0.1, b=1, c=10).grid(100)
        array([0.1, 0.2, 0.4, 0.8])
        """
        log_n = max(log(n), 1)  # At n = 2 the default ends would cross.
        a = 1 / (n * log_n) if self.a is None else self.a
        b = log_n if self.b is None else self.b
        _check_range(a, b)
        step = log1p(self.c / sqrt(n))
        # The allowance keeps b when it is exactly on the grid.
        steps = (log(b) - log(a)) / step + 1e-9
        if steps >= MAX_CANDIDATES:
            raise ValueError(
                f"a={a:.3g}, b={b:.3g} and c={self.c:g} give {steps // 1 + 1:.0f} bandwidths at "
                f"n={n}, and at most {MAX_CANDIDATES} can be compared; "
                'raise c, narrow the range, or use bw="yatracos"'
            )
        return np.asarray(np.exp(log(a) + step * np.arange(floor(steps) + 1)))

    def winner(self, distances: Floats) -> int:
        """The place of the least of the distances of ascending bandwidths."""
        least = np.flatnonzero(distances <= distances.min() + _TIE)
        return int(least[0 if self.ties == "smallest" else -1])

    def select(self, sample: Sample, kernel: Kernel, rng: np.random.Generator) -> Selection:
        """Choose a bandwidth for the sorted sample."""
        if sample.counts is not None:
            raise ValueError(
                "MinimumDistance needs single observations, but the sample holds counts; "
                'use bw="yatracos"'
            )
        n = len(sample)
        m, grid = self.holdout_size(n), self.grid(n)
        held = rng.permutation(n) < m
        train, holdout = sample.subset(~held), sample.subset(held)

        median = median_distance(train.values)
        scale = median or median_distance(np.unique(train.values)) or float(np.ptp(sample.values))
        candidates = scale * grid
        distances = line_distances(train, holdout, candidates, kernel)
        best = self.winner(distances)

        return Selection(
            bandwidth=float(candidates[best]),
            method=f"Devroye-Lugosi, {m} held out",
            candidates=candidates,
            distances=distances,
            noise=0.5 / sqrt(holdout.size),
            notes=tuple(doubts(kernel, sample.weights is not None, median, best, len(grid))),
            held_out=np.flatnonzero(held & (not self.refit)),
        )


def _check_range(a: float, b: float) -> None:
    if a > b:
        raise ValueError(f"a must not exceed b; got a={a:g} and b={b:g}")


def doubts(kernel: Kernel, weighted: bool, median: float, best: int, count: int) -> Iterator[str]:
    """Reasons why the theorem, or the search, may not hold for this choice."""
    if not kernel.compact or kernel.name == "rectangular":
        yield f"The theorem needs a Lipschitz kernel of compact support; {kernel.name} is not one."
    if weighted:
        yield "The theorem does not cover weighted data."
    if median == 0:
        yield "The median distance between training points is 0; distinct values set the range."
    if count == 1:
        yield "The range holds only one bandwidth; lower c to compare more."
    elif best == 0:
        yield "The least distance is at the lower end of the range; try a smaller a."
    elif best == count - 1:
        yield "The least distance is at the upper end of the range; try a larger b."


def median_distance(values: Floats) -> float:
    """The median of the distances between all pairs of ascending `values`; 0 for one value.

    Examples
    --------
    >>> median_distance(np.array([0.0, 1.0, 3.0, 7.0]))
    3.5
    """
    pairs = len(values) * (len(values) - 1) // 2
    return (
        _ranked_distance(values, (pairs + 1) // 2) + _ranked_distance(values, pairs // 2 + 1)
    ) / 2


def _ranked_distance(values: Floats, rank: int) -> float:
    """The least distance within which at least `rank` pairs lie."""

    def last_within(bits: int) -> Ints:
        return np.searchsorted(values, values + np.int64(bits).view(np.float64), side="right") - 1

    def pairs_within(bits: int) -> int:
        return int((last_within(bits) - np.arange(len(values))).sum())

    # Positive floats sort as their bit patterns do, so 63 halvings suffice at any scale.
    span = int(np.float64(values[-1] - values[0]).view(np.int64))
    bits = bisect_left(range(span + 1), rank, key=pairs_within)
    return float((values[last_within(bits)] - values).max())
