"""Kernels in several dimensions, each with the identity as its covariance."""

from dataclasses import dataclass
from math import gamma, pi, sqrt

import numpy as np

from pyl1kde._estimate.kernels import GAUSSIAN, KERNELS, Kernel
from pyl1kde._typing import Floats

# A radial kernel is (1 - r²) to one of these powers.
_POWERS = {"rectangular": 0, "epanechnikov": 1, "biweight": 2, "triweight": 3}
_TABLE = np.linspace(-1, 1, 4097)


def normal_quantiles(levels: Floats) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri(np.clip(levels, 1e-16, 1 - 1e-16)))


@dataclass(frozen=True)
class Product:
    """The same kernel along each axis. The Gaussian one is also radial."""

    base: Kernel
    dimension: int

    @property
    def name(self) -> str:
        return self.base.name

    @property
    def half_width(self) -> float:
        """Half the side of the cube that holds the support."""
        return self.base.half_width

    @property
    def uniforms(self) -> int:
        """The number of uniform draws that make one draw from the kernel."""
        return self.dimension

    def pdf(self, z: Floats) -> Floats:
        """The density at offsets whose first axis runs over the variables."""
        return np.asarray(self.base.pdf(z).prod(axis=0))

    def draw(self, levels: Floats) -> Floats:
        z = self.half_width * _TABLE
        cumulative = np.append(0, np.cumsum(self.base.pdf((z[1:] + z[:-1]) / 2)))
        return np.asarray(np.interp(levels, cumulative / cumulative[-1], z))

    def projection(self, direction: Floats) -> Kernel:
        """The distribution of a draw's component along the unit vector `direction`."""
        lengths = np.abs(direction)
        if not self.base.compact or lengths.max() > 1 - 1e-12:
            return self.base
        z = self.half_width * lengths.sum() * _TABLE
        heights = np.asarray(z == 0, float)
        for length in lengths[lengths > 1e-6]:
            heights = np.convolve(heights, self.base.pdf(z / length), "same")
        return _tabulated(self.name, z, heights)


@dataclass(frozen=True)
class Radial:
    """A power of 1 - r² on a ball: the first coordinates of a point on a larger sphere."""

    base: Kernel
    dimension: int

    @property
    def name(self) -> str:
        return f"radial-{self.base.name}"

    @property
    def _power(self) -> int:
        return _POWERS[self.base.name]

    @property
    def uniforms(self) -> int:
        """The number of uniform draws that make one draw: the dimension of the larger space."""
        return self.dimension + 2 * self._power + 2

    @property
    def half_width(self) -> float:
        """The radius of the support."""
        return sqrt(self.uniforms)

    def pdf(self, z: Floats) -> Floats:
        """The density at offsets whose first axis runs over the variables."""
        peak = gamma(self.uniforms / 2) / gamma(self._power + 1)
        peak /= (pi * self.uniforms) ** (self.dimension / 2)
        room = 1 - np.einsum("i...,i...->...", z, z) / self.uniforms
        return np.asarray(peak * (np.maximum(room, 0) ** self._power if self._power else room > 0))

    def draw(self, levels: Floats) -> Floats:
        z = normal_quantiles(levels)
        return np.asarray(self.half_width * z[: self.dimension] / np.linalg.norm(z, axis=0))

    def projection(self, direction: Floats) -> Kernel:
        """The distribution of a draw's component along the unit vector `direction`."""
        heights = (1 - _TABLE**2) ** ((self.uniforms - 3) / 2)
        return _tabulated(self.base.name, self.half_width * _TABLE, heights)


JointKernel = Product | Radial


def _tabulated(name: str, z: Floats, heights: Floats) -> Kernel:
    heights = heights / np.trapezoid(heights, z)
    roughness = float(np.trapezoid(heights**2, z))
    return Kernel(name, float(z[-1]), roughness, lambda u: z[-1] * np.interp(u, _TABLE, heights))


def get_joint_kernel(name: str, dimension: int) -> JointKernel:
    """Look up a product kernel by R's name for its factor, or a radial one as "radial-..."."""
    known: list[JointKernel] = [Product(base, dimension) for base in KERNELS.values()]
    known += [Radial(KERNELS[base], dimension) for base in _POWERS]
    for kernel in known:
        if isinstance(name, str) and name == kernel.name:
            return kernel
    raise ValueError(f"kernel must be one of {', '.join(k.name for k in known)}; got {name!r}")


def is_gaussian(kernel: JointKernel) -> bool:
    return kernel.base == GAUSSIAN
