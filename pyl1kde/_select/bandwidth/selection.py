"""The record of how a bandwidth was chosen."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from pyl1kde._input.arrays import read_only
from pyl1kde._typing import Floats, Ints

Bandwidth = TypeVar("Bandwidth", float, Floats)


@dataclass(frozen=True, eq=False)
class _Selection(Generic[Bandwidth]):
    bandwidth: Bandwidth
    method: str
    candidates: Floats = field(default_factory=lambda: np.empty(0))
    distances: Floats = field(default_factory=lambda: np.empty(0))
    noise: float = np.nan
    notes: tuple[str, ...] = ()
    held_out: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)

    @property
    def distance(self) -> float:
        """The least Yatracos distance among the candidates."""
        return float(self.distances.min()) if len(self.distances) else np.nan


@dataclass(frozen=True, eq=False)
class Selection(_Selection[float]):
    """A bandwidth with the evidence behind it.

    Attributes
    ----------
    bandwidth : float
        The chosen standard deviation of the kernel, before ``adjust``.
    method : str
        How it was chosen, in words.
    candidates, distances : ndarray
        The bandwidths that were compared, ascending, and each one's Yatracos distance.
        Both are empty for a rule that compares none.
    noise : float
        The standard error of the held-out share of a set of probability 1/2. A distance of a few
        times this is what sampling alone produces.
    notes : tuple of str
        Reasons to doubt the choice.
    held_out : ndarray
        The ranks of the rows that the estimate must leave out, as the paper's rule does.
    """


@dataclass(frozen=True, eq=False)
class MatrixSelection(_Selection[Floats]):
    """A `Selection` for several variables, whose `bandwidth` and `candidates` are matrices H.

    Attributes
    ----------
    shapes : tuple of str
        The name of each candidate's shape.
    error : float
        The standard error that quasi-Monte Carlo adds to a distance; NaN if it was not used.
    """

    shapes: tuple[str, ...] = ()
    error: float = np.nan

    @property
    def integration(self) -> str:
        """How the candidates' masses were integrated: "cells" or "quasi-Monte Carlo"."""
        if not len(self.distances):
            return ""
        return "cells" if np.isnan(self.error) else "quasi-Monte Carlo"
