"""Local fits to binned masses. Lengths are in nodes, and heights are masses per node."""

from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from pyl1kde._estimate.correlation import correlate
from pyl1kde._estimate.kernels import Kernel
from pyl1kde._estimate.max_entropy import log_max_entropy_density
from pyl1kde._typing import Floats, Mask

Closed = tuple[bool, bool]


def _above_round_off(sums: Floats) -> Mask:
    """A Fourier transform errs in proportion to the greatest sum, however small the true one."""
    return np.asarray(sums > 8 * np.finfo(sums.dtype).eps * sums.max(axis=-1, keepdims=True))


def _taps(kernel: Kernel, widths: Floats, reach: float, radius: int) -> tuple[Floats, Floats]:
    """Offsets in bandwidths, and the kernel there."""
    z = np.arange(-radius, radius + 1, dtype=widths.dtype) / widths[:, None]
    if not kernel.compact:
        return z, kernel.pdf(z)
    lengths = np.abs(z)
    # The last node counts for the share of its cell that the kernel covers.
    covered = ((reach - lengths) * widths[:, None] + 0.5).clip(0, 1)
    return z, covered * kernel.pdf(np.minimum(lengths, reach * (1 - 1e-6)))


def reflected_sums(
    binned: Floats, widths: Floats, kernel: Kernel, reach: float, closed: Closed
) -> Floats:
    """The plain kernel estimate of each row at each width, folded back at closed ends."""
    size, radius = binned.shape[1], int(reach * widths.max() + 0.5)
    _, taps = _taps(kernel, widths.astype(binned.dtype), reach, radius)
    taps /= taps.sum(axis=1, keepdims=True)
    if all(closed) and radius >= size:
        taps = _wrapped(taps, size - 1)
    before, after = (min(radius, size - 1) if is_closed else 0 for is_closed in closed)
    if any(closed):
        # A mass on an edge is its own mirror image.
        doubled = binned.copy()
        doubled[:, :: size - 1] *= np.add(closed, 1)
        places = np.arange(-before, size + after) % (2 * size - 2)
        binned = doubled[:, size - 1 - np.abs(places - (size - 1))]
    sums = correlate(binned, taps, before, after)
    return sums * _above_round_off(sums)


def _wrapped(taps: Floats, radius: int) -> Floats:
    """Shorter taps with the same effect on masses that repeat every two `radius`."""
    period, start = 2 * radius, (radius - taps.shape[1] // 2) % (2 * radius)
    padded = np.zeros((len(taps), ((start + taps.shape[1]) // period + 1) * period), taps.dtype)
    padded[:, start : start + taps.shape[1]] = taps
    wrapped = np.zeros((len(taps), period + 1), taps.dtype)
    wrapped[:, :-1] = padded.reshape(len(taps), -1, period).sum(axis=1)
    return wrapped


def local_moments(binned: Floats, widths: Floats, kernel: Kernel, reach: float) -> Floats:
    """Sums of mass times exp(-z²/2) times 1, z and z², where z is the offset in bandwidths."""
    rows, size = binned.shape
    radius = min(int(reach * widths.max() + 0.5), size - 1)
    z, taps = _taps(kernel, widths.astype(binned.dtype), reach, radius)
    taps *= sqrt(2 * pi)
    sums = correlate(binned, np.concatenate([taps, taps * z, taps * z * z]))
    sums = sums.reshape(3, len(widths), rows, size)
    return np.asarray(sums * _above_round_off(sums[0]).astype(sums.dtype))


class LocalNormals(NamedTuple):
    """The local log-quadratic likelihood fit at each node, by width, row and node.

    Under a Gaussian kernel the local model is a normal curve, cut at the edges of the support,
    with the local mean and variance (Loader, 1996; Hjort and Jones, 1996).

    Attributes
    ----------
    total : ndarray
        The mass under the kernel.
    z, step : ndarray
        The node's distance from the local mean, and that between nodes, in standard deviations.
    """

    total: Floats
    z: Floats
    step: Floats

    @classmethod
    def of(
        cls, total: Floats, first: Floats, second: Floats, widths: Floats, count: float
    ) -> "LocalNormals":
        """From the `local_moments` of `count` observations."""
        width = widths.astype(total.dtype)[:, None, None]
        negated = -1 / (total + 1e-30)
        z = first * negated
        squared = z * z
        # k points resolve no detail under 1/k of the window. Without this floor a lone point would
        # become a spike.
        nearby = np.exp(0.5 * squared.clip(0, 60))
        nearby *= total
        nearby *= count
        nearby += 1
        variance = 1 / nearby**2
        variance -= (second * negated + squared).clip(-np.inf, 0)
        variance += 0.1 / width**2
        step = 1 / np.sqrt(variance, out=variance)
        z *= step
        step /= width
        return cls(total, z, step)

    def heights(self, closed: Closed) -> Floats:
        """The estimate, with an edge at the first node and at the last if they are `closed`."""
        total, z, step = self
        nodes = np.arange(z.shape[-1], dtype=z.dtype)
        below = nodes * step - z if closed[0] else None
        above = (nodes[-1] - nodes) * step + z if closed[1] else None
        exponent = log_max_entropy_density(z, below, above)
        return np.asarray(np.exp(exponent.clip(-50, 50), out=exponent) * total * step)


def integrate(heights: Floats) -> Floats:
    """The trapezoid rule along the last axis, which is kept."""
    return np.asarray(heights.sum(-1, keepdims=True) - (heights[..., :1] + heights[..., -1:]) / 2)


def smooth(
    binned: Floats,
    widths: Floats,
    *,
    kernel: Kernel,
    reach: float,
    degree: int,
    count: float,
    closed: Closed,
) -> Floats:
    """Estimate each row at each width; the result is (widths, rows, nodes).

    The kernel is cut at `reach` bandwidths. At degree 2 the mass is near that of `binned`, and
    is the caller's to rescale.
    """
    if degree == 0:
        return reflected_sums(binned, widths, kernel, reach, closed)
    total, first, second = local_moments(binned, widths, kernel, reach)
    return LocalNormals.of(total, first, second, widths, count).heights(closed)
