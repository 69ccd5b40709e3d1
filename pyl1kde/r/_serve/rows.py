"""The rows that R sends, as models."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._cautions import warn_of_counts
from pyl1kde._input.counts import as_counts
from pyl1kde._input.intervals import Ends, as_intervals
from pyl1kde._input.rows import as_weights
from pyl1kde._sample.data import read_data
from pyl1kde._sample.groups import Groups, read_selected
from pyl1kde._typing import Floats
from pyl1kde.models import L1KDE, GroupedL1KDE
from pyl1kde.r._serve.wire import as_times


class Domain(NamedTuple):
    """Where the values lie. With `time`, the arguments of `as_times`, they are seconds."""

    bounds: Any
    period: Any = None
    time: dict[str, str] | None = None

    def typed(self, values: Any) -> Any:
        return values if self.time is None else as_times(values, **self.time)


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

    def model(self, domain: Domain, **known: Any) -> L1KDE:
        endog, is_joint = domain.typed(self.endog), self.x.ndim == 2
        data = read_data(
            endog, self.weights, domain.bounds, "raise", is_joint, self.freq, domain.period, **known
        )
        warn_of_counts(data)
        return L1KDE._holding(data)


def grouped_model(
    members: dict[str, Rows], domain: Domain, names: Sequence[str] = ("x",), by: str = "group"
) -> GroupedL1KDE:
    import pandas as pd

    from pyl1kde._input.formulas import Selected
    from pyl1kde._input.terms import Terms

    if not members:
        raise ValueError("no group could be fitted: no rows")
    columns: Any = zip(*members.values(), strict=True)
    pooled = Rows._make(None if each[0] is None else np.concatenate(each) for each in columns)
    values = domain.typed(pooled.x)
    if isinstance(ends := pooled.endog, Ends):
        values = pd.arrays.IntervalArray.from_arrays(*as_intervals(ends).T, closed="both")
    codes = np.arange(len(members)).repeat([len(rows.x) for rows in members.values()])
    selected = Selected(
        Terms(dict.fromkeys(names)),
        pd.DataFrame(values, columns=list(names)),
        pd.DataFrame({by: pd.Categorical.from_codes(codes, list(members))}),
        as_weights(pooled.weights, values, len(values)),
        as_counts(pooled.freq, values, len(values)),
    )
    groups = read_selected(selected, domain.bounds, "raise", domain.period)
    assert isinstance(groups, Groups)
    warn_of_counts(*groups.members.values())
    return GroupedL1KDE(groups)
