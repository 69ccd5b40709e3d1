"""Checks of the rows to fit: their shape, weights, missing values, range and bounds."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from pyl1kde._input.arrays import as_column
from pyl1kde._input.frames import is_pandas
from pyl1kde._input.units import NUMBERS, Units
from pyl1kde._typing import WHOLE_LINE, Counts, Floats, Interval, Mask

MAX_VARIABLES = 8
# A joint fit of this many values needs about 2 GB.
MAX_VALUES = 20_000_000


def check_shape(shape: tuple[int, ...], name: str) -> None:
    """Refuse a table that is beyond the limits, before it is read."""
    if len(shape) != 2 or shape[1] < 2:
        raise ValueError(f"{name} must be a table of two or more columns; got shape {shape}")
    n, d = shape
    if n < d and 0 < n <= MAX_VARIABLES:
        raise ValueError(
            f"{name} has shape {shape}, with more columns than rows. It must be (n, d), with a row "
            "for each observation; if it is (d, n), as SciPy takes it, transpose it"
        )
    if d > MAX_VARIABLES:
        raise ValueError(
            f"{name} has {d} columns, and the limit is {MAX_VARIABLES}: beyond that no sample is "
            "large enough for a kernel estimate. Choose columns, or use principal components"
        )
    if n * d > MAX_VALUES:
        raise ValueError(
            f"{name} has {n * d:,} values, and the limit is {MAX_VALUES:,}, which need about 2 GB; "
            f"fit a random sample of at most {MAX_VALUES // d:,} rows"
        )


def check_index(column: Any, data: Any, name: str) -> None:
    if is_pandas(column) and is_pandas(data) and not column.index.equals(data.index):
        raise ValueError(
            f"{name} has another index than the data; align it with {name}.reindex(data.index)"
        )


def as_weights(weights: Any, data: Any, rows: int, name: str = "weights") -> Floats | None:
    """Read the weights that go with `data`. NaN is left for `complete_rows` to judge."""
    if weights is None:
        return None
    values = as_column(weights, name)
    if len(values) != rows:
        raise ValueError(f"{name} must have one value per row ({rows}); got {len(values)}")
    check_index(weights, data, name)
    if wrong := np.count_nonzero(values < 0):
        raise ValueError(f"{name} must not be negative; got {wrong} negative")
    if wrong := np.count_nonzero(np.isinf(values)):
        raise ValueError(f"{name} must be finite; got {wrong} infinite")
    return values


def complete_rows(
    values: Floats, weights: Floats | None, missing: str, name: str, counts: Floats | None = None
) -> Mask | None:
    """Mark the rows to keep, or return None to keep them all."""
    if missing not in ("raise", "drop"):
        raise ValueError(f'missing must be "raise" or "drop"; got {missing!r}')
    given = {"weights": weights, "freq_weights": counts}
    gaps = {key: np.isnan(column) for key, column in given.items() if column is not None}
    if np.isfinite(values).all() and not any(gap.any() for gap in gaps.values()):
        return None
    if infinite := np.count_nonzero(np.isinf(values)):
        raise ValueError(
            f"{name} must be finite, but holds {infinite} infinite value(s); "
            "remove them, for example with x[np.isfinite(x)]"
        )
    absent = np.isnan(values).reshape(len(values), -1).any(axis=1)
    for key, gap in gaps.items():
        name = name if absent.any() else key
        absent |= gap
    if missing == "raise":
        raise missing_error(name, int(np.count_nonzero(absent)))
    return np.logical_not(absent)


def missing_error(name: str, count: int) -> ValueError:
    return ValueError(
        f"{name} has {count} missing value(s); "
        'remove those rows, or let L1KDE(..., missing="drop") do it'
    )


def checked_range(
    values: Floats, weights: Floats | None, name: str, units: Units = NUMBERS
) -> Interval:
    """The least and greatest values of positive weight, refusing data that have no density."""
    if len(values) < 2:
        raise ValueError(f"{name} needs at least 2 values for a density; got {len(values)}")
    if weights is not None and not weights.any():
        raise ValueError("weights are all zero; at least two must be positive")
    if weights is not None and weights.min() == 0:
        values = values[weights > 0]
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise ValueError(
            f"{name} is constant at {units.written(low)}; a density needs two distinct values"
        )
    if max(-low, high) > 1e150 or high - low < 1e-150:
        raise ValueError(
            f"{name} must lie within ±1e150 and span at least 1e-150; "
            f"got {low:g} to {high:g}. Change its units"
        )
    return low, high


def read_bounds(bounds: Any) -> Interval:
    """Read a pair of bounds, in which None means no bound."""
    if bounds is None:
        return WHOLE_LINE
    pair = list(bounds) if np.iterable(bounds) else []
    if len(pair) != 2 or not all(end is None or isinstance(end, Real) for end in pair):
        raise TypeError(f"bounds must be a pair such as (0, None); got {bounds!r}")
    low, high = (
        far if end is None else float(end) for end, far in zip(pair, WHOLE_LINE, strict=True)
    )
    if not low < high:
        raise ValueError(f"bounds must have lower < upper; got {bounds!r}")
    return low, high


def check_within(
    bounds: Interval, values: Floats, name: str, counts: Counts | int = 1, units: Units = NUMBERS
) -> None:
    low, high = bounds
    if outside := np.sum(counts * ((values < low) | (values > high))):
        raise ValueError(
            f"{name} has {outside} value(s) outside "
            f"bounds=({units.written(low)}, {units.written(high)}); "
            "remove them or widen the bounds"
        )


def position(column: Any, names: Sequence[str], name: str) -> int:
    """The place of a column that is given by its name or by its place."""
    if str(column) in names:
        return names.index(str(column))
    if isinstance(column, Integral) and -len(names) <= int(column) < len(names):
        return int(column) % len(names)
    raise ValueError(f"{name} must name one of {list(names)}, or count them from 0; got {column!r}")


def by_column(option: Any, names: Sequence[str], name: str, default: str | None) -> list[Any]:
    """One setting for each column, from a shared one, a list, or a dict by column."""
    if isinstance(option, Mapping):
        given = {position(key, names, f"a key of {name}"): item for key, item in option.items()}
        return [given.get(place, default) for place in range(len(names))]
    listed = list(option) if np.iterable(option) and not isinstance(option, str) else None
    # A list with a number in it, such as (0, None), is one pair of bounds for all the columns.
    if listed is None or any(isinstance(item, Real) for item in listed):
        return [option] * len(names)
    if len(listed) != len(names):
        raise ValueError(
            f"{name} must have one entry for each of the {len(names)} columns; got {len(listed)}"
        )
    return listed
