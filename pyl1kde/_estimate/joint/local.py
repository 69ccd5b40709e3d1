"""The local log-quadratic estimate, blended so that it is a mixture with a mass of exactly 1.

Under a Gaussian window, the local log-quadratic model times the window is the normal curve with
the local mass, mean and covariance (Loader, 1996; Hjort and Jones, 1996). Windows that add up to
1 everywhere cut the density into pieces, and the estimate is the sum of those normal curves.
"""

import numpy as np

from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import WIDEST, Mixture
from pyl1kde._estimate.joint.quadratics import unpacked
from pyl1kde._sample.cloud import Cloud, merge, spreads
from pyl1kde._typing import Floats

_MOST_WINDOWS = 4096
# A candidate may always have this many windows, and more if each has so many observations.
_ROUGH_WINDOWS, _ROUGH_COUNT = 1024, 5

# In bandwidths: the distance between windows, and the side of the cells in which points are merged.
_SPACING = 1.5
_GRAIN = 0.25
# A window's covariance is shrunk to the pooled one, which weighs as this many rows per variable.
_PRIOR_COUNT = 2


def local_fits(cloud: Cloud, frame: Frame, rough: bool) -> Mixture:
    """The estimate from points given in `frame`, in which the bandwidth is the identity."""
    cells, cell = merge(cloud, _GRAIN)
    windows = _windows(cells, frame, rough)
    moments, squares = _moments(cells, spreads(cloud, cells, cell), windows)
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
    return _moments(cloud, np.zeros((1, len(cloud))), windows)[0]


def _windows(cells: Cloud, frame: Frame, rough: bool) -> Mixture:
    """A coarse plain estimate, whose components' shares of its height are the windows."""
    width, most = 1.0, max(cells.size / _ROUGH_COUNT, _ROUGH_WINDOWS) if rough else np.inf
    while len(centres := merge(cells, _SPACING * width)[0]) > min(most, _MOST_WINDOWS):
        width *= 1.25
    covariances = (width**2 * np.eye(cells.dimension))[None].repeat(len(centres), axis=0)
    return Mixture(frame, centres.mass, centres.points, covariances, rough)


def _moments(cells: Cloud, within: Floats, windows: Mixture) -> tuple[Floats, Floats]:
    """For each window, the sum of (1, x)(1, x)' about its centre, and that of squared masses."""
    size = cells.dimension + 1
    moments, squares = np.zeros((len(windows.mass), size, size)), np.zeros(len(windows.mass))
    for index, near in windows.blocks(cells.points, WIDEST):
        points = cells.points.take(index, axis=1)
        centre, sums = points.mean(axis=1), np.zeros((len(near), size * (size + 1) // 2))
        for run, own, rough_terms, heights in windows.terms(points, centre, near):
            some, terms = index[run], rough_terms.astype(float, copy=False)
            own[size:] += within.take(some, axis=1)
            # Dividing by each point's total shares its mass among the windows.
            sums += terms @ (own * (cells.mass[some] / heights)).T
            terms *= terms
            squares[near] += terms @ (cells.squares[some] / heights / heights)
        shift = np.eye(size)[None].repeat(len(near), axis=0)
        shift[:, 1:, 0] = centre - windows.means.T[near]
        moments[near] += shift @ unpacked(sums) @ shift.mT
    return moments, squares


def _pooled(covariances: Floats, trusted: Floats) -> Floats:
    """The windows' mean covariance, or nearly the kernel's if few windows hold several points."""
    pooled = covariances.T @ trusted
    return np.asarray(pooled + np.eye(len(pooled)) * max(1 - float(trusted.sum()), 1e-9) ** 2)
