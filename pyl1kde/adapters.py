"""Yatracos' rule as the bandwidth of other libraries, each in its own units.

A library that draws on a grid gets a bandwidth of at least the grid's step. A narrower kernel would
fall between the points or on one, and the curve's area would be far from 1.
"""

from math import sqrt
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._estimate.joint.matrices import spectral
from pyl1kde._typing import Floats
from pyl1kde.bandwidths import bw_yatracos

_STATSMODELS_KERNELS = {
    "Gaussian": "gaussian",
    "Epanechnikov": "epanechnikov",
    "Uniform": "rectangular",
    "Triangular": "triangular",
    "Biweight": "biweight",
    "Triweight": "triweight",
    "Cosine": "optcosine",
    "Cosine2": "cosine",
    # We have no tricube kernel. At equal variance the biweight is within 6% of its peak.
    "Tricube": "biweight",
}


def statsmodels_bw(x: ArrayLike, kernel: Any) -> float:
    """For ``KDEUnivariate.fit(bw=)``, whose unit depends on the kernel.

    statsmodels does not pass its weights on. With weights, give it a number from `bw_yatracos`.

    Examples
    --------
    >>> from statsmodels.nonparametric.kde import KDEUnivariate
    >>> x = np.random.default_rng(0).normal(size=500)
    >>> KDEUnivariate(x).fit(bw=statsmodels_bw).bw == bw_yatracos(x)
    True
    """
    name = _STATSMODELS_KERNELS[type(kernel).__name__]
    # This is the coarser of statsmodels' two default grids.
    bw = _drawable(bw_yatracos(x, kernel=name), x, max(np.size(x), 50))
    return float(bw) / sqrt(kernel.kernel_var)


def scipy_bw(kde: Any) -> float:
    """For ``gaussian_kde(bw_method=)``, whose unit is the sample's standard deviation.

    Examples
    --------
    >>> from scipy.stats import gaussian_kde
    >>> x = np.random.default_rng(0).normal(size=500)
    >>> bool(np.isclose(gaussian_kde(x, bw_method=scipy_bw).covariance, bw_yatracos(x) ** 2))
    True
    """
    return seaborn_bw(kde, gridsize=np.inf)


def seaborn_bw(kde: Any, gridsize: float = 200) -> float:
    """For ``kdeplot(bw_method=)``, which hands each hue group to SciPy.

    If you give seaborn a `gridsize`, give it here too, through ``functools.partial``.
    """
    if kde.d != 1:
        raise ValueError(
            f"the adapter needs one variable, since SciPy takes a single factor; got {kde.d}. "
            "Use L1KDE for more"
        )
    x = kde.dataset[0]
    bw = _drawable(bw_yatracos(x, weights=kde.weights), x, gridsize)
    return float(bw) / sqrt(np.cov(x, aweights=kde.weights))


def _drawable(bw: float | Floats, x: ArrayLike, gridsize: object) -> float | Floats:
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
