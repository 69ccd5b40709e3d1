"""Kernels, each scaled to unit variance so that a bandwidth is a standard deviation."""

from dataclasses import dataclass, field
from math import inf, pi, sqrt

import numpy as np

from pyl1kde._typing import Floats, Function


class Cutoff:
    """Where the Gaussian kernel is cut, in standard deviations, by what the sum is for."""

    #: Ranking and resampling: 3e-3 of the peak.
    ROUGH = 3.4
    #: Integrals over Yatracos sets: 7e-6 of the mass.
    MASS = 4.5
    #: Joint densities: 2e-8 of the peak.
    JOINT = 6.0
    #: Tables of one variable: 6e-13 of the peak.
    TABLE = 7.5


@dataclass(frozen=True)
class Kernel:
    """A symmetric density of unit variance.

    Attributes
    ----------
    name : str
        The name that R's ``density`` gives it.
    half_width : float
        Half the length of the support; infinite for the Gaussian kernel.
    roughness : float
        The integral of the squared density.
    """

    name: str
    half_width: float
    roughness: float
    _shape: Function = field(repr=False, compare=False)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return get_kernel, (self.name,)

    @property
    def compact(self) -> bool:
        """Whether the support is bounded."""
        return self.half_width < inf

    @property
    def reach(self) -> float:
        """The distance beyond which the density is zero or negligible."""
        return min(self.half_width, Cutoff.TABLE)

    @property
    def a(self) -> float:
        """A(K), the kernel's factor in the least asymptotic L1 error.

        Examples
        --------
        >>> round(get_kernel("epanechnikov").a ** 5 * 125, 9)
        9.0
        """
        return float(self.roughness**0.4)

    def pdf(self, z: Floats) -> Floats:
        """The density at `z` standard deviations from the centre."""
        if not self.compact:
            return self._shape(z)
        u = np.abs(z) / self.half_width
        return np.where(u < 1, self._shape(np.minimum(u, 1)) / self.half_width, 0.0)


def _compact(name: str, variance: float, roughness: float, shape: Function) -> Kernel:
    """Rescale a density on [-1, 1], given as a function of |u|, to unit variance."""
    return Kernel(name, 1 / sqrt(variance), roughness * sqrt(variance), shape)


GAUSSIAN = Kernel("gaussian", inf, 0.5 / sqrt(pi), lambda z: np.exp(-z * z / 2) / sqrt(2 * pi))

KERNELS = {
    kernel.name: kernel
    for kernel in (
        GAUSSIAN,
        _compact("epanechnikov", 1 / 5, 3 / 5, lambda u: 3 / 4 * (1 - u * u)),
        _compact("rectangular", 1 / 3, 1 / 2, lambda u: np.full_like(u, 1 / 2)),
        _compact("triangular", 1 / 6, 2 / 3, lambda u: 1 - u),
        _compact("biweight", 1 / 7, 5 / 7, lambda u: 15 / 16 * (1 - u * u) ** 2),
        _compact("triweight", 1 / 9, 350 / 429, lambda u: 35 / 32 * (1 - u * u) ** 3),
        _compact("cosine", 1 / 3 - 2 / pi**2, 3 / 4, lambda u: (1 + np.cos(pi * u)) / 2),
        _compact("optcosine", 1 - 8 / pi**2, pi**2 / 16, lambda u: pi / 4 * np.cos(pi * u / 2)),
    )
}


def get_kernel(name: str) -> Kernel:
    """Look up a kernel by name."""
    if not isinstance(name, str) or name not in KERNELS:
        raise ValueError(f"kernel must be one of {', '.join(KERNELS)}; got {name!r}")
    return KERNELS[name]
