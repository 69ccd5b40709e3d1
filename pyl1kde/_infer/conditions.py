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


def share_nearby(margin: Strata, values: Floats, variances: Floats) -> float:
    """About what share of the rows the kernel weighs at `values`, as Kish would count them."""
    ((key, _),) = by_key(values[:, None], [list(each) for each in margin.atoms])
    free = np.isnan(key)
    for own, share, estimate in margin.members:
        if not np.array_equal(own, key, equal_nan=True):
            continue
        if estimate is None:
            return share
        at = values[free, None]
        slopes = sum(t.log_slope(x) for t, x in zip(estimate.transforms, at, strict=True))
        volume = np.log(4 * pi * variances[free]).sum() / 2
        return share * float(
            np.nan_to_num(np.exp(np.minimum(estimate.logpdf(at) - slopes + volume, 0)))[0]
        )
    return 0.0
