"""Rows, split into groups."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyl1kde._input.arrays import as_floats, taken
from pyl1kde._input.counts import rows_dropped
from pyl1kde._input.intervals import as_intervals, stand_ins
from pyl1kde._input.rows import check_within, complete_rows, read_bounds
from pyl1kde._sample.data import Data, read_data
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.table import sorted_rows

if TYPE_CHECKING:
    from pyl1kde._input.formulas import Selected


class Groups(NamedTuple):
    """The data of each group that has enough for a fit, and what is wrong with each other one."""

    members: dict[Hashable, Data]
    failures: dict[Hashable, str]
    name: str
    by: str
    dropped: int
    bounds: object

    @property
    def pooled(self) -> Sample:
        """All the rows together, without their weights."""
        samples = [data.sample for data in self.members.values()]
        values = np.concatenate([sample.values for sample in samples])
        if all(sample.counts is None for sample in samples):
            return Sample(np.sort(values))
        counts = np.concatenate([sample.multiplicity for sample in samples])
        return sorted_rows(values, None, np.ceil(counts).astype(np.int64))


def split(selected: "Selected", bounds: object, missing: str) -> Groups:
    terms, endog, groups, weights, counts = selected
    assert groups is not None
    is_joint, keep = endog.shape[1] > 1, groups.notna().all(axis=1).to_numpy()
    pairs = None if is_joint else as_intervals(endog, "endog")
    values = as_floats(endog, "endog") if pairs is None else stand_ins(pairs)
    complete = complete_rows(values, weights, missing, "endog", counts)
    if missing == "raise" and not keep.all():
        raise ValueError(f'{np.count_nonzero(~keep)} row(s) have no group; pass missing="drop"')
    keep = keep if complete is None else keep & complete
    if pairs is None and not is_joint:
        used = keep if counts is None else keep & (counts > 0)
        check_within(read_bounds(bounds), values[used], "endog")

    name, by = ", ".join(map(str, endog.columns)), ", ".join(groups)
    found = Groups({}, {}, name, by, rows_dropped(keep, counts), bounds)
    for key, members in groups.reset_index(drop=True).groupby(list(groups), observed=True):
        plain = tuple(part.item() if isinstance(part, np.generic) else part for part in key)
        group, rows = plain if len(key) > 1 else plain[0], members.index[keep[members.index]]
        try:
            own, times = taken(weights, rows), taken(counts, rows)
            found.members[group] = read_data(
                endog.iloc[rows], own, bounds, joint=is_joint, freq_weights=times, terms=terms
            )
        except ValueError as error:
            found.failures[group] = str(error)
    return found
