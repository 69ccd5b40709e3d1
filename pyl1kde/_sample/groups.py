"""One variable's rows, split into groups."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyl1kde._input.arrays import as_column
from pyl1kde._input.rows import check_within, complete_rows, read_bounds
from pyl1kde._sample.data import Data, read_data
from pyl1kde._typing import Interval

if TYPE_CHECKING:
    from pyl1kde._input.formulas import Selected


class Groups(NamedTuple):
    """The data of each group that has enough for a fit, and what is wrong with each other one."""

    members: dict[Hashable, Data]
    failures: dict[Hashable, str]
    name: str
    by: str
    dropped: int
    bounds: Interval


def split(selected: "Selected", bounds: object, missing: str) -> Groups:
    terms, endog, groups, weights = selected
    assert groups is not None
    if endog.shape[1] > 1:
        raise ValueError(
            f"formula can split only one variable into groups; got {list(endog.columns)}. "
            'Fit "~ a + b" to each group, with subset='
        )
    values, keep = as_column(endog, "endog"), groups.notna().all(axis=1).to_numpy()
    complete = complete_rows(values, weights, missing, "endog")
    if missing == "raise" and not keep.all():
        raise ValueError(f'{np.count_nonzero(~keep)} row(s) have no group; pass missing="drop"')
    keep, limits = keep if complete is None else keep & complete, read_bounds(bounds)
    check_within(limits, values[keep], "endog")

    name, by, dropped = str(endog.columns[0]), ", ".join(groups), int(np.count_nonzero(~keep))
    found = Groups({}, {}, name, by, dropped, limits)
    for key, members in groups.reset_index(drop=True).groupby(list(groups), observed=True):
        plain = tuple(part.item() if isinstance(part, np.generic) else part for part in key)
        group, rows = plain if len(key) > 1 else plain[0], members.index[keep[members.index]]
        try:
            own = None if weights is None else weights[rows]
            found.members[group] = read_data(endog.iloc[rows], own, limits, terms=terms)
        except ValueError as error:
            found.failures[group] = str(error)
    return found
