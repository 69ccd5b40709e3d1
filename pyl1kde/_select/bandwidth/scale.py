"""The measures of spread behind the classical rules, extended to weights and counts."""

from math import sqrt

import numpy as np

from pyl1kde._sample.sample import Sample


def standard_deviation(sample: Sample) -> float:
    """The standard deviation, with divisor n - 1 for the effective n."""
    if sample.size < 1.01:
        raise ValueError(
            f"weights must be spread over several values; got an effective size of {sample.size:g}"
        )
    centred = sample.values - sample.quantile(0.5)
    if sample.weights is None:
        centred -= centred.mean()
        variance = centred @ centred / len(sample)
    else:
        centred -= sample.weights @ centred
        variance = (sample.weights * centred) @ centred
    return sqrt(variance / (1 - 1 / sample.size))


def iqr(sample: Sample) -> float:
    """The interquartile range: R's and NumPy's default, when the masses are equal."""
    return _quantile(sample, 0.75) - _quantile(sample, 0.25)


def robust_scale(sample: Sample, normal_iqr: float = 1.349) -> float:
    """The lesser of the standard deviation and its estimate from the interquartile range."""
    scale = min(standard_deviation(sample), iqr(sample) / normal_iqr)
    if scale == 0:
        raise ValueError(
            "this bandwidth rule needs a positive interquartile range, but the middle half of "
            f'the data is tied at {sample.quantile(0.5):g}; use the rule "nrd0", or '
            "L1KDE(x).fit(), which can treat that value as a point mass"
        )
    return scale


def inflation(sample: Sample) -> float:
    """The standard deviation over its estimate from the quartiles; 1 if they are tied."""
    spread = iqr(sample)
    return standard_deviation(sample) * 1.349 / spread if spread else 1.0


def gap_between_ties(sample: Sample) -> float:
    """The typical distance from a value to the next, or 0 unless most of the data are tied."""
    values, probes = sample.values, sample.quantile(np.linspace(0.1, 0.9, 17))
    first, beyond = np.searchsorted(values, probes), np.searchsorted(values, probes, "right")
    tied = (beyond - first > 1) | (sample.multiplicity[first] > 1)
    gaps = values[np.minimum(beyond, len(values) - 1)] - probes
    return float(np.median(gaps * tied))


def _quantile(sample: Sample, p: float) -> float:
    """The quantile less the median, as the mean over a window of one observation's mass."""
    width = 1 / sample.size
    low = p * (1 - width)
    if sample.weights is None:
        first = max(int(low * len(sample)) - 1, 0)
        steps = np.arange(first, min(first + 4, len(sample)) + 1) / len(sample)
    else:
        first, steps = 0, np.append(0, np.cumsum(sample.weights))
    overlap = np.diff(np.clip(steps, low, low + width))
    # An overlap that is only round-off would give tied data a positive interquartile range.
    overlap[overlap < 1e-9 * width] = 0
    values = sample.values[first : first + len(overlap)] - sample.quantile(0.5)
    return float(overlap @ values / overlap.sum())
