"""The record of how a bandwidth was chosen."""

from dataclasses import dataclass, field

import numpy as np

from pyl1kde._typing import Floats, Ints


@dataclass(frozen=True, eq=False)
class Selection:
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

    bandwidth: float
    method: str
    candidates: Floats = field(default_factory=lambda: np.empty(0))
    distances: Floats = field(default_factory=lambda: np.empty(0))
    noise: float = np.nan
    notes: tuple[str, ...] = ()
    held_out: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    def __post_init__(self) -> None:
        self.candidates.flags.writeable = self.distances.flags.writeable = False

    @property
    def distance(self) -> float:
        """The least Yatracos distance among the candidates."""
        return float(self.distances.min()) if len(self.distances) else np.nan
