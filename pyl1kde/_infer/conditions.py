"""The checks of a condition on some variables of a joint fit."""

from collections.abc import Mapping, Sequence
from math import pi
from numbers import Real
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.strata import Strata, by_key
from pyl1kde._input.frames import is_pandas
from pyl1kde._input.rows import position
from pyl1kde._typing import Floats, Interval


def read_condition(given: Any, names: Sequence[str]) -> dict[int, float]:
    """The values by the places of their variables, which ascend."""
    if not (isinstance(given, Mapping) or (is_pandas(given) and given.ndim == 1)):
        raise TypeError(
            f"given must be a dict of values by column, such as {{{names[0]!r}: 1.5}}; "
            f"got {type(given).__name__}"
        )
    values: dict[int, float] = {}
    for column, item in given.items():
        axis = position(column, names, "a key of given")
        value = item.item() if isinstance(item, np.generic | np.ndarray) and not item.ndim else item
        if not isinstance(value, Real):
            raise TypeError(f"given must have one number for {names[axis]!r}; got {value!r}")
        if not np.isfinite(float(value)):
            raise ValueError(f"given must have a finite value for {names[axis]!r}; got {value!r}")
        if axis in values:
            raise ValueError(f"given must name each column once; got {names[axis]!r} twice")
        values[axis] = float(value)
    if not 0 < len(values) < len(names):
        raise ValueError(
            f"given must fix at least one of {list(names)} and leave at least one; "
            f"got {len(values)} fixed"
        )
    return dict(sorted(values.items()))


def check_in_range(name: str, value: float, ends: Interval) -> None:
    low, high = ends
    if not low <= value <= high:
        raise ValueError(
            f"given has {name} = {value:.12g}, outside the data, which run from {low:.6g} to "
            f"{high:.6g}; a kernel estimate cannot extrapolate, so give a value in that range"
        )


def check_occurs(name: str, value: float, atoms: Sequence[float]) -> None:
    """For a discrete variable."""
    ((key, _),) = by_key(np.array([[value]]), [atoms])
    if np.isnan(key[0]):
        listed = ", ".join(f"{each:.12g}" for each in atoms[:12]) + ", ..." * (len(atoms) > 12)
        raise ValueError(f"given has {name} = {value:.12g}, but {name} takes only {listed}")


def count_nearby(margin: Strata, values: Floats, variances: Floats, size: float) -> float:
    """Kish's count of the `size` observations under a kernel with these `variances` at `values`.

    A local normal fit can have a kernel that takes in every row, however far. So none counts as
    wider than the normal reference.
    """
    ((key, _),) = by_key(values[:, None], [list(each) for each in margin.atoms])
    if (stratum := margin.with_key(key)) is None:
        return 0.0
    _, share, estimate = stratum
    if estimate is None:
        return share * size
    at, mixture = values[stratum.free, None], estimate.mapped.mixture
    means, scales = mixture.margins()
    spreads = (scales**2 + (means.T - means @ mixture.mass).T ** 2) @ mixture.mass
    kernel = np.minimum(variances[stratum.free], spreads * (share * size) ** (-2 / (len(at) + 4)))
    slopes = sum(t.log_slope(x) for t, x in zip(estimate.transforms, at, strict=True))
    logs = estimate.logpdf(at) - slopes + np.log(4 * pi * kernel).sum() / 2
    return share * size * min(float(np.nan_to_num(np.exp(logs))[0]), 1)
