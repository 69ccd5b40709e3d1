"""The density of a few rows, which borrows its shape from the estimate for many like them."""

from dataclasses import replace

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.local import window_moments
from pyl1kde._sample.cloud import Cloud, pick


def borrowed(pool: Folded, cloud: Cloud, most: int) -> Folded:
    """The `pool`, drawn towards the points of `cloud`, in at most `most` components.

    Each point is shared among the pool's components, and takes the place of a draw from each with
    a correlation that rises to 1 as the points grow in number. That step leaves the pool as it is,
    so the strata that borrow from it add up to it again.
    """
    mixture = pool.mixture
    inside = replace(cloud, points=mixture.frame.enter(cloud.points))
    moments = window_moments(inside, mixture)
    mass = moments[:, 0, 0]
    kept, counts = np.unique(
        pick(mass / mass.sum(), (np.arange(most) + 0.5) / most), return_counts=True
    )
    moments = moments[kept] / mass[kept, None, None]
    shifts = moments[:, 0, 1:]
    own = moments[:, 1:, 1:] - shifts[:, :, None] * shifts[:, None]
    pull = (cloud.size + 1) / (cloud.size + 2)
    drawn = replace(
        mixture,
        mass=counts / most,
        means=mixture.means[:, kept] + pull * shifts.T,
        covariances=(1 - pull**2) * mixture.covariances[kept] + pull**2 * own,
    )
    return Folded(drawn, pool.edges)
