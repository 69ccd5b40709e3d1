"""Apply a distribution's functions to users' points, keeping their shape and labels."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, cast, overload

import numpy as np
from numpy.typing import NDArray

from pyl1kde._input.arrays import as_column, as_floats
from pyl1kde._input.frames import is_pandas, labelled
from pyl1kde._typing import Floats, Function

if TYPE_CHECKING:
    import pandas as pd

Values: TypeAlias = "float | Floats | pd.Series"

# Temporaries of this length stay in the processor's cache.
_BATCH = 2**14
# A joint density first sorts its points into blocks, which pays only in a longer batch.
_JOINT_BATCH = 2**17


class Elementwise(Protocol):
    """The overloads of a method whose result has the form of its argument."""

    @overload
    def __call__(self, x: float, /) -> float: ...
    @overload
    def __call__(self, x: NDArray[Any] | Sequence[Any], /) -> Floats: ...
    @overload
    def __call__(self, x: "pd.Series", /) -> "pd.Series": ...


def elementwise(method: Callable[[Any, Any], Values]) -> Elementwise:
    """Give a method those overloads. This is for type checkers, and changes nothing."""
    return cast(Elementwise, method)


@np.errstate(all="ignore")
def at_points(function: Function, x: Any, name: str = "x") -> Values:
    """A function of one variable, at each value of `x`."""
    if isinstance(x, float):
        return function(np.array([x])).item()
    points = as_column(x, name) if is_pandas(x) else as_floats(x, name)
    return _like(x, _in_batches(function, points.ravel(), _BATCH).reshape(points.shape))


@np.errstate(all="ignore")
def at_rows(function: Function, x: Any, names: Sequence[str], name: str) -> Values:
    """A function of several variables, at each point of `x`, which holds them on its last axis."""
    if is_pandas(x) and x.ndim == 1 and set(names) <= set(x.index):
        x = x[list(names)]
    points, d = as_floats(x, name), len(names)
    if points.shape[-1:] != (d,):
        advice = "; if it is (d, n), transpose it" if points.shape[:1] == (d,) else ""
        raise ValueError(
            f"{name} must have {d} values along its last axis, one for each variable; "
            f"got shape {points.shape}{advice}"
        )
    values = _in_batches(function, points.reshape(-1, d), _JOINT_BATCH)
    return _like(x, values.reshape(points.shape[:-1]))


def _in_batches(function: Function, rows: Floats, size: int) -> Floats:
    values = np.empty(len(rows))
    for start in range(0, len(rows), size):
        values[start : start + size] = function(np.ascontiguousarray(rows[start : start + size].T))
    return values


def _like(x: Any, values: Floats) -> Values:
    if not values.ndim:
        return values.item()
    return labelled(values, x.index, x.name if x.ndim == 1 else None) if is_pandas(x) else values


def at_probabilities(function: Function, p: Any) -> Values:
    def checked(levels: Floats) -> Floats:
        outside = (levels < 0) | (levels > 1)
        if outside.any():
            raise ValueError(f"p must lie between 0 and 1; got {levels[outside][0]:g}")
        return function(levels)

    return at_points(checked, p, "p")


def draw(size: Any, rng: np.random.Generator) -> Floats:
    """Uniform draws on (0, 1). A `size` of None gives an array of no dimensions."""
    try:
        return np.asarray(rng.random(size))
    except (TypeError, ValueError) as error:
        raise type(error)(f"size must be a count or a tuple of counts; got {size!r}") from None
