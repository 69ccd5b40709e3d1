"""What every continuous distribution offers. Nothing outside this room needs more of one."""

from typing import NamedTuple, Protocol

import numpy as np

from pyl1kde._typing import Floats, Interval, Ints, Mask


class Profile(NamedTuple):
    """A density at ascending points that resolve all of its detail.

    Attributes
    ----------
    x, heights, below : ndarray
        The points, and the density and the distribution function there.
    joined : ndarray
        For each cell between points, False if it is a gap of negligible mass.
    kernel_widths : ndarray
        The length of each cell, in bandwidths.
    """

    x: Floats
    heights: Floats
    below: Floats
    joined: Mask
    kernel_widths: Floats

    @property
    def valleys(self) -> Ints:
        """The indices of the inner points at which the density turns up again."""
        falling = self.heights[1:] <= self.heights[:-1]
        return np.flatnonzero(falling[:-1] & ~falling[1:]) + 1


class Density(Protocol):
    """Its methods take flat arrays, and expect NumPy's floating-point warnings to be off."""

    @property
    def support(self) -> Interval: ...

    def logpdf(self, x: Floats) -> Floats: ...

    def cdf(self, x: Floats) -> Floats: ...

    def sf(self, x: Floats) -> Floats: ...

    def ppf(self, p: Floats) -> Floats: ...

    def isf(self, q: Floats) -> Floats: ...

    @property
    def profile(self) -> Profile: ...

    @property
    def grid(self) -> Floats:
        """About a thousand ascending points for drawing, which follow the mass and the detail."""

    @property
    def quadrature(self) -> tuple[Floats, Floats]:
        """Ascending points and masses over which a sum is an expectation."""

    def diverging_tails(self, order: int) -> Floats:
        """The signs of the tails in which the moment of this order is infinite."""

    @property
    def table(self) -> dict[str, object]:
        """The numbers that a saved fit must hold, beside its plan."""
