"""The local log-quadratic estimate, blended so that it is a mixture with a mass of exactly 1.

Under a Gaussian window, the local log-quadratic model times the window is the normal curve with
the local mass, mean and covariance (Loader, 1996; Hjort and Jones, 1996). Windows that add up to
1 everywhere cut the density into pieces, and the estimate is the sum of those normal curves.
"""

import numpy as np

from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import WIDEST, Mixture, products
from pyl1kde._sample.cloud import Cloud, merge
from pyl1kde._typing import Floats

MOST_WINDOWS = 4096

# In bandwidths: the distance between windows, and the side of the cells in which points are merged.
_SPACING = 1.5
_GRAIN = 0.25
# A window's covariance is shrunk to the pooled one, which weighs as this many rows per variable.
_PRIOR_COUNT = 2


def local_fits(cloud: Cloud, frame: Frame, rough: bool) -> Mixture:
    """The estimate from points given in `frame`, in which the bandwidth is the identity."""
    cells, spreads = merge(cloud, _GRAIN)
    windows = _windows(cells, frame, rough)
    moments, squares = _moments(cells, spreads, windows)
    kept = squares > 0
    moments, centres = moments[kept], windows.means[:, kept]

    mass = moments[:, 0, 0]
    shifts = moments[:, 0, 1:] / mass[:, None]
    covariances = moments[:, 1:, 1:] / mass[:, None, None] - shifts[:, :, None] * shifts[:, None]
    # The covariance of a few points is singular and would make a spike, so it is shrunk.
    others = np.maximum(mass * mass / squares[kept] - 1, 0)
    trust = others / (others + _PRIOR_COUNT * cloud.dimension)
    prior = _pooled(covariances, mass * trust)
    covariances = prior + trust[:, None, None] * (covariances - prior)
    return Mixture(frame, mass / mass.sum(), centres + shifts.T, covariances, rough)


def window_moments(cloud: Cloud, windows: Mixture) -> Floats:
    """Each component's share of the sum of (1, x)(1, x)' about its centre, within the frame."""
    return _moments(cloud, np.zeros((len(cloud), 1, 1)), windows)[0]


def _windows(cells: Cloud, frame: Frame, rough: bool) -> Mixture:
    """A coarse plain estimate, whose components' shares of its height are the windows."""
    width = 1.0
    while len(centres := merge(cells, _SPACING * width)[0]) > MOST_WINDOWS:
        width *= 1.25
    covariances = np.tile(width**2 * np.eye(cells.dimension), (len(centres), 1, 1))
    return Mixture(frame, centres.mass, centres.points, covariances, rough)


def _moments(cells: Cloud, spreads: Floats, windows: Mixture) -> tuple[Floats, Floats]:
    """For each window, the sum of (1, x)(1, x)' about its centre, and that of squared masses."""
    size = cells.dimension + 1
    moments, squares = np.zeros((len(windows.mass), size, size)), np.zeros(len(windows.mass))
    for index, near in windows.blocks(cells.points, WIDEST):
        points = cells.points.take(index, axis=1)
        terms = windows.terms(points, near).astype(float, copy=False)
        # Dividing by each point's total shares its mass among the windows.
        heights = np.ones(len(near)) @ terms
        centre = points.mean(axis=1)
        own = products(points - centre[:, None]).T.reshape(-1, size, size)
        own[:, 1:, 1:] += spreads[index]
        sums = terms @ (own.reshape(len(index), -1) * (cells.mass[index] / heights)[:, None])
        shift = np.tile(np.eye(size), (len(near), 1, 1))
        shift[:, 1:, 0] = centre - windows.means.T[near]
        moments[near] += shift @ sums.reshape(-1, size, size) @ shift.mT
        squares[near] += np.square(terms, out=terms) @ (cells.squares[index] / heights**2)
    return moments, squares


def _pooled(covariances: Floats, trusted: Floats) -> Floats:
    """The windows' mean covariance, or nearly the kernel's if few windows hold several points."""
    pooled = np.tensordot(trusted, covariances, 1)
    return np.asarray(pooled + np.eye(len(pooled)) * max(1 - float(trusted.sum()), 1e-9) ** 2)
