"""Where a density ends: at a bound that the data run up to, at zero, or at a guessed edge."""

import numpy as np

from pyl1kde._estimate.smoothing import Closed
from pyl1kde._estimate.tabulate import FADE_LENGTH
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Reflected, Transform

# A bound within this many mean gaps of the data is where they end. Chance leaves a longer empty
# stretch once in a few thousand samples.
_NEAR_BOUND = 10


def bounds_reached(sample: Sample, bounds: Interval) -> Closed:
    """Whether the data run up to each bound."""
    share = min(2 / np.sqrt(sample.size), 0.5)
    ends, inner = sample.values[[0, -1]], sample.quantile([share, 1 - share])
    gaps = np.abs(inner - ends) / (share * sample.size)
    lower, upper = np.abs(bounds - ends) <= _NEAR_BOUND * gaps
    return bool(lower), bool(upper)


def out_to_bounds(sample: Sample, bounds: Interval, reached: Closed) -> Sample:
    """Add a weightless point on each bound that is reached, for maps and grids to start from."""
    added = np.array(reached) & (sample.values[[0, -1]] != bounds)
    if not added.any():
        return sample
    places = np.array([0, len(sample)])[added]
    return Sample(
        np.insert(sample.values, places, np.array(bounds)[added]),
        np.insert(sample.mass, places, 1e-9 / sample.size),
        np.insert(sample.multiplicity, places, 1),
    )


def with_soft_edges(
    transform: Transform, sample: Sample, places: Floats, observations: float = 1.0
) -> Reflected:
    """Put edges just beyond the `places` that are not NaN, with about `observations` outside."""
    edged = _as_reflected(transform)
    fades = _end_gaps(sample, edged.base) * observations / 2
    edges = np.clip(places + fades * [-1, 1], *edged.base.domain)
    lower, upper = np.where(np.isnan(places), (edged.lower, edged.upper), edges).tolist()
    below, above = np.where(np.isnan(places), edged.fades, fades).tolist()
    return Reflected(lower, upper, edged.base, (below, above))


def kept_within(transform: Transform, side: Interval, data: Interval, reach: float) -> Transform:
    """The map with a hard edge at any end of `side` that an estimate could cross.

    A kernel extends `reach` beyond the ends of the `data`, on the mapped scale. A soft edge that
    comes first stays, and fades out in time.
    """
    edged, ends = _as_reflected(transform), np.array(side)
    edges = np.clip([edged.lower, edged.upper], *side)
    room = np.abs(transform.forward(ends) - transform.forward(np.array(data)))
    is_open = np.isinf([edged.lower, edged.upper]) & ~(room < reach)
    if is_open.all():
        return transform
    lower, upper = np.where(is_open, [-np.inf, np.inf], edges).tolist()
    # The fade is laid out on the mapped scale, where zero may be nearer than it looks.
    clear = np.abs(transform.forward(ends) - transform.forward(edges))
    longest = clear / np.exp(transform.log_slope(edges)) / (1.001 * FADE_LENGTH)
    below, above = np.fmin(edged.fades, longest).tolist()
    return Reflected(lower, upper, edged.base, (below, above))


def _as_reflected(transform: Transform) -> Reflected:
    return transform if isinstance(transform, Reflected) else Reflected(base=transform)


def _end_gaps(sample: Sample, transform: Transform) -> Floats:
    """The mean gap between observations at each end, on the data's scale."""
    k = min(len(sample) - 1, max(3, int(len(sample) ** 0.4)))
    lengths = np.diff(transform.forward(sample.values[[0, k, -1 - k, -1]]))[::2]
    counts = sample.multiplicity[:k].sum(), sample.multiplicity[-k:].sum()
    return np.asarray(lengths / counts / np.exp(transform.log_slope(sample.values[[0, -1]])))
