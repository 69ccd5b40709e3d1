"""Checks of tables and of bandwidth matrices."""

from typing import Any

import numpy as np

from pyl1kde._estimate.joint.matrices import correlation
from pyl1kde._sample.cloud import Cloud
from pyl1kde._typing import Floats
from pyl1kde.inputs import as_floats

MAX_VARIABLES = 8
# A fit then needs about 2 GB.
MAX_VALUES = 20_000_000


def has_several_columns(data: Any) -> bool:
    """Whether `data` is a table with more than one column. Asking converts nothing."""
    if isinstance(data, list | tuple):
        return bool(data) and hasattr(data[0], "__len__") and np.shape(data[0]) > (1,)
    shape: tuple[int, ...] = getattr(data, "shape", ())
    return len(shape) == 2 and shape[1] > 1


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


def as_matrix(bw: Any, dimension: int, name: str) -> Floats:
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
    shape = correlation(values)
    if not np.allclose(shape, shape.T, rtol=0, atol=1e-7) or np.linalg.eigvalsh(shape)[0] < 1e-13:
        raise ValueError(
            f"{name} must be symmetric and positive definite, as a covariance is; "
            f"got {values.tolist()}"
        )
    return np.asarray((values + values.T) / 2)


def as_matrices(bandwidths: Any, dimension: int) -> Floats:
    """Read a list of bandwidths, each in any of the forms of `as_matrix`."""
    listed = list(bandwidths) if np.iterable(bandwidths) else [bandwidths]
    if not listed:
        raise ValueError("bandwidths needs at least 1 value; got none")
    return np.array([as_matrix(bw, dimension, "each of bandwidths") for bw in listed])


def as_cloud(data: Any, dimension: int, name: str) -> Cloud:
    """Read complete rows of `dimension` values, as they are."""
    rows = as_floats(data, name)
    if rows.ndim != 2 or rows.shape[1] != dimension or not len(rows):
        raise ValueError(f"{name} must have rows of {dimension} values; got shape {rows.shape}")
    if wrong := np.count_nonzero(~np.isfinite(rows)):
        raise ValueError(f"{name} has {wrong} missing or infinite value(s); remove them")
    return Cloud.of(np.ascontiguousarray(rows[np.lexsort(rows.T[::-1])].T))
