"""Where a density may break: at a gap or a jump, which show in the spacings on its two sides."""

from collections.abc import Iterator
from math import log, sqrt

import numpy as np

from pyl1kde._sample.noise import Resolution
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats

_MOST_POINTS = 4096
# The spacings on each side that judge a gap, and those that judge a jump.
_BESIDE_GAP, _BESIDE_JUMP = 10, (12, 36, 108)
# A gap's log likelihood ratio must pass the log of the number of places by this much, and a jump
# must be this many standard errors high.
_GAP_MARGIN, _JUMP_SCORE = 7.0, 5.0


def even_quantiles(sample: Sample) -> Floats:
    """The sample as at most a few thousand points of equal mass."""
    count = min(round(sample.size), _MOST_POINTS)
    levels = (np.arange(count) + 0.5) / count
    if sample.weights is None:
        return sample.quantile(levels)
    return np.interp(levels, np.cumsum(sample.mass) - sample.mass / 2, sample.values)


def find_cuts(sample: Sample, resolution: Resolution) -> list[float]:
    """The ascending places of the gaps and jumps that chance does not explain."""
    x = even_quantiles(sample)
    finest = (
        np.interp(x, resolution.places, resolution.lengths) if len(resolution.places) else 0 * x
    )
    return list(_cuts(x, finest, sample))


def _cuts(x: Floats, finest: Floats, sample: Sample) -> Iterator[float]:
    if (last := _gap(x, finest)) is not None:
        place = float(x[last] + x[last + 1]) / 2
    elif (window := _jump(x, finest)) is not None:
        place = _change_point(sample, *window)
    else:
        return
    split = x.searchsorted(place)
    yield from _cuts(x[:split], finest[:split], sample)
    yield place
    yield from _cuts(x[split:], finest[split:], sample)


def _gap(x: Floats, finest: Floats) -> int | None:
    """The last point before the spacing that is longest beside those on its sparser side."""
    k = _BESIDE_GAP
    if len(x) < 2 * k + 2:
        return None
    lengths = np.maximum(x[k:] - x[:-k], 2 * finest[k:])
    ratios = np.diff(x)[k:-k] / np.maximum(lengths[: -k - 1], lengths[k + 1 :])
    best = int(np.where(ratios < np.inf, ratios, 0).argmax())
    return best + k if k * np.log1p(ratios[best]) > log(len(x)) + _GAP_MARGIN else None


def _jump(x: Floats, finest: Floats) -> tuple[float, float] | None:
    """The stretch around the sharpest change of spacing, beyond the trend on its two sides."""
    best, window = _JUMP_SCORE, None
    for k in (k for k in _BESIDE_JUMP if len(x) > 4 * k):
        lengths = x[k:] - x[:-k]
        logs = np.log(np.where(lengths > 2 * finest[k:], lengths, np.nan))
        steps = logs[k:] - logs[:-k]
        before, here, after = steps[: -2 * k], steps[k:-k], steps[2 * k :]
        trend = (before + after) / 2
        scores = np.fmax(np.minimum(np.abs(here) / sqrt(2), np.abs(here - trend) / sqrt(5)), 0)
        # In a heavy tail each step exceeds the last. A jump exceeds both of its neighbours.
        scores *= (here * (here - before) > 0) & (here * (here - after) > 0)
        if (score := scores.max() * sqrt(k)) > best:
            best, window = score, (x[scores.argmax() + k], x[scores.argmax() + 3 * k])
    return window


def _change_point(sample: Sample, low: float, high: float) -> float:
    """The likeliest place of a jump between two constant densities on a stretch."""
    near = sample.subset(slice(*sample.values.searchsorted([low, high])))
    if len(near) < 2:
        return (low + high) / 2
    x, below = near.values, np.cumsum(near.mass)[:-1].clip(0.1, 0.9)
    # The jump lies at the dense side's last point, or a hair beyond.
    places = x[:-1] + np.diff(x) * np.array([[0.1], [0.9]])
    left, right = np.log(below / (places - low)), np.log((1 - below) / (high - places))
    likelihoods = np.where(np.abs(below - 0.5) < 0.4, below * left + (1 - below) * right, -np.inf)
    return float(places.flat[likelihoods.argmax()])
