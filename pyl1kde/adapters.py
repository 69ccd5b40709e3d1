"""Yatracos' rule as the bandwidth of other libraries, each in its own units."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde.rules import bw_yatracos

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
    return float(bw_yatracos(x, kernel=name)) / sqrt(kernel.kernel_var)


def scipy_bw(kde: Any) -> float:
    """For ``gaussian_kde(bw_method=)``, whose unit is the sample's standard deviation.

    Examples
    --------
    >>> from scipy.stats import gaussian_kde
    >>> x = np.random.default_rng(0).normal(size=500)
    >>> bool(np.isclose(gaussian_kde(x, bw_method=scipy_bw).covariance, bw_yatracos(x) ** 2))
    True
    """
    if kde.d != 1:
        raise ValueError(
            f"scipy_bw needs one variable, since SciPy takes a single factor; got {kde.d}. "
            "Use L1KDE for more"
        )
    x = kde.dataset[0]
    return float(bw_yatracos(x, weights=kde.weights)) / sqrt(np.cov(x, aweights=kde.weights))


# seaborn's ``kdeplot(bw_method=)`` hands each hue group to SciPy, so the unit is the same.
seaborn_bw = scipy_bw
