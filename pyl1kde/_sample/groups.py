"""Rows, split into groups."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import taken
from pyl1kde._input.circle import Circle
from pyl1kde._input.counts import rows_dropped
from pyl1kde._input.endog import read_columns
from pyl1kde._input.intervals import Ends, stand_ins
from pyl1kde._input.rows import check_within, complete_rows, read_bounds
from pyl1kde._input.units import NUMBERS, Units
from pyl1kde._input.variable import read_variable
from pyl1kde._sample.data import Data, read_data
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.table import sorted_rows
from pyl1kde._typing import Ints

if TYPE_CHECKING:
    import pandas as pd

    from pyl1kde._input.formulas import Selected


class Groups(NamedTuple):
    """The data of each group that has enough for a fit, and what is wrong with each other one."""

    members: dict[Hashable, Data]
    failures: dict[Hashable, str]
    name: str
    by: str
    dropped: int
    bounds: object
    units: Units = NUMBERS
    circle: Circle | None = None

    @property
    def pooled(self) -> Sample:
        """All the rows together, without their weights."""
        samples = [data.sample for data in self.members.values()]
        values = np.concatenate([sample.values for sample in samples])
        if all(sample.counts is None for sample in samples):
            return Sample(np.sort(values))
        counts = np.concatenate([sample.multiplicity for sample in samples])
        return sorted_rows(values, None, np.ceil(counts).astype(np.int64))


def read_selected(
    selected: "Selected", bounds: object, missing: str, period: object = None
) -> Data | Groups:
    """The data that a formula selects, split if it has groups."""
    terms, endog, groups, weights, counts = selected
    is_joint = endog.shape[1] > 1
    if groups is None:
        return read_data(endog, weights, bounds, missing, is_joint, counts, period, terms=terms)
    keep, units, circle = groups.notna().all(axis=1).to_numpy(), NUMBERS, None
    if is_joint:
        numbers = read_columns(endog, period)
    else:
        numbers, bounds, units, circle = read_variable(endog, bounds, period)
    are_ends = numbers.ndim == 2 and not is_joint
    values = stand_ins(numbers) if are_ends else numbers
    complete = complete_rows(values, weights, missing, "endog", counts)
    if missing == "raise" and not keep.all():
        raise ValueError(f'{np.count_nonzero(~keep)} row(s) have no group; pass missing="drop"')
    keep = keep if complete is None else keep & complete
    if numbers.ndim == 1:
        used = keep if counts is None else keep & (counts > 0)
        check_within(read_bounds(bounds), values[used], "endog", units=units)

    names, by = tuple(map(str, endog.columns)), ", ".join(groups)
    found = Groups({}, {}, ", ".join(names), by, rows_dropped(keep, counts), bounds, units, circle)
    known: dict[str, Any] = {"names": names, "terms": terms, "units": units, "circle": circle}
    for group, members in rows_by_group(groups).items():
        rows = members[keep[members]]
        try:
            own, times = taken(weights, rows), taken(counts, rows)
            part = Ends(*numbers[rows].T) if are_ends else numbers[rows]
            found.members[group] = read_data(
                part, own, bounds, missing, is_joint, times, labels=endog.index[rows], **known
            )
        except ValueError as error:
            found.failures[group] = str(error)
    return found


def rows_by_group(groups: "pd.DataFrame") -> dict[Hashable, Ints]:
    """The places of each group's rows. A row with a missing key is in none."""
    grouped, found = groups.groupby(list(groups), observed=True), {}
    places = grouped.indices
    for key in grouped.size().index:
        parts = key if groups.shape[1] > 1 else (key,)
        plain = tuple(part.item() if isinstance(part, np.generic) else part for part in parts)
        found[plain if len(plain) > 1 else plain[0]] = places[key]
    return found
