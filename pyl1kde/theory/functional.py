"""Q(f) from a density's values at quadrature nodes, and the bandwidth and error that it implies.

With psi(t) = E|N - t| for a standard normal N,

    Q(f) = inf over u > 0 of (1 / u) * integral of sqrt(f) psi(u**5 f'' / sqrt(f)).
"""

from math import exp, inf, log, nan, pi, sqrt

import numpy as np

from pyl1kde._estimate.kernels import Kernel
from pyl1kde._typing import Floats


def minimise_q(root: Floats, curvature: Floats) -> tuple[float, float]:
    """Compute Q(f) and the u that attains it.

    Parameters
    ----------
    root : ndarray
        sqrt(f) times the quadrature weight, at each node. Zeros are allowed.
    curvature : ndarray
        f'' times the quadrature weight, at each node. A corner is a node with a `root` of 0 and
        the jump of f' as its `curvature`.

    Returns
    -------
    q, u : float
        q has no units and u**2 has those of x. They are inf and nan if an input is infinite.

    Examples
    --------
    >>> x, step = np.linspace(-10, 10, 1001, retstep=True)
    >>> f = np.exp(-x * x / 2) / sqrt(2 * pi)
    >>> q, u = minimise_q(np.sqrt(f) * step, (x * x - 1) * f * step)
    >>> round(q, 4)
    1.9864
    """
    from scipy.special import erf

    bend = np.abs(curvature)
    total_root, total_bend = float(root.sum()), float(bend.sum())
    if inf in (total_root, total_bend):
        return inf, nan
    if not (total_root > 0 and total_bend > 0):
        raise ValueError(
            "root and curvature must each have a positive total; "
            f"got {total_root:g} and {total_bend:g}"
        )
    # With both totals scaled to 1, v = u**5 lies between 0.1 and 1 or so, whatever the units.
    root, bend = root / total_root, bend / total_bend
    ratio = bend / np.maximum(root, 1e-100)

    # The integral splits into noise + bias, and the minimum is where noise = 4 bias.
    # Newton's method on log(4 bias / noise), which is nearly linear in log v.
    v = 0.3
    for _ in range(50):
        t = v * ratio
        terms = sqrt(2 / pi) * root * np.exp(-t * t / 2)
        noise, exchange = float(terms.sum()), float(terms @ (t * t))
        bias = v * float(bend @ erf(t / sqrt(2)))
        step = log(4 * bias / noise) / (1 + exchange / bias + exchange / noise)
        if abs(step) < 1e-9:
            break
        v *= exp(-step)
    u = v**0.2 * total_root**0.2 / total_bend**0.2
    return total_root * (noise + bias) / u, u


def optimal_bandwidth(u: float, kernel: Kernel, n: float) -> float:
    """The bandwidth of least asymptotic L1 error from `n` points, given `minimise_q`'s u."""
    return float(u * u * (4 * kernel.roughness / n) ** 0.2)


def least_error(q: float, kernel: Kernel, n: float) -> float:
    """The asymptotic expected L1 error from `n` points at the optimal bandwidth."""
    return float(2**-0.2 * q * kernel.a * n**-0.4)
