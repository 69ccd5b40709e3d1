"""One variable's rows, split into groups."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import taken
from pyl1kde._input.circle import Circle
from pyl1kde._input.counts import rows_dropped
from pyl1kde._input.intervals import Ends, stand_ins
from pyl1kde._input.rows import check_within, complete_rows
from pyl1kde._input.units import NUMBERS, Units
from pyl1kde._input.variable import read_variable
from pyl1kde._sample.data import Data, read_data
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.table import sorted_rows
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


def split(selected: "Selected", bounds: object, missing: str, period: object = None) -> Groups:
    terms, endog, groups, weights, counts = selected
    assert groups is not None
    if endog.shape[1] > 1:
        raise ValueError(
            f"formula can split only one variable into groups; got {list(endog.columns)}. "
            'Fit "~ a + b" to each group, with subset='
        )
    numbers, limits, units, circle = read_variable(endog, bounds, period)
    keep, are_ends = groups.notna().all(axis=1).to_numpy(), numbers.ndim == 2
    values = stand_ins(numbers) if are_ends else numbers
    complete = complete_rows(values, weights, missing, "endog", counts)
    if missing == "raise" and not keep.all():
        raise ValueError(f'{np.count_nonzero(~keep)} row(s) have no group; pass missing="drop"')
    keep = keep if complete is None else keep & complete
    if not are_ends:
        used = keep if counts is None else keep & (counts > 0)
        check_within(limits, values[used], "endog", units=units)

    name, by, dropped = str(endog.columns[0]), ", ".join(groups), rows_dropped(keep, counts)
    found = Groups({}, {}, name, by, dropped, limits, units, circle)
    known: dict[str, Any] = {"names": (name,), "terms": terms, "units": units, "circle": circle}
    for key, members in groups.reset_index(drop=True).groupby(list(groups), observed=True):
        plain = tuple(part.item() if isinstance(part, np.generic) else part for part in key)
        group, rows = plain if len(key) > 1 else plain[0], members.index[keep[members.index]]
        try:
            own, times = taken(weights, rows), taken(counts, rows)
            part = Ends(*numbers[rows].T) if are_ends else numbers[rows]
            found.members[group] = read_data(
                part, own, limits, freq_weights=times, labels=endog.index[rows], **known
            )
        except ValueError as error:
            found.failures[group] = str(error)
    return found
