"""The record of how a bandwidth matrix was chosen."""

from dataclasses import dataclass, field

import numpy as np

from pyl1kde._typing import Floats

CELLS, NODES = "cells", "quasi-Monte Carlo"


@dataclass(frozen=True, eq=False)
class MatrixSelection:
    """A bandwidth matrix with the evidence behind it.

    Attributes
    ----------
    matrix : ndarray
        The chosen covariance of the kernel, before ``adjust``.
    method : str
        How it was chosen, in words.
    candidates, shapes, distances
        The matrices that were compared, the name of each one's shape, and its Yatracos distance.
        All are empty for a rule that compares none.
    noise : float
        The standard error of the held-out share of a set of probability 1/2.
    integration : str
        How masses were integrated: "cells" or "quasi-Monte Carlo".
    error : float
        The standard error that quasi-Monte Carlo adds to a distance.
    notes : tuple of str
        Reasons to doubt the choice.
    """

    matrix: Floats
    method: str
    candidates: Floats = field(default_factory=lambda: np.empty(0))
    shapes: tuple[str, ...] = ()
    distances: Floats = field(default_factory=lambda: np.empty(0))
    noise: float = np.nan
    integration: str = ""
    error: float = np.nan
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for array in (self.matrix, self.candidates, self.distances):
            array.flags.writeable = False

    @property
    def distance(self) -> float:
        """The least Yatracos distance among the candidates."""
        return float(self.distances.min()) if len(self.distances) else np.nan
