"""Local fits to binned masses. Lengths are in nodes, and heights are masses per node."""

from math import pi, sqrt

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pyl1kde._typing import Floats
from pyl1kde.estimate.max_entropy import log_max_entropy_density
from pyl1kde.kernels import Kernel

Closed = tuple[bool, bool]

_ELEMENTS_PER_PRODUCT = 2**19


def _windows(rows: Floats, length: int, stride: int) -> Floats:
    count = (rows.shape[1] - length) // stride + 1
    across, along = rows.strides
    return as_strided(rows, (len(rows), count, length), (across, along * stride, along))


def correlate(padded: Floats, taps: Floats) -> Floats:
    """Slide each row of `taps` along each row of `padded`; the result is (taps, rows, nodes).

    This is a direct sum, because a Fourier transform would bury the tails in round-off. Treating
    a block of neighbouring nodes together turns it into a few large matrix products.
    """
    (kinds, length), rows = taps.shape, len(padded)
    size = padded.shape[1] - length + 1
    block = max(1, min(64, int(sqrt(rows * size / kinds))))
    blocks, span = -(-size // block), length + block - 1

    spaced = np.zeros((kinds, span + block - 1), taps.dtype)
    spaced[:, block - 1 : span] = taps
    shifted = _windows(spaced, span, 1)[:, ::-1].reshape(kinds * block, span)
    filled = np.zeros((rows, blocks * block + length - 1), taps.dtype)
    filled[:, : padded.shape[1]] = padded
    windows = _windows(filled, span, block)

    sums = np.empty((kinds, rows, blocks, block), taps.dtype)
    batch = max(1, _ELEMENTS_PER_PRODUCT // (rows * span))
    for start in range(0, blocks, batch):
        product = windows[:, start : start + batch].reshape(-1, span) @ shifted.T
        product = product.reshape(rows, -1, kinds, block)
        sums[:, :, start : start + batch] = product.transpose(2, 0, 1, 3)
    return sums.reshape(kinds, rows, -1)[..., :size]


def _taps(kernel: Kernel, widths: Floats, reach: float, radius: int) -> tuple[Floats, Floats]:
    """Offsets in bandwidths, and the kernel there."""
    z = np.arange(-radius, radius + 1) / widths[:, None]
    # The last node counts for the share of its cell that the kernel covers.
    covered = np.clip((reach - np.abs(z)) * widths[:, None] + 0.5, 0, 1)
    return z, covered * kernel.pdf(np.minimum(np.abs(z), reach * (1 - 1e-12)))


def reflected_sums(binned: Floats, widths: Floats, kernel: Kernel, reach: float) -> Floats:
    """The plain kernel estimate of each row at each width, folded back at both ends."""
    size, radius = binned.shape[1], int(reach * widths.max() + 0.5)
    _, taps = _taps(kernel, widths, reach, radius)
    taps /= taps.sum(axis=1, keepdims=True)
    mirrored = size - 1 - np.abs(np.arange(-radius, size + radius) % (2 * size - 2) - (size - 1))
    # A mass on an edge is its own mirror image.
    doubled = binned.copy()
    doubled[:, :: size - 1] *= 2
    padded = doubled[:, mirrored]
    if kernel.compact and radius > 512:
        # Corners call for very fine lattices, and a compact kernel has no tails to protect.
        length = 2 ** padded.shape[1].bit_length()
        spectrum = np.fft.rfft(padded, length) * np.fft.rfft(taps, length)[:, None]
        sums: Floats = np.fft.irfft(spectrum, length)
        return sums[..., 2 * radius : 2 * radius + size].clip(0)
    return correlate(padded, taps.astype(binned.dtype))


def local_moments(binned: Floats, widths: Floats, kernel: Kernel, reach: float) -> Floats:
    """Sums of mass times exp(-z²/2) times 1, z and z², where z is the offset in bandwidths."""
    rows, size = binned.shape
    radius = min(int(reach * widths.max() + 0.5), size - 1)
    z, taps = _taps(kernel, widths, reach, radius)
    taps *= sqrt(2 * pi)
    padded = np.zeros((rows, size + 2 * radius), binned.dtype)
    padded[:, radius : radius + size] = binned
    sums = correlate(padded, np.concatenate([taps, taps * z, taps * z * z], dtype=binned.dtype))
    return sums.reshape(3, len(widths), rows, size)


def log_quadratic(
    total: Floats, first: Floats, second: Floats, widths: Floats, count: float, closed: Closed
) -> Floats:
    """The local log-quadratic likelihood estimate, from `local_moments` of `count` observations.

    Under a Gaussian kernel the local model is a normal curve, cut at the edges of the support,
    with the local mean and variance (Loader, 1996; Hjort and Jones, 1996).
    """
    width = widths.astype(total.dtype)[:, None, None]
    reciprocal = 1 / np.maximum(total, 1e-30)
    mean = first * reciprocal
    squared = mean * mean
    variance = np.maximum(second * reciprocal - squared, 0)
    # k points resolve no detail under 1/k of the window. Without this floor a lone point would
    # become a spike.
    nearby = total * np.exp(np.minimum(squared / 2, 30)) * count
    variance += 1 / (1 + nearby) ** 2 + 0.1 / width**2
    precision = 1 / np.sqrt(variance)
    z = -mean * precision
    if any(closed):
        centre = np.arange(total.shape[-1], dtype=total.dtype) / width + mean
        below = centre * precision if closed[0] else None
        above = ((total.shape[-1] - 1) / width - centre) * precision if closed[1] else None
        exponent = log_max_entropy_density(z, below, above)
    else:
        exponent = -0.5 * z * z - float(np.log(2 * pi)) / 2
    return np.asarray(np.exp(np.maximum(exponent, -50)) * total * precision / width)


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
        return reflected_sums(binned, widths, kernel, reach)
    total, first, second = local_moments(binned, widths, kernel, reach)
    return log_quadratic(total, first, second, widths, count, closed)
