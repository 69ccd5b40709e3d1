"""Users' intervals as an array with a row of two ends for each, and the checks of those."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from pyl1kde._input.arrays import as_column
from pyl1kde._input.frames import as_pandas, is_frame, is_pandas
from pyl1kde._input.rows import check_index
from pyl1kde._typing import Floats, Interval


@dataclass(frozen=True)
class Ends:
    """Two columns of any kind. Equal ends are an exact value, and an infinite end is censored."""

    lower: Any
    upper: Any

    @property
    def labelled(self) -> Any:
        """The column that gives the rows their labels."""
        return self.upper if is_pandas(self.upper) and not is_pandas(self.lower) else self.lower


def as_intervals(ends: Ends) -> Floats:
    """Read ends that are numbers as (n, 2), with NaN for missing."""
    lower, upper = as_column(ends.lower, "lower"), as_column(ends.upper, "upper")
    if len(lower) != len(upper):
        raise ValueError(
            f"lower and upper must have one length; got {len(lower)} and {len(upper)}. "
            "For a histogram, pass edges[:-1] and edges[1:]"
        )
    check_index(as_pandas(ends.upper, "upper"), ends.lower, "upper")
    pairs = np.column_stack([lower, upper])
    if len(wrong := pairs[lower > upper]):
        raise ValueError(
            f"lower must not exceed upper, but {len(wrong)} interval(s) are reversed, such as "
            f"{_written(wrong[0])}; swap their ends or remove them"
        )
    if len(wrong := pairs[np.isposinf(lower) | np.isneginf(upper)]):
        raise ValueError(
            f"{len(wrong)} interval(s) are empty, such as {_written(wrong[0])}; a censored value "
            "needs its limit as the other end"
        )
    return pairs


def as_ends(data: Any, name: str) -> Ends | None:
    """The two columns of `Ends` or of pandas intervals. Anything else gives None."""
    if isinstance(data, Ends):
        return data
    if is_frame(data) and data.shape[1] == 1:
        data = data.iloc[:, 0]
    kind = getattr(data, "dtype", None)
    kind = getattr(getattr(kind, "categories", None), "dtype", kind)
    if getattr(kind, "name", "") != "interval" and not _are_interval_objects(data, kind):
        return None
    import pandas as pd

    if getattr(data, "dtype", None) == "category":
        found = pd.Categorical(data)
        ends = as_ends(found.categories, name)
        assert ends is not None
        # The code of a missing row is -1, which is no label.
        return Ends(*(pd.Series(end).reindex(found.codes).array for end in vars(ends).values()))
    intervals = pd.arrays.IntervalArray(data)
    if len(empty := intervals[intervals.is_empty]):
        raise ValueError(
            f"{name} has {len(empty)} empty interval(s), such as {empty[0]}; for exact values use "
            'closed="both", or L1KDE.from_intervals'
        )
    return Ends(intervals.left, intervals.right)


def _are_interval_objects(data: Any, kind: Any) -> bool:
    is_listed = isinstance(data, list | tuple) or (kind == np.dtype(object) and np.ndim(data) == 1)
    # Looking at a few items, past any missing ones, keeps long lists of numbers quick.
    return is_listed and any(hasattr(item, "closed_left") for item in islice(data, 100))


def stand_ins(pairs: Floats) -> Floats:
    """A finite value for each interval, or NaN if an end is missing."""
    return np.asarray(np.sign(pairs).sum(axis=1))


def check_intervals(pairs: Floats, bounds: Interval) -> None:
    """Refuse intervals of positive weight that pass the bounds, or that can show no density."""
    lower, upper = pairs.T
    inside = np.minimum(upper, bounds[1]) - np.maximum(lower, bounds[0])
    if len(wrong := pairs[(inside < 0) | ((inside == 0) & (lower < upper))]):
        raise ValueError(
            f"{len(wrong)} interval(s) lie outside bounds={_written(bounds)}, such as "
            f"{_written(wrong[0])}; remove them or widen the bounds"
        )
    lower, upper = (pairs := pairs.clip(*bounds)).T
    if not (len(pairs) and lower.max() >= upper.min()):
        raise ValueError(
            "the intervals all overlap, so one value could lie in them all; a density needs two "
            "intervals or exact values of positive weight that lie apart"
        )
    finite = pairs[np.isfinite(pairs)]
    if np.ptp(finite) < 1e-150 or np.abs(finite).max() > 1e150:
        raise ValueError(
            "the intervals need two distinct finite ends, within ±1e150, to give a density its "
            f"scale; got {finite.min():g} to {finite.max():g}"
        )


def _written(ends: Floats | Interval) -> str:
    return f"({ends[0]:g}, {ends[1]:g})"
