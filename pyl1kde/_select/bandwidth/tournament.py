"""Kernel estimates of ever smaller bandwidth, compared in pairs on their Yatracos sets."""

from math import log

import numpy as np

from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._estimate.lattice import Lattice, bin_linearly, covered_length, interpolate
from pyl1kde._estimate.smoothing import integrate, smooth
from pyl1kde._estimate.tabulate import Smoother
from pyl1kde._typing import Floats

RATIO = 2 ** (1 / 2)

_NODES_PER_BANDWIDTH = 2.0


class Tournament:
    """Candidates on a geometric grid, added from the widest down.

    A set {f_k > f_j} has no finer detail than the narrower estimate. So each round lays a lattice
    for a few new bandwidths, carries the older curves onto it, and settles every pair that
    includes a new one.

    Parameters
    ----------
    values : ndarray
        Ascending points.
    halves : ndarray
        Rows of masses at those points. Each is an estimate's data, and is held out from the row
        that lies as far from the other end.
    count : float
        The number of observations in a row.
    widest : float
        The first bandwidth.

    Attributes
    ----------
    gaps : ndarray
        At (k, j): candidate k's mass less the held-out share, on the set where it exceeds
        candidate j, averaged over the rows.
    """

    def __init__(
        self, values: Floats, halves: Floats, count: float, smoother: Smoother, widest: float
    ) -> None:
        self._values = np.clip(values, *smoother.edges)
        self._halves, self._count, self._smoother, self._widest = halves, count, smoother, widest
        # Further from the data, the wider of two candidates is always the higher.
        room = widest * (0.5 if smoother.degree else 1.25)
        low, high = smoother.edges
        self._ends = max(low, self._values[0] - room), min(high, self._values[-1] + room)
        self._last_round: tuple[Lattice, Floats] | None = None
        self.gaps: Floats = np.empty((0, 0))
        self.nodes = 0

    @property
    def bandwidths(self) -> Floats:
        return self._widest / RATIO ** np.arange(len(self.gaps))

    @property
    def distances(self) -> Floats:
        """Each candidate's largest gap on the sets that involve it."""
        return np.asarray(np.abs(self.gaps).max(axis=1))

    def play_round(self, least: float) -> None:
        """Add at least an octave of candidates, but none under `least`."""
        known, smoother = len(self.gaps), self._smoother
        widest = self._widest / RATIO**known
        reach = min(smoother.kernel.reach, Cutoff.ROUGH)
        # Wide candidates differ only slightly, so they need more nodes than their width suggests.
        enough = max(min(560, 2240 / len(self._halves)), 64 * self._count**0.2)
        length = covered_length(self._values, reach * widest, self._ends)
        step = min(widest / (2.01 * _NODES_PER_BANDWIDTH), length / enough)
        narrowest = min(max(step * _NODES_PER_BANDWIDTH, least), widest)
        added = widest / RATIO ** np.arange(int(log(widest / narrowest, RATIO) + 1e-6) + 1)

        lattice = Lattice.cover(self._values, step, reach * widest, self._ends)
        lower, upper = np.equal(self._ends, smoother.edges) & lattice.closed
        binned = bin_linearly(lattice.positions, self._halves, lattice.size).astype(np.float32)
        curves = smooth(
            binned,
            added / lattice.step,
            kernel=smoother.kernel,
            reach=reach,
            degree=smoother.degree,
            count=self._count,
            closed=(lower, upper),
        )
        if smoother.degree:
            curves /= np.maximum(integrate(curves), 1e-30)
        if self._last_round is not None:
            wider, older = self._last_round
            older = interpolate(older, lattice.nodes_in(wider))
            older *= np.float32(lattice.step / wider.step)
            curves = np.concatenate([older, curves])
        self._last_round, self.nodes = (lattice, curves), lattice.size
        self._compare(curves, binned[::-1])

    def _compare(self, curves: Floats, held_out: Floats) -> None:
        errors = curves - held_out
        errors[..., :: curves.shape[-1] - 1] -= curves[..., :: curves.shape[-1] - 1] / 2
        known, total = len(self.gaps), len(curves)
        curves, errors = curves.reshape(total, -1), errors.reshape(total, -1)
        gaps = np.zeros((total, total))
        for k in range(known, total):
            higher = (curves[k] > curves[:k]).astype(np.float32)
            gaps[k, :k] = higher @ errors[k]
            # The wider candidate's set is the complement, on which its gap changes sign.
            gaps[:k, k] = -np.vecdot(higher, errors[:k])
        gaps /= len(held_out)
        gaps[:known, :known] = self.gaps
        self.gaps = gaps
