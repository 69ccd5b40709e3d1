"""Distances between fits, and from fits to held-out rows."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.mapped import intersection
from pyl1kde._typing import Floats


@np.errstate(all="ignore")
def l1_distance(one: Distribution, other: Distribution) -> float:
    """The integral of the absolute difference, atoms included: from 0 to 2.

    The mass past where censoring ends either fit counts as one lump on each side.
    """
    if one.beyond.mass or other.beyond.mass:
        return _as_far_as_known(one, other)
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


def _as_far_as_known(one: Distribution, other: Distribution) -> float:
    known = intersection(one.beyond.known, other.beyond.known)
    if known[0] > known[1]:
        raise ValueError("censoring leaves no stretch on which both fits are known")
    curves = [each.continuous.profile.x for each in (one, other) if each.continuous is not None]
    x = np.unique(np.concatenate([*curves, one.places, other.places, known]).clip(*known))
    through = one.cdf(x) - other.cdf(x)
    steps = np.column_stack([through - one.pmf(x) + other.pmf(x), through]).ravel()
    return min(float(np.abs(np.diff(steps, prepend=0, append=0)).sum()), 2.0)


@np.errstate(all="ignore")
def yatracos_of_fits(fits: Sequence[Distribution], x: Floats) -> Floats:
    """Each fit's greatest miss of the share of sorted `x` in a set where one exceeds another."""
    places = [fit.ppf(np.linspace(0, 1, 1025)[1:-1]) for fit in fits]
    # An atom gets a cell of its own.
    edges = np.unique(np.concatenate([*places, *(np.nextafter(f.places, -np.inf) for f in fits)]))
    masses = np.diff([fit.cdf(edges) for fit in fits], prepend=0, append=1)
    shares = np.diff(x.searchsorted(edges, "right") / len(x), prepend=0, append=1)
    sets = np.array([one > other for one, other in product(masses, repeat=2)])
    return np.asarray(np.abs((masses - shares) @ sets.T).max(axis=1))
