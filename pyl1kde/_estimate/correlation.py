"""Sliding sums of binned masses, by Fourier transforms."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pyl1kde._typing import Floats


def correlate(masses: Floats, taps: Floats, before: int = 0, after: int = 0) -> Floats:
    """Slide each row of `taps` along each row of `masses`; the result is (taps, rows, nodes).

    It leaves out `before` nodes at the start and `after` at the end.
    """
    (rows, size), span = masses.shape, taps.shape[1]
    radius, block = span // 2, max(2 ** (4 * span).bit_length(), 512)
    if size < 3 * block:
        needed = max(size + radius - min(before, after), span)
        unit = 2 ** max(needed.bit_length() - 3, 0)
        sums = _around_a_circle(masses, taps, -(-needed // unit) * unit)
        return sums[..., radius + before : radius + size - after]
    # Overlapping blocks of a long row stay in the cache, and share the transform of the taps.
    hop = block - span + 1
    padded = np.zeros((rows, -(-size // hop) * hop + span - 1), masses.dtype)
    padded[:, radius : radius + size] = masses
    blocks = sliding_window_view(padded, block, axis=1)[:, ::hop].reshape(-1, block)
    sums = _around_a_circle(blocks, taps, block)[..., span - 1 :]
    return sums.reshape(len(taps), rows, -1)[..., before : size - after]


def _around_a_circle(masses: Floats, taps: Floats, length: int) -> Floats:
    """The sums that end at each of `length` nodes, of which the last is followed by the first."""
    # NumPy transforms several rows at once only if they need no padding, and stays in single
    # precision only if it scales them.
    count = len(masses)
    rows = np.zeros((count + len(taps), length), masses.dtype)
    rows[:count, : masses.shape[1]], rows[count:, : taps.shape[1]] = masses, taps[:, ::-1]
    spectra = np.fft.rfft(rows, norm="forward")
    return np.fft.irfft(length**2 * spectra[:count] * spectra[count:, None], length)
