"""Checks at the public edge: users' containers in, clean float arrays out."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from pyl1kde._sample.sample import Sample, with_positive_weight
from pyl1kde._typing import Floats, Interval, Mask
from pyl1kde.frames import as_pandas, is_frame, is_pandas

_ADVICE = {
    "b": ("booleans", "use .astype(int) if they are meant as 0 and 1"),
    "c": ("complex numbers", "take .real or abs() first"),
    "M": ("dates", "convert them first, for example (x - x.min()) / np.timedelta64(1, 'D')"),
    "m": ("time spans", "convert them first, for example x / np.timedelta64(1, 's')"),
}
_TEXT = ("text or other objects", "convert them first, for example with pd.to_numeric(x)")


def as_floats(data: Any, name: str) -> Floats:
    """Read real numbers of any shape as float64, with NaN for every kind of missing value.

    The result may share memory with `data`.
    """
    data = as_pandas(data, name)
    if is_frame(data) and data.shape[1]:
        return np.column_stack([as_floats(column, name) for _, column in data.items()])
    if str(getattr(data, "dtype", "")) == "category":
        raise TypeError(
            f"{name} must hold real numbers, but holds categories; "
            "if the labels are numbers, convert them with .astype(float)"
        )
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError(f"{name} must be an array of numbers with rows of one length") from error
    if array.dtype.kind == "O":
        array = _from_objects(array, name)
    if array.dtype.kind not in "fiu":
        found, advice = _ADVICE.get(array.dtype.kind, _TEXT)
        raise TypeError(f"{name} must hold real numbers, but holds {found}; {advice}")
    floats = array.astype(np.float64, copy=False)
    mask = getattr(data, "mask", None) if isinstance(data, np.ndarray) else None
    return floats if mask is None else np.where(mask, np.nan, floats)


def _from_objects(array: Any, name: str) -> Any:
    """Convert an array of Python objects if all are numbers or missing."""
    import pandas as pd

    if array.ndim == 0 and not isinstance(array.item(), Real):
        raise TypeError(
            f"{name} must be a list, array or Series of numbers; got {type(array.item()).__name__}"
        )
    kind = pd.api.types.infer_dtype(array.ravel(), skipna=True)
    if kind in ("datetime", "datetime64", "date"):
        return np.empty(0, "datetime64[s]")
    if kind in ("integer", "integer-na", "floating", "mixed-integer-float", "decimal", "empty"):
        return np.where(pd.isna(array), np.nan, array).astype(np.float64)
    return array


def as_column(data: Any, name: str) -> Floats:
    """Read one variable, given as (n,) or (n, 1)."""
    values = as_floats(data, name)
    if values.ndim == 2 and values.shape[1] == 1:
        return values[:, 0]
    if values.ndim != 1:
        raise ValueError(f"{name} must be one column of values; got shape {values.shape}")
    return values


def as_positive(value: Any, name: str) -> float:
    """Read one positive, finite number."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a positive number; got {value!r}")
    if not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be positive and finite; got {value!r}")
    return float(value)


def as_share(value: Any, name: str) -> float:
    """Read one number strictly between 0 and 1."""
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} must lie strictly between 0 and 1; got {value!r}")
    return float(value)


def as_count(value: Any, name: str, least: int, most: float = np.inf) -> int:
    """Read one whole number."""
    if not (isinstance(value, Integral) and int(value) >= least):
        raise ValueError(f"{name} must be a whole number of at least {least}; got {value!r}")
    if int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}; got {value!r}")
    return int(value)


def check_index(column: Any, data: Any, name: str) -> None:
    if is_pandas(column) and is_pandas(data) and not column.index.equals(data.index):
        raise ValueError(
            f"{name} has another index than the data; align it with {name}.reindex(data.index)"
        )


def as_weights(weights: Any, data: Any, rows: int) -> Floats | None:
    """Read the weights that go with `data`. NaN is left for `complete_rows` to judge."""
    if weights is None:
        return None
    values = as_column(weights, "weights")
    if len(values) != rows:
        raise ValueError(f"weights must have one value per row ({rows}); got {len(values)}")
    check_index(weights, data, "weights")
    if wrong := np.count_nonzero(values < 0):
        raise ValueError(f"weights must not be negative; got {wrong} negative")
    if wrong := np.count_nonzero(np.isinf(values)):
        raise ValueError(f"weights must be finite; got {wrong} infinite")
    return values


def complete_rows(values: Floats, weights: Floats | None, missing: str, name: str) -> Mask | None:
    """Mark the rows to keep, or return None to keep them all."""
    if missing not in ("raise", "drop"):
        raise ValueError(f'missing must be "raise" or "drop"; got {missing!r}')
    if np.isfinite(values).all() and (weights is None or not np.isnan(weights).any()):
        return None
    if infinite := np.count_nonzero(np.isinf(values)):
        raise ValueError(
            f"{name} must be finite, but holds {infinite} infinite value(s); "
            "remove them, for example with x[np.isfinite(x)]"
        )
    absent = np.isnan(values).reshape(len(values), -1).any(axis=1)
    if weights is not None:
        name = name if absent.any() else "weights"
        absent |= np.isnan(weights)
    if missing == "raise":
        raise missing_error(name, int(np.count_nonzero(absent)))
    return np.logical_not(absent)


def missing_error(name: str, count: int) -> ValueError:
    return ValueError(
        f"{name} has {count} missing value(s); "
        'remove those rows, or let L1KDE(..., missing="drop") do it'
    )


def checked_range(values: Floats, weights: Floats | None, name: str) -> Interval:
    """The least and greatest values of positive weight, refusing data that have no density."""
    if len(values) < 2:
        raise ValueError(f"{name} needs at least 2 values for a density; got {len(values)}")
    if weights is not None and not weights.any():
        raise ValueError("weights are all zero; at least two must be positive")
    values, _ = with_positive_weight(values, weights)
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise ValueError(f"{name} is constant at {low:g}; a density needs two distinct values")
    if max(-low, high) > 1e150 or high - low < 1e-150:
        raise ValueError(
            f"{name} must lie within ±1e150 and span at least 1e-150; "
            f"got {low:g} to {high:g}. Change its units"
        )
    return low, high


def read_sample(data: Any, weights: Any = None, name: str = "x") -> Sample:
    """Check one complete variable and its weights, and sort them."""
    values = as_column(data, name)
    checked = as_weights(weights, data, len(values))
    complete_rows(values, checked, "raise", name)
    checked_range(values, checked, name)
    return Sample.from_data(values, checked)
