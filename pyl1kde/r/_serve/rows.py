"""The rows that R sends, as models."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._input.counts import as_counts
from pyl1kde._input.intervals import Ends, as_intervals
from pyl1kde._input.rows import as_weights
from pyl1kde._sample.data import read_data
from pyl1kde._sample.groups import split
from pyl1kde._typing import Floats
from pyl1kde.models import L1KDE, GroupedL1KDE, _warn_of_counts


class Rows(NamedTuple):
    """`x` is a vector or a matrix. With `upper`, it holds the lower ends of intervals."""

    x: Floats
    upper: Floats | None = None
    weights: Floats | None = None
    freq: Floats | None = None

    @classmethod
    def sent(cls, columns: dict[str, Any]) -> "Rows":
        return cls(**{name: np.atleast_1d(v) for name, v in columns.items() if v is not None})

    @property
    def endog(self) -> Floats | Ends:
        return self.x if self.upper is None else Ends(self.x, self.upper)

    def model(self, bounds: Any, **known: Any) -> L1KDE:
        is_joint = self.x.ndim == 2
        data = read_data(self.endog, self.weights, bounds, "raise", is_joint, self.freq, **known)
        _warn_of_counts(data)
        return L1KDE._holding(data)


def grouped_model(
    members: dict[str, Rows], bounds: Any, names: Sequence[str] = ("x",), by: str = "group"
) -> GroupedL1KDE:
    import pandas as pd

    from pyl1kde._input.formulas import Selected
    from pyl1kde._input.terms import Terms

    if not members:
        raise ValueError("no group could be fitted: no rows")
    columns: Any = zip(*members.values(), strict=True)
    pooled = Rows._make(None if each[0] is None else np.concatenate(each) for each in columns)
    values = pooled.x
    if (pairs := as_intervals(pooled.endog, "endog")) is not None:
        values = pd.arrays.IntervalArray.from_arrays(*pairs.T, closed="both")
    codes = np.arange(len(members)).repeat([len(rows.x) for rows in members.values()])
    selected = Selected(
        Terms(dict.fromkeys(names)),
        pd.DataFrame(values, columns=list(names)),
        pd.DataFrame({by: pd.Categorical.from_codes(codes, list(members))}),
        as_weights(pooled.weights, values, len(values)),
        as_counts(pooled.freq, values, len(values)),
    )
    groups = split(selected, bounds, "raise")
    _warn_of_counts(*groups.members.values())
    return GroupedL1KDE(groups)
