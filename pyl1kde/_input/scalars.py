"""Checks of single numbers and seeds."""

from numbers import Integral, Real
from typing import Any

import numpy as np


def as_positive(value: Any, name: str) -> float:
    """Read one positive, finite number."""
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, Real):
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


def read_rng(rng: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"rng must be a whole number of at least 0, a Generator or None; got {rng!r}"
        ) from None
