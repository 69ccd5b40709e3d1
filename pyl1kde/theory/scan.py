"""Find where a density keeps its mass, when nothing is known but its values."""

from collections.abc import Iterator

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.theory.density import SHARES, Density

_MOST_PEAKS = 500


def closer_looks(density: Density) -> Iterator[Density]:
    """Yield the density with ever more landmarks, starting with those it came with."""
    if len(density.landmarks) >= len(SHARES):
        yield density
    scans = [(100, 8), (40, 256)] + [(30, 16384)] * density.vectorised
    for octaves, per_octave in scans:
        density = density.with_landmarks(_scan(density, octaves, per_octave))
        if len(density.landmarks) >= 3:
            yield density


def _scan(density: Density, octaves: int, per_octave: int) -> Floats:
    """Rough quantiles and peaks, from points at all distances from 0, the ends and the hints."""
    lower, upper = density.support
    ends = [end for end in density.support if np.isfinite(end)]
    distances = 2.0 ** np.linspace(-octaves, octaves, 2 * octaves * per_octave + 1)
    grids = [origin + sign * distances for origin in {0.0, *ends} for sign in (-1, 1)]
    grids += [np.add.outer(density.landmarks, 4.0 ** np.arange(-20, 20) * s) for s in (-1, 0, 1)]
    if len(ends) == 2:
        grids.append(np.linspace(lower, upper, 64 * per_octave))
    x = np.unique(np.concatenate(grids, axis=None))
    x = x[(lower < x) & (x < upper)]
    f = density.pdf(x)
    if f.min() < -1e-9 * f.max():
        where = np.argmin(np.where(f < -1e-9 * f.max(), np.abs(x), np.inf))
        raise ValueError(
            f"distribution must not be negative; got {f[where]:.3g} at x = {x[where]:.6g}. "
            "If the formula holds only on an interval, pass support=(lower, upper)"
        )
    mass = np.cumsum(np.maximum(f, 0) * np.gradient(x))
    quantiles = x[np.searchsorted(mass, SHARES * mass[-1])] if mass[-1] > 0 else np.empty(0)
    peaks = 1 + np.flatnonzero((f[1:-1] > f[:-2] * (1 + 1e-9)) & (f[1:-1] >= f[2:]))
    peaks = peaks[np.argsort(-f[peaks])[:_MOST_PEAKS]]
    return np.append(quantiles, _climb(density, x[peaks - 1], x[peaks], x[peaks + 1]))


def _climb(density: Density, left: Floats, top: Floats, right: Floats) -> Floats:
    """Find the summit in each bracket, since a scan may touch only the foot of a narrow peak."""
    if not len(top):
        return top
    step = (right - left) / 2
    for _ in range(8):
        step = step / 4
        x = np.clip(top + np.outer(np.arange(-4, 5), step), left, right)
        f = density.pdf(x.ravel()).reshape(x.shape)
        top = np.choose(f.argmax(axis=0), x)
    real = f.max(axis=0) * (right - left) > 1e-7  # The others are rounding error.
    return np.concatenate([left[real], top[real], right[real]])
