"""A distribution moved along the line, to meet one that is measured from another origin."""

from dataclasses import replace

import numpy as np

from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joined import Joined
from pyl1kde._estimate.mapped import MappedEstimate
from pyl1kde.transforms import Custom


@np.errstate(all="ignore")
def shifted(whole: Distribution, offset: float, beside: Distribution) -> Distribution:
    """Add `offset`. An atom that then lies on one of `beside`'s but for round-off is put on it."""
    if not offset:
        return whole
    places = whole.places + offset
    if beside.atoms and whole.atoms:
        nearest = beside.places[((beside.places[1:] + beside.places[:-1]) / 2).searchsorted(places)]
        is_same = np.abs(places - nearest) <= 1e-14 * (abs(offset) + np.abs(whole.places))
        places = np.where(is_same, nearest, places)
    lower, upper = np.add(whole.beyond.known, offset).tolist()
    return replace(
        whole,
        continuous=whole.continuous and _moved(whole.continuous, offset),
        atoms=dict(zip(places.tolist(), whole.masses.tolist(), strict=True)),
        beyond=whole.beyond._replace(lower=lower, upper=upper),
    )


def _moved(density: Density, offset: float) -> Density:
    if isinstance(density, Joined):
        parts = tuple(_moved(part, offset) for part in density.parts)
        return Joined(parts, density.shares, density.cuts + offset)
    assert isinstance(density, MappedEstimate)
    base, (low, high) = density.transform, density.support
    transform = Custom(
        lambda x: base.forward((x - offset).clip(low, high)),
        lambda y: base.inverse(y) + offset,
        lambda x: np.exp(base.log_slope((x - offset).clip(low, high))),
    )
    return MappedEstimate(transform, density.curve, (low + offset, high + offset))
