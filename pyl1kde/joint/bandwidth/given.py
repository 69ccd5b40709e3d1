"""Bandwidths as users give them: a number, a vector or a matrix."""

from typing import Any

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.inputs import as_floats
from pyl1kde.joint.matrices import correlation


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
