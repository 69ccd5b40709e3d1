"""The least bandwidth that another library's grid can draw."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.joint.matrices import spectral
from pyl1kde._typing import Floats


def drawable(bw: float | Floats, x: ArrayLike, gridsize: object) -> float | Floats:
    """Widen a bandwidth or a matrix H, where it is narrower than a step of a grid over `x`."""
    if not (isinstance(gridsize, Real) and float(gridsize) >= 2):
        raise ValueError(f"gridsize must be a number of at least 2; got {gridsize!r}")
    if gridsize == np.inf:
        return bw
    steps = np.ptp(np.asarray(x, float), axis=0) / float(gridsize)
    if not isinstance(bw, np.ndarray):
        return max(bw, float(steps.item()))
    cell = np.outer(steps, steps)
    return np.add(bw, cell * spectral(lambda variances: np.maximum(1 - variances, 0), bw / cell))
