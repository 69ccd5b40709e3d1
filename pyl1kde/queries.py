"""Apply a distribution's functions to users' points, keeping their shape and labels."""

from typing import Any

import numpy as np

from pyl1kde._typing import Floats, Function
from pyl1kde.frames import is_pandas
from pyl1kde.inputs import as_column, as_floats

# Temporaries of this length stay in the processor's cache.
_BATCH = 2**14


def frame(rows: Floats, columns: list[str]) -> Any:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)


def labelled(values: Floats, index: Any, name: object = None) -> Any:
    import pandas as pd

    return pd.Series(values, index=index, name=name)


@np.errstate(all="ignore")
def at_points(function: Function, x: Any, name: str = "x") -> Any:
    if isinstance(x, float):
        return function(np.array([x])).item()
    if is_pandas(x):
        return labelled(at_points(function, as_column(x, name)), x.index, getattr(x, "name", None))
    points = as_floats(x, name)
    flat, values = points.ravel(), np.empty(points.size)
    for start in range(0, len(flat), _BATCH):
        values[start : start + _BATCH] = function(flat[start : start + _BATCH])
    return values.reshape(points.shape) if points.ndim else values.item()


def at_probabilities(function: Function, p: Any) -> Any:
    def checked(levels: Floats) -> Floats:
        outside = np.abs(levels - 0.5) > 0.5
        if outside.any():
            raise ValueError(f"p must lie between 0 and 1; got {levels[outside][0]:g}")
        return function(levels)

    return at_points(checked, p, "p")


def draw(size: Any, rng: np.random.Generator) -> Any:
    """Uniform draws on (0, 1)."""
    try:
        return rng.random(size)
    except (TypeError, ValueError) as error:
        raise type(error)(f"size must be a count or a tuple of counts; got {size!r}") from None
