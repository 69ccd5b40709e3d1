"""The local log-quadratic estimate, blended so that it is a mixture with a mass of exactly 1.

Under a Gaussian window, the local log-quadratic model times the window is the normal curve with
the local mass, mean and covariance (Loader, 1996; Hjort and Jones, 1996). Windows that add up to
1 everywhere cut the density into pieces, and the estimate is the sum of those normal curves.
"""

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.joint.cloud import Cloud, merge
from pyl1kde.joint.estimate.mixture import Mixture
from pyl1kde.joint.matrices import Frame

MOST_WINDOWS = 4096

# In bandwidths: the distance between windows, and the cells within which a window is constant.
_SPACING = 1.5
_GRAIN = 0.25
# A window's covariance is drawn to its prior as if by this many observations per variable.
_PRIOR_COUNT = 1.0
_POWER = 1.0


def local_fits(cloud: Cloud, frame: Frame) -> Mixture:
    """The estimate from points given in `frame`, in which the bandwidth is the identity."""
    cells, spreads = merge(cloud, _GRAIN)
    windows = _windows(cells, frame)
    moments, squares = _moments(cells, spreads, windows)
    kept = squares > 0
    moments, centres = moments[kept], windows.means[:, kept]

    mass = moments[:, 0, 0]
    shifts = moments[:, 0, 1:] / mass[:, None]
    covariances = moments[:, 1:, 1:] / mass[:, None, None] - shifts[:, :, None] * shifts[:, None]
    # A few points have a flat covariance, and a lone one would become a spike.
    counts = (mass * mass / squares[kept])[:, None, None]
    share = np.minimum(
        (_PRIOR_COUNT * cloud.dimension / (counts + _PRIOR_COUNT * cloud.dimension - 1)) ** _POWER,
        1,
    )
    covariances += share * (_prior(mass, covariances, share) - _KEEP * covariances)
    return Mixture(frame, mass / mass.sum(), centres + shifts.T, covariances)


_KEEP = 1.0


def _windows(cells: Cloud, frame: Frame) -> Mixture:
    """Unit normal curves whose shares of their own sum are the windows."""
    spacing = _SPACING
    while len(centres := merge(cells, spacing)[0]) > MOST_WINDOWS:
        spacing *= 1.25
    identity = np.eye(cells.dimension) * (spacing / _SPACING) ** 2
    covariances = np.broadcast_to(identity, (len(centres), *identity.shape))
    return Mixture(frame, centres.mass**_PI, centres.points, covariances, depth=16)


_PI = 1.0


def _moments(cells: Cloud, spreads: Floats, windows: Mixture) -> tuple[Floats, Floats]:
    """For each window, the sum of (1, x)(1, x)' about its centre, and that of squared masses."""
    size = cells.dimension + 1
    moments, squares = np.zeros((len(windows.mass), size, size)), np.zeros(len(windows.mass))
    for block in windows.blocks(cells.points):
        terms = block.log_terms()
        np.exp(terms, out=terms)
        reciprocals = 1 / np.maximum(terms.sum(axis=0), 1e-150)
        products = block.products.T.reshape(-1, size, size).copy()
        products[:, 1:, 1:] += spreads[block.points]
        weighted = (
            products.reshape(-1, size * size) * (cells.mass[block.points] * reciprocals)[:, None]
        )
        shift = np.tile(np.eye(size), (len(terms), 1, 1))
        shift[:, 1:, 0] = -block.means
        moments[block.components] += shift @ (terms @ weighted).reshape(-1, size, size) @ shift.mT
        np.square(terms, out=terms)
        squares[block.components] += terms @ (cells.squares[block.points] * reciprocals**2)
    return moments, squares


def _prior(mass: Floats, covariances: Floats, share: Floats) -> Floats:
    """The pooled covariance of the windows, which falls back on the kernel's as they empty."""
    trusted = mass * (1 - share[:, 0, 0])
    pooled = np.tensordot(trusted, covariances, 1)
    return np.asarray(pooled + np.eye(len(pooled)) * max(1 - trusted.sum(), 1e-12) ** 2)
