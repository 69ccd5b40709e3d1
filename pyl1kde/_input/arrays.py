"""Users' numbers as float arrays: of any shape, as a column, or as a bandwidth matrix."""

from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyl1kde._input.frames import as_pandas, is_frame
from pyl1kde._typing import Floats

Array = TypeVar("Array", bound=NDArray[Any])

_ADVICE = {
    "b": ("booleans", "use .astype(int) if they are meant as 0 and 1"),
    "c": ("complex numbers", "take .real or abs() first"),
    "M": ("dates", "convert them first, for example (x - x.min()) / np.timedelta64(1, 'D')"),
    "m": ("time spans", "convert them first, for example x / np.timedelta64(1, 's')"),
}
_TEXT = ("text or other objects", "convert them first, for example with pd.to_numeric(x)")


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def taken(column: Array | None, rows: Any) -> Array | None:
    """Some rows of a column that may be absent."""
    return None if column is None else column[rows]


def as_floats(data: Any, name: str) -> Floats:
    """Read real numbers of any shape as float64, with NaN for every kind of missing value.

    The result may share memory with `data`.
    """
    data = as_pandas(data, name)
    if is_frame(data) and data.shape[1]:
        columns = [as_floats(column, f"{name}'s column {key!r}") for key, column in data.items()]
        return np.column_stack(columns)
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


def _from_objects(array: NDArray[Any], name: str) -> NDArray[Any]:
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


def has_several_columns(data: Any) -> bool:
    """Whether `data` is a table with more than one column. Asking converts nothing."""
    if isinstance(data, list | tuple):
        return bool(data) and hasattr(data[0], "__len__") and np.shape(data[0]) > (1,)
    shape: tuple[int, ...] = getattr(data, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def as_matrix(bw: Any, name: str, dimension: int) -> Floats:
    """Read one standard deviation, one for each variable, or the kernel's covariance matrix."""
    values = as_floats(bw, name)
    if values.shape not in ((), (dimension,), (dimension, dimension)):
        raise ValueError(
            f"{name} must be a number, {dimension} numbers or a {dimension} by {dimension} matrix; "
            f"got shape {values.shape}"
        )
    scales = values.diagonal() if values.ndim == 2 else values
    least, most = (1e-300, 1e300) if values.ndim == 2 else (1e-150, 1e150)
    if not (np.isfinite(values).all() and (scales > least).all() and (scales < most).all()):
        raise ValueError(f"{name} must be positive and finite; got {values.tolist()}")
    if values.ndim < 2:
        return np.asarray(np.eye(dimension) * values**2)
    shape = values / np.sqrt(scales) / np.sqrt(scales)[:, None]
    if not np.allclose(shape, shape.T, rtol=0, atol=1e-7) or np.linalg.eigvalsh(shape)[0] < 1e-13:
        raise ValueError(
            f"{name} must be symmetric and positive definite, as a covariance is; "
            f"got {values.tolist()}"
        )
    return np.asarray((values + values.T) / 2)
