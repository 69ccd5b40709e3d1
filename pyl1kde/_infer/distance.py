"""The L1 distance between two fits."""

import numpy as np

from pyl1kde._estimate.distribution import Distribution


@np.errstate(all="ignore")
def l1_distance(one: Distribution, other: Distribution) -> float:
    """The integral of the absolute difference, atoms included: from 0 to 2."""
    shared = other.pmf(one.places)
    total = np.abs(one.masses - shared).sum() + max(other.masses.sum() - shared.sum(), 0)
    parts = [
        (sign * distribution.share, distribution.continuous)
        for sign, distribution in ((1, one), (-1, other))
        if distribution.continuous is not None
    ]
    if parts:
        x = np.unique(np.concatenate([part.profile.x for _, part in parts]))
        difference = sum(share * part.cdf(x) for share, part in parts)
        total += np.abs(np.diff(difference, prepend=0, append=sum(s for s, _ in parts))).sum()
    return min(float(total), 2.0)
