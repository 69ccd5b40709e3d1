"""The least bandwidth that another library's grid can draw."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.joint.matrices import spectral


def drawable(bw: Any, x: ArrayLike, gridsize: Any) -> Any:
    """Widen a bandwidth or a matrix H, where it is narrower than a step of a grid over `x`."""
    if not (isinstance(gridsize, Real) and float(gridsize) >= 2):
        raise ValueError(f"gridsize must be a number of at least 2; got {gridsize!r}")
    if gridsize == np.inf:
        return bw
    steps = np.ptp(np.asarray(x, float), axis=0) / gridsize
    if np.ndim(bw) == 0:
        return max(bw, steps.item())
    cell = np.outer(steps, steps)
    return bw + cell * spectral(lambda variances: np.maximum(1 - variances, 0), bw / cell)
