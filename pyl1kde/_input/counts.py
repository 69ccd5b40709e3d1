"""Checks of the counts in a table, and of weights that look like such counts."""

from typing import Any

import numpy as np

from pyl1kde._input.rows import as_weights
from pyl1kde._typing import Floats, Mask

# Floats hold every whole number up to nine times this.
MAX_ROWS = 1e15
_FEWEST_LINES, _MOST_LINES = 5, 100_000


def as_counts(counts: Any, data: Any, rows: int) -> Floats | None:
    """Read `freq_weights`. NaN is left for `complete_rows` to judge."""
    if (values := as_weights(counts, data, rows, "freq_weights")) is None:
        return None
    whole = values.round()
    # A count that was worked out from a share may carry round-off.
    if len(wrong := values[np.abs(values - whole) > 1e-12 * whole]):
        raise ValueError(
            f"freq_weights must be whole numbers of rows; got {wrong.item(0)!r}. Multiply shares "
            "by the sample size and round them, or pass importance weights as weights"
        )
    if (total := np.nansum(whole)) > MAX_ROWS:
        raise ValueError(f"freq_weights must sum to at most {MAX_ROWS:g}; got {total:g}")
    return whole


def rows_dropped(keep: Mask, counts: Floats | None) -> int:
    """The rows that the lines not kept stand for. A line with no count is one."""
    return int(np.sum(~keep if counts is None else np.nan_to_num(counts[~keep], nan=1)))


def look_like_counts(values: Floats, weights: Floats) -> bool:
    """Whether whole weights stand beside brackets, or values that fill a lattice, once each.

    A survey's weights may be whole too, but rows that lay so close on a lattice would have ties.
    """
    if not _FEWEST_LINES <= len(values) <= _MOST_LINES or weights.max() < 2 or (weights % 1).any():
        return False
    if values.ndim == 2:
        low, high = values[np.argsort(values[:, 0])].T
        return bool((low[1:] >= high[:-1]).all() and np.mean(low < high) > 0.5)
    gaps = np.diff(np.sort(values))
    steps = np.count_nonzero(gaps < 1.01 * gaps.min())
    # Chance would tie about half as many rows as it leaves one step apart.
    return bool(steps == len(gaps) or steps >= max(len(gaps) / 3, 12))
