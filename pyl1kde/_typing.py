"""Type aliases shared across the package."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Counts: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
Function: TypeAlias = Callable[[Floats], Floats]
Interval: TypeAlias = tuple[float, float]
Seed: TypeAlias = "int | np.random.Generator | None"

WHOLE_LINE: Interval = (-np.inf, np.inf)
