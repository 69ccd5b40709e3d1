"""The usual numbers of one variable, with their intervals, beside the sample's own."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyl1kde._infer.bootstrap import Replicates
from pyl1kde._infer.fit import Fit
from pyl1kde._input.arrays import as_floats
from pyl1kde._input.frames import frame
from pyl1kde._typing import Floats

if TYPE_CHECKING:
    import pandas as pd


@np.errstate(all="ignore")
def describe(
    fit: Fit, percentiles: Any, alpha: float, resamples: int, rng: np.random.Generator
) -> "pd.DataFrame":
    levels = as_floats(percentiles, "percentiles").ravel()
    if not (np.abs(levels - 0.5) < 0.5).all():
        raise ValueError(
            f"percentiles must lie strictly between 0 and 1, as 0.99 for 99%; got {percentiles!r}"
        )

    def numbers(each: Fit) -> Floats:
        mean, variance = each.moments
        return np.concatenate([[mean, variance**0.5], each.quantiles(levels)])

    found = Replicates.of(fit, numbers, resamples, rng)
    if fit.data.has_intervals:
        found = _with_hidden_quantiles_placed(found, fit, levels)
    own = np.concatenate([fit.sample_moments, fit.sample_quantiles(levels)])
    if circle := fit.data.circle:
        values = circle.near(found.values, found.estimate)
        values[:, 1] = found.values[:, 1]
        found = replace(found, values=values)
    limits = found.interval(alpha)
    # What censoring hides is unknown, but not beyond what the variable can be.
    limits[0, 1] = max(limits[0, 1], 0)
    low, high = fit.distribution.beyond.known
    limits[:, 2:] = limits[0, 2:].clip(max=high), limits[1, 2:].clip(min=low)
    if fit.data.has_intervals and fit.distribution.cdf(np.zeros(1)) == 0:
        limits = limits.clip(0)
    columns = found.estimate, *limits, own * (np.nan if fit.data.has_intervals else 1)
    index = ["mean", "std", *(f"{100 * level:.12g}%" for level in levels)]
    units, table = fit.data.units, np.transpose(columns)
    rows = [list(units.spans(row) if i == 1 else units.places(row)) for i, row in enumerate(table)]
    return frame(rows, ["estimate", "ci_lower", "ci_upper", "sample"], index)


def _with_hidden_quantiles_placed(found: Replicates, fit: Fit, levels: Floats) -> Replicates:
    """A quantile that censoring hides is not known, but the side on which it lies is."""
    beyond, values = fit.distribution.beyond, found.values.copy()
    is_upper = levels > (1 + beyond.below - beyond.above) / 2
    is_upper = is_upper if np.isfinite(beyond.known).all() else np.isfinite(beyond.upper)
    quantiles = values[:, 2:]
    values[:, 2:] = np.where(np.isnan(quantiles), np.where(is_upper, np.inf, -np.inf), quantiles)
    return replace(found, values=values)
