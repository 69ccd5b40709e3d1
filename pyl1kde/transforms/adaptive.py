"""Maps that adapt to a density from place to place. The default fit builds them from the data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms.base import Identity, Transform


def _log_sum(logs: Floats) -> Floats:
    """`np.logaddexp.reduce`, in a fraction of its time."""
    top = logs.max(axis=0)
    # The floor changes no digit, and keeps a column of -inf from raising warnings.
    return np.asarray(top + np.log(np.exp(np.fmax(logs - top.clip(-1e308), -50)).sum(axis=0)))


@dataclass(frozen=True)
class NormalScores(Transform):
    """The normal quantile of a normal mixture's cdf, under which that mixture is standard normal.

    The estimate is then the mixture, corrected wherever the data disagree with it (Ruppert and
    Cline, 1994; Hjort and Glad, 1995).

    Parameters
    ----------
    weights, means, sds : tuple of float
        The components, on the scale of `base`.
    base : Transform
        A map that comes first.

    Examples
    --------
    >>> NormalScores((0.5, 0.5), (-3, 3), (1, 1)).forward(np.array([-3.0, 3.0])).round(3)
    array([-0.674,  0.674])
    """

    weights: tuple[float, ...]
    means: tuple[float, ...]
    sds: tuple[float, ...]
    base: Transform = field(default_factory=Identity)

    def __post_init__(self) -> None:
        is_whole = len(self.weights) == len(self.means) == len(self.sds) > 0
        if not (is_whole and np.isfinite(self._table).all() and (self._table[::2] > 0).all()):
            raise ValueError(
                f"NormalScores needs a positive weight and sd for each mean; got {self}"
            )

    @cached_property
    def _table(self) -> Floats:
        weights = np.divide(self.weights, sum(self.weights))
        return np.array([weights, self.means, self.sds])[..., None]

    def _scores(self, u: Floats) -> Floats:
        from scipy.special import log_ndtr, ndtri_exp

        weights, means, sds = self._table
        # Each side is summed from its own tail, which keeps the digits of both.
        side = np.where(u < self._nodes[0][self._nodes[1].searchsorted(0)], 1, -1)
        tail = _log_sum(np.log(weights) + log_ndtr(side * (u - means) / sds))
        return np.asarray(side * ndtri_exp(tail))

    def _log_slope(self, u: Floats, scores: Floats | float) -> Floats:
        weights, means, sds = self._table
        logs = np.log(weights / sds) - ((u - means) / sds) ** 2 / 2
        return np.asarray(_log_sum(logs) + scores**2 / 2)

    @cached_property
    def _nodes(self) -> tuple[Floats, Floats]:
        """Places that resolve every component, and the mixture's cdf there less a half."""
        from scipy.special import ndtr

        weights, means, sds = self._table
        places = np.unique(means + sds * np.linspace(-8, 8, 129))
        return places, (weights * ndtr((places - means) / sds)).sum(axis=0) - 0.5

    @cached_property
    def _node_scores(self) -> Floats:
        return self._scores(self._nodes[0])

    def forward(self, x: Floats) -> Floats:
        return self._scores(self.base.forward(x).ravel()).reshape(np.shape(x))

    def inverse(self, y: Floats) -> Floats:
        places, wanted = self._nodes[0], np.where(np.isfinite(y), y, 0).ravel()
        scores = self._node_scores
        cell = scores.searchsorted(wanted)
        low, high = np.append(-np.inf, places)[cell], np.append(places, np.inf)[cell]
        u = np.interp(wanted, scores, places)
        # Newton's method, kept within the cell. Beyond the nodes the map is nearly straight.
        for _ in range(5):
            found = self._scores(u)
            u = np.clip(u + (wanted - found) * np.exp(-self._log_slope(u, found)), low, high)
            # The step just taken has squared this error.
            if np.abs(wanted - found).max(initial=0) < 1e-7:
                break
        return self.base.inverse(np.where(np.isfinite(y), u.reshape(np.shape(y)), y))

    def log_slope(self, x: Floats) -> Floats:
        u = self.base.forward(x).ravel()
        return self._log_slope(u, self._scores(u)).reshape(np.shape(x)) + self.base.log_slope(x)

    def mixture_logpdf(self, x: Floats) -> Floats:
        """The log density of the mixture itself at a flat array, on the data's scale."""
        logs = self._log_slope(self.base.forward(x), 0) + self.base.log_slope(x)
        return np.asarray(logs - np.log(2 * np.pi) / 2)

    def formula(self) -> str:
        parts = zip(*self._table[..., 0], strict=True)
        mixture = " + ".join(f"{w:.2g} N({mean:.5g}, sd {sd:.3g})" for w, mean, sd in parts)
        return f"normal scores of {self.base.formula()} under {mixture}"

    @property
    def domain(self) -> Interval:
        return self.base.domain


@dataclass(frozen=True)
class Pieces(Transform):
    """Stretches of the line that are smoothed separately, each in its own way.

    On this map's scale each piece's bandwidth is 1, so a fit's `bw` is a factor on them all.

    Parameters
    ----------
    cuts : tuple of float
        The ascending places where one piece ends and the next begins.
    transforms, bandwidths, degrees : tuple
        For each piece: its map, its bandwidth on that map's scale, and its degree.

    Examples
    --------
    >>> two = Pieces((0.0,), (Identity(), Identity()), (1.0, 0.1), (2, 2))
    >>> two.forward(np.array([-1.0, 1.0]))
    array([-1., 10.])
    """

    cuts: tuple[float, ...]
    transforms: tuple[Transform, ...]
    bandwidths: tuple[float, ...]
    degrees: tuple[int, ...]

    def __post_init__(self) -> None:
        counts = {len(self.cuts) + 1, len(self.transforms), len(self.bandwidths), len(self.degrees)}
        is_ordered = len(self.cuts) and (np.diff([-np.inf, *self.cuts, np.inf]) > 0).all()
        if not (is_ordered and len(counts) == 1 and min(self.bandwidths) > 0):
            raise ValueError(
                "Pieces needs ascending cuts, and a map, a positive bandwidth and a degree for "
                f"each piece; got {self}"
            )

    @cached_property
    def _joints(self) -> tuple[Floats, Floats]:
        """What to add to each piece's scale for the map to be continuous, and the mapped cuts."""
        cuts = np.array(self.cuts)
        scaled = [
            each.forward(cuts) / h for each, h in zip(self.transforms, self.bandwidths, strict=True)
        ]
        before, after = np.diagonal(scaled), np.diagonal(scaled[1:])
        offsets = np.append(0, np.cumsum(before - after))
        return offsets, before + offsets[:-1]

    def _each(
        self, values: Floats, cuts: Floats, function: Callable[[int, Floats], Floats]
    ) -> Floats:
        results, pieces = np.empty(np.shape(values)), cuts.searchsorted(values)
        for i in range(len(self.transforms)):
            results[pieces == i] = function(i, values[pieces == i])
        return results

    def forward(self, x: Floats) -> Floats:
        def one(i: int, part: Floats) -> Floats:
            return np.asarray(
                self.transforms[i].forward(part) / self.bandwidths[i] + self._joints[0][i]
            )

        return self._each(x, np.array(self.cuts), one)

    def inverse(self, y: Floats) -> Floats:
        def one(i: int, part: Floats) -> Floats:
            return self.transforms[i].inverse((part - self._joints[0][i]) * self.bandwidths[i])

        return self._each(y, self._joints[1], one)

    def log_slope(self, x: Floats) -> Floats:
        def one(i: int, part: Floats) -> Floats:
            return np.asarray(self.transforms[i].log_slope(part) - np.log(self.bandwidths[i]))

        return self._each(x, np.array(self.cuts), one)

    def formula(self) -> str:
        return (
            f"{len(self.transforms)} pieces, cut at {', '.join(f'{cut:.6g}' for cut in self.cuts)}"
        )

    @property
    def domain(self) -> Interval:
        return self.transforms[0].domain[0], self.transforms[-1].domain[1]

    @property
    def edges(self) -> Interval:
        return self.transforms[0].edges[0], self.transforms[-1].edges[1]

    @property
    def parameters(self) -> dict[str, float]:
        cuts = {f"cut_{i + 1}": cut for i, cut in enumerate(self.cuts)}
        return cuts | {f"bw_{i + 1}": h for i, h in enumerate(self.bandwidths)}
