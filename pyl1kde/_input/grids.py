"""The lines of a grid over several variables."""

from collections.abc import Callable, Sequence
from math import prod
from numbers import Integral
from typing import Any

import numpy as np

from pyl1kde._input.arrays import as_column
from pyl1kde._input.rows import by_column
from pyl1kde._input.scalars import as_count
from pyl1kde._typing import Floats

MAX_NODES = 10_000_000
# By default a grid has about this many nodes, and at most this many along one variable.
_NODES, _SIDE = 200_000, 101


def read_lines(
    points: Any, names: Sequence[str], spread: Callable[[int, int], Floats]
) -> list[Floats]:
    """Each variable's values. `spread` gives those for a variable's place and a count."""
    settings = by_column(points, names, "points", None)
    lines = []
    for axis, (name, setting) in enumerate(zip(names, settings, strict=True)):
        if setting is None:
            setting = min(_SIDE, int(_NODES ** (1 / len(names))))
        if isinstance(setting, Integral) or not np.ndim(setting):
            lines.append(spread(axis, as_count(setting, f"points for {name!r}", 2, MAX_NODES)))
        else:
            lines.append(as_column(setting, f"points for {name!r}"))
    if (nodes := prod(map(len, lines))) > MAX_NODES:
        raise ValueError(
            f"points makes a grid of {nodes:,} nodes, and the limit is {MAX_NODES:,}; "
            "give fewer values for each variable"
        )
    return lines
