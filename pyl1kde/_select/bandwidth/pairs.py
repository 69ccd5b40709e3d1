"""Sums of the normal density and its derivatives over all pairs of a sample, in linear time.

The sample is spread onto a lattice by quintic B-splines, whose blur is known and can be undone.
The lattice's cell follows the bandwidth, not the range of the data, and empty stretches are cut
out. So outliers, heavy tails and the choice of origin cost no accuracy.
"""

from dataclasses import dataclass
from math import ceil, comb, factorial, log, pi

import numpy as np

from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Ints

_ORDER = 6  # The number of nodes that share a point's mass.
_CHUNK = 2**15  # Points spread at a time: few enough to stay in the processor's cache.

# One lattice serves bandwidths of 8 to 128 cells, and keeps pairs up to 8 bandwidths apart.
_NARROWEST, _WIDEST = 8, 128
_LAGS = 8 * _WIDEST
_FFT_LENGTH = 8 * _LAGS
_FREQUENCIES = np.pi / _LAGS * np.arange(_LAGS // 2)

# Row j holds the coefficients of node j's share, a polynomial in the point's offset in its cell.
_SPLINE = np.array(
    [
        [
            comb(_ORDER - 1, power)
            * sum(
                (-1) ** k * comb(_ORDER, k) * (_ORDER - 1 - j - k) ** (_ORDER - 1 - power)
                for k in range(_ORDER - j)
            )
            for power in range(_ORDER)
        ]
        for j in range(_ORDER)
    ]
) / factorial(_ORDER - 1)


@dataclass(frozen=True, eq=False)
class SplineLattice:
    """A sample's mass on evenly spaced nodes, stored only where there is some.

    Attributes
    ----------
    cells : ndarray
        The first node of each occupied cell, ascending from 0.
    shares : ndarray
        ``shares[j, i]`` is the mass that cell i gives to node ``cells[i] + j``.
    """

    cells: Ints
    shares: Floats

    #: The variance that spreading adds, in squared cells.
    BLUR = _ORDER / 12

    @classmethod
    def spread(cls, sample: Sample, cell: float, reach: int) -> "SplineLattice":
        """Spread a sample onto nodes `cell` apart, cutting longer gaps down to `reach` nodes."""
        centre = sample.quantile(0.5)
        occupied, moments = [], []
        for first in range(0, len(sample), _CHUNK):
            offset = (sample.values[first : first + _CHUNK] - centre) / cell
            index = np.floor(offset)
            offset -= index
            starts = np.append(0, np.flatnonzero(index[1:] != index[:-1]) + 1)
            term, sums = sample.mass[first : first + _CHUNK].copy(), []
            for _ in range(_ORDER):
                sums.append(np.add.reduceat(term, starts))
                term *= offset
            occupied.append(index[starts])
            moments.append(sums)
        steps = np.minimum(np.diff(np.concatenate(occupied)), reach + _ORDER).astype(np.intp)
        return cls(np.append(0, np.cumsum(steps)), _SPLINE @ np.concatenate(moments, axis=1))

    def __len__(self) -> int:
        return int(self.cells[-1]) + _ORDER

    def window(self, start: int, length: int) -> Floats:
        """The mass at `length` consecutive nodes."""
        low, high = np.searchsorted(self.cells, [start - _ORDER, start + length])
        nodes = self.cells[low:high] - start + _ORDER + np.arange(_ORDER)[:, None]
        mass = np.bincount(nodes.ravel(), self.shares[:, low:high].ravel(), length + _ORDER)
        return np.asarray(mass[_ORDER : _ORDER + length], dtype=float)


class PairSums:
    """The sum of w[i] w[j] phi_g^(r)(x[i] - x[j]) over all i and j, for any g and even r.

    phi_g is the normal density of standard deviation g, and w the sample's mass. The relative
    error is under 1e-6 for r up to 6, and 1e-5 up to 10.

    Parameters
    ----------
    sample : Sample
    unit : float
        The length in which x and g are measured. A scale of the data keeps g**-r in range.
    widest : float
        The largest g expected. It affects only the speed: the first call between ``widest / 16``
        and ``widest`` reads the sample, and further calls there do not.

    Examples
    --------
    >>> sums = PairSums(Sample(np.array([0.0, 1.0])), unit=1.0, widest=1.0)
    >>> round(sums(1.0), 6)  # (phi(0) + phi(1)) / 2
    0.320457
    """

    def __init__(self, sample: Sample, unit: float, widest: float) -> None:
        self._sample, self._unit, self._widest = sample, unit, widest
        self._spectra: dict[float, Floats] = {}

    def __call__(self, g: float, r: int = 0) -> float:
        """The sum at bandwidth `g`, for the `r`-th derivative."""
        ratio = _WIDEST / _NARROWEST
        cell = self._widest / _WIDEST * ratio ** ceil(log(g / self._widest, ratio) - 1e-9)
        if cell not in self._spectra:
            lattice = SplineLattice.spread(self._sample, cell * self._unit, _LAGS)
            self._spectra[cell] = _spectrum(lattice)
        # Parseval's identity, by the trapezoid rule.
        square = (_FREQUENCIES * (g / cell)) ** 2
        total = self._spectra[cell] @ (square ** (r // 2) * np.exp(-square / 2))
        return float((-1) ** (r // 2) * total / cell / g**r)


def _spectrum(lattice: SplineLattice) -> Floats:
    """The Fourier transform of the distances between nearby pairs, times quadrature weights."""
    lattice, lone = _without_lone_cells(lattice)
    block = _FFT_LENGTH - _LAGS
    cross = np.zeros(_FFT_LENGTH // 2 + 1, dtype=complex)
    for start in range(0, len(lattice), block):
        mass = lattice.window(start, _FFT_LENGTH)
        cross += np.fft.rfft(mass[:block], _FFT_LENGTH).conj() * np.fft.rfft(mass)
    by_distance = np.fft.irfft(cross)[: _LAGS + 1]
    by_distance[:_ORDER] += [np.trace(lone @ lone.T, lag) for lag in range(_ORDER)]
    power = np.fft.hfft(by_distance)[: len(_FREQUENCIES)]
    power[0] /= 2
    blur = np.sinc(_FREQUENCIES / (2 * pi)) ** (2 * _ORDER)
    return np.asarray(power / blur / _LAGS)


def _without_lone_cells(lattice: SplineLattice) -> tuple[SplineLattice, Floats]:
    """Take out cells that pair only with themselves, and return their shares apart."""
    steps = np.diff(lattice.cells, prepend=0)
    far = steps >= _LAGS + _ORDER
    lone = far & np.append(far[1:], True)
    return SplineLattice(np.cumsum(steps[~lone]), lattice.shares[:, ~lone]), lattice.shares[:, lone]
