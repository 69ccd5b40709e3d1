"""A density drawn as a polygon, whose changes of slope stand for f''.

The change of slope at a node is the integral of f'' against a tent, so a corner needs no special
treatment: it is a change of slope that stays the same as the cells around it shrink.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import leggauss

from pyl1kde._typing import Floats, Mask
from pyl1kde.theory.density import Density

SMALLEST, LARGEST = 1e-150, 1e150
_GAUSS_NODES, _GAUSS_WEIGHTS = leggauss(8)


def resolution(x: Floats | float) -> Floats:
    """The least distance from `x` over which a slope keeps four digits."""
    return np.asarray(np.maximum(2**14 * np.spacing(np.abs(x)), SMALLEST))


@dataclass(frozen=True)
class Mesh:
    """Nodes `x`, in either order, and the mapped density's `height` at each.

    Nodes stay on the original scale, where a map that crowds them together costs no digits.
    Every other quantity is on the mapped scale.
    """

    density: Density
    x: Floats
    height: Floats

    @classmethod
    def at(cls, density: Density, x: Floats) -> "Mesh":
        """Evaluate `density` at the nodes `x`."""
        f = density.pdf(x)
        return cls(density, x, np.where(f > 1e-300, f * np.exp(-density.transform.log_slope(x)), 0))

    @cached_property
    def width(self) -> Floats:
        """The length of each cell."""
        transform = self.density.transform
        y = transform.forward(self.x)
        width = np.abs(np.diff(y))
        # Where subtraction has cancelled most digits, integrate the map's slope instead.
        if (blurred := ~(width > 1e-5 * np.abs(y[1:]))).any():
            half = np.diff(self.x)[blurred] / 2
            inner = self.x[:-1][blurred] + np.outer(1 + _GAUSS_NODES, half)
            slopes = np.exp(transform.log_slope(inner.ravel())).reshape(inner.shape)
            width[blurred] = np.abs(half) * (_GAUSS_WEIGHTS @ slopes)
        return width

    @cached_property
    def weight(self) -> Floats:
        """The trapezoidal rule's weight at each node."""
        return np.convolve(self.width, [0.5, 0.5])

    @cached_property
    def slope(self) -> Floats:
        """The slope in each cell."""
        return np.diff(self.height) / self.width

    @cached_property
    def bend(self) -> Floats:
        """The change of slope at each node. Beyond the outer nodes the slope is 0."""
        return np.diff(self.slope, prepend=0, append=0)

    @cached_property
    def root(self) -> Floats:
        """Each node's part in the integral of the density's square root."""
        return np.sqrt(self.height) * self.weight

    @cached_property
    def variation(self) -> float:
        """The total variation of the slope."""
        return float(np.abs(self.bend).sum())

    @cached_property
    def divisible(self) -> Mask:
        """The cells that floating point can still halve."""
        return np.diff(self.x) > 2 * resolution(self.x[1:])

    def areas(self, integrand: Floats) -> Floats:
        """The integral over each cell of a function given at the nodes."""
        return self.width * (integrand[:-1] + integrand[1:]) / 2

    def coarse_for(self, integrand: Floats) -> Mask:
        """The cells too wide for the integral of a non-negative function."""
        areas = self.areas(integrand)
        change = np.diff(integrand) / (integrand[:-1] + integrand[1:])
        return np.asarray(areas * (change**2 + 1e-5) > 1e-8 * areas.sum())

    def beside(self, nodes: Mask) -> Mask:
        """The cells that give any of these nodes a good part of its weight."""
        weight = np.where(nodes, self.weight, np.inf)
        return 2 * self.width > np.minimum(weight[:-1], weight[1:])

    def joined(self, x: Floats, height: Floats) -> "Mesh":
        """The increasing mesh with these nodes as well."""
        nodes, first = np.unique(np.append(self.x, x), return_index=True)
        return Mesh(self.density, nodes, np.append(self.height, height)[first])

    def split(self, cells: Mask) -> "Mesh":
        """The mesh with these cells halved."""
        middles = Mesh.at(self.density, (self.x[:-1][cells] + self.x[1:][cells]) / 2)
        return self.joined(middles.x, middles.height)
