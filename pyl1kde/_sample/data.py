"""The data of a model: one variable or several, with their weights, bounds and labels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyl1kde._input import frames
from pyl1kde._input.arrays import as_column, as_floats, taken
from pyl1kde._input.circle import Circle
from pyl1kde._input.endog import columns_in, names_of, read_rows
from pyl1kde._input.intervals import check_intervals
from pyl1kde._input.rows import (
    as_weights,
    check_shape,
    check_within,
    checked_range,
    complete_rows,
)
from pyl1kde._input.units import NUMBERS, Clock, Units
from pyl1kde._input.variable import as_numbers
from pyl1kde._sample.chunks import Reading, is_chunked, read_chunked
from pyl1kde._sample.cloud import Cloud, collinear_columns, in_canonical_order
from pyl1kde._sample.digest import digest
from pyl1kde._sample.filled import Beyond
from pyl1kde._sample.layout import Layout
from pyl1kde._sample.sample import Sample, with_positive_weight
from pyl1kde._sample.sketch import Sketched
from pyl1kde._sample.table import sorted_rows
from pyl1kde._typing import Counts, Floats, Interval, Mask

if TYPE_CHECKING:
    import pandas as pd

    from pyl1kde._input.terms import Terms


@dataclass(frozen=True, eq=False)
class Data:
    """The complete rows. Each form that the numerics need is made when it is first asked for.

    Attributes
    ----------
    kept : ndarray, Sample or int
        The rows in their order, as (n,) or (n, d), or as (n, 2) for the intervals of one variable.
        Of rows from Dask only a sketch is kept, and of rows removed on saving only their number.
    labels : Index or None
        The rows' labels, if they came from pandas.
    dropped : int
        The number of rows dropped as incomplete.
    terms : Terms or None
        The formula's terms, if the data came from one.
    counts : ndarray or None
        The number of rows that each line stands for, if the data are a table.
    units : Units
        What the numbers of one variable stand for. Results convert with it, in and out.
    circle : Circle or None
        The turn within which the rows lie, if they are periodic.
    """

    names: tuple[str, ...]
    kept: Floats | Sketched | int
    bounds: tuple[Interval, ...]
    weights: Floats | None = None
    labels: "pd.Index | None" = None
    dropped: int = 0
    terms: "Terms | None" = None
    counts: Counts | None = None
    units: Units = NUMBERS
    circle: Circle | None = None

    @property
    def is_joint(self) -> bool:
        return len(self.names) > 1

    @property
    def has_intervals(self) -> bool:
        return isinstance(self.kept, np.ndarray) and self.kept.ndim == 2 and not self.is_joint

    @property
    def has_zero(self) -> bool:
        """Whether zero means something, as it does not among dates or on a circle."""
        return not (self.circle or (isinstance(self.units, Clock) and self.units.has_origin))

    @property
    def is_weighted(self) -> bool:
        is_sketch = isinstance(self.kept, Sample)
        return self.size < 0.999 * self.nobs if is_sketch else self.weights is not None

    @property
    def is_removed(self) -> bool:
        return isinstance(self.kept, int)

    @property
    def rows(self) -> Floats:
        """The rows, which are none if the data came from Dask."""
        if isinstance(self.kept, int):
            raise ValueError(
                "this needs the data, but the fit was saved with remove_data=True; "
                "use the original fit, or one saved with its data"
            )
        return np.empty(0) if isinstance(self.kept, Sample) else self.kept

    @cached_property
    def nobs(self) -> int:
        """The number of rows with a positive weight."""
        if isinstance(self.kept, int):
            return self.kept
        if isinstance(self.kept, Sample):
            return self.kept.rows
        if self.is_joint:
            return len(self.cloud)
        if self.counts is not None:
            return int(self.counts[self._used].sum())
        return len(self.kept) if self.weights is None else int(np.count_nonzero(self.weights))

    @property
    def size(self) -> float:
        """Kish's effective number of observations."""
        if self.has_intervals:
            return self.layout.records.size
        return (self.cloud if self.is_joint else self.sample).size

    @cached_property
    def _used(self) -> Mask:
        """Marks the lines of positive weight and count."""
        used = np.ones(len(self.rows), bool) if self.weights is None else self.weights > 0
        return used if self.counts is None else used & (self.counts > 0)

    def weighted(self, terms: Any) -> Any:
        """A term for each line, times its count and its weight, scaled to a mean of 1 by row."""
        if self.weights is None and self.counts is None:
            return terms
        used = self._used
        relative = used * (1.0 if self.weights is None else self.weights / self.weights[used].max())
        relative = relative if self.counts is None else relative * self.counts
        # A row of no weight may have a term of -inf.
        terms[~used] = 0
        return terms * relative * (self.nobs / relative.sum())

    @cached_property
    def layout(self) -> Layout:
        """The intervals, with the points that stand for their rows."""
        weights, counts = taken(self.weights, self._used), taken(self.counts, self._used)
        return Layout.of(self.rows[self._used], weights, counts, self.bounds[0])

    @property
    def beyond(self) -> Beyond:
        """The mass that censoring hides. It is no part of `sample`."""
        return self.layout.beyond if self.has_intervals else Beyond()

    @cached_property
    def samples(self) -> list[Sample]:
        """Each variable's rows of positive weight, sorted."""
        if isinstance(self.kept, Sample):
            return [self.kept]
        if self.has_intervals:
            return [self.layout.sample]
        return [sorted_rows(column, self.weights, self.counts) for column in self._columns]

    @property
    def sample(self) -> Sample:
        (only,) = self.samples
        return only

    @cached_property
    def digest(self) -> Sample | None:
        """The rows of one variable in narrow bins, if they are many and bins can stand for them."""
        if self.has_intervals:
            return None
        used = slice(None) if self.counts is None else self._used
        rows = with_positive_weight(self.rows[used], taken(self.weights, used))
        return digest(*rows, self._ranges[0], taken(self.counts, used))

    @cached_property
    def cloud(self) -> Cloud:
        """The rows of several variables. A table is written out, since a joint fit needs rows."""
        if self.counts is None:
            return in_canonical_order(self.rows, self.weights)
        check_shape(
            (max(self.counts.sum(), len(self.rows)), len(self.names)),
            "endog, written out by freq_weights,",
        )
        lines = np.arange(len(self.rows)).repeat(self.counts)
        return in_canonical_order(self.rows[lines], taken(self.weights, lines))

    @property
    def _columns(self) -> list[Floats]:
        return list(self.rows.T) if self.is_joint else [self.rows]

    @property
    def _titles(self) -> list[str]:
        return [f"column {name!r}" if self.is_joint else "endog" for name in self.names]

    @cached_property
    def _ranges(self) -> list[Interval]:
        if isinstance(self.kept, Sample):
            # Repeating tied points makes constant data fail as constant, and not as too few.
            values = self.kept.values.repeat(self.kept.multiplicity.clip(1, 2))
            return [checked_range(values, None, "endog")]
        columns = zip(self._columns, self._titles, strict=True)
        if self.counts is not None:
            times = self.counts.clip(0, 2) * self._used
            return [checked_range(x.repeat(times), None, title, self.units) for x, title in columns]
        return [checked_range(column, self.weights, title, self.units) for column, title in columns]

    def checked(self) -> "Data":
        """These data, unless they have no density or pass their bounds."""
        if len(set(self.names)) < len(self.names):
            raise ValueError(f"endog must have distinct column names; got {list(self.names)}")
        if self.counts is not None and len(self.counts) and not self.counts.any():
            raise ValueError("freq_weights are all zero; they must count at least two rows")
        if self.has_intervals:
            check_intervals(self.rows[self._used], self.bounds[0])
            return self
        if self.is_joint and self.nobs <= len(self.names):
            raise ValueError(
                f"endog needs more rows than its {len(self.names)} columns for a joint density; "
                f"got {self.nobs} complete row(s) of positive weight"
            )
        for axis, (bounds, (low, high)) in enumerate(zip(self.bounds, self._ranges, strict=True)):
            if low < bounds[0] or high > bounds[1]:
                sample, title = self.samples[axis], self._titles[axis]
                check_within(bounds, sample.values, title, sample.multiplicity, self.units)
        if self.is_joint and len(places := collinear_columns(self.cloud, self.samples)):
            names = ", ".join(repr(self.names[place]) for place in places)
            raise ValueError(
                f"the columns {names} are collinear, so they have no joint density; drop one"
            )
        return self

    def column(self, axis: int) -> "Data":
        """One of several variables."""
        name, terms = self.names[axis], self.terms and self.terms.only(self.names[axis])
        values = self.rows[:, axis].copy()
        return replace(self, names=(name,), kept=values, bounds=(self.bounds[axis],), terms=terms)

    def points(self, exog: Any) -> Any:
        """`variables` in new data or, if there are none, the rows with their labels."""
        if exog is not None:
            return self.variables(exog, "exog")
        if not len(self.rows):
            raise ValueError("exog must be given, since data from Dask are not kept")
        if self.has_intervals:
            raise ValueError("exog must be given, since the rows are intervals and not points")
        if self.is_joint and self.labels is not None:
            return frames.frame(self.rows, self.names, self.labels)
        return frames.labelled(self.rows, self.labels)

    def variables(self, exog: Any, name: str, convert: bool = True) -> Any:
        """The variables in a frame or dict, by name or formula, or other input, as `numbers`."""
        if (table := columns_in(exog, name, self.names, self.terms)) is None:
            return self.numbers(exog, name) if convert else exog
        found = table if self.is_joint else table.squeeze(axis=1)
        if not convert:
            return found
        has_labels = frames.is_pandas(exog) or (isinstance(exog, Mapping) and not self.is_joint)
        found = self.numbers(found, name)
        return found if has_labels else as_floats(found, name)

    def numbers(self, x: Any, name: str) -> Any:
        """A user's values as the numerics take them: dates as numbers, angles within one turn."""
        return as_numbers(x, self.units, self.circle, name)


def read_data(
    endog: Any,
    weights: Any = None,
    bounds: Any = None,
    missing: str = "raise",
    joint: bool = False,
    freq_weights: Any = None,
    period: Any = None,
    **known: Any,
) -> Data:
    """Check and copy a user's rows. `joint` says whether they must have one column or several.

    `endog` may be intervals, as `Ends` or from pandas.
    `known` gives any fields of `Data` that the rows cannot show, such as a formula's terms,
    or the units of rows that are numbers already.
    """
    if is_chunked(endog):
        sketched = read_chunked(
            endog, weights, freq_weights, Reading(bounds, period, missing), joint
        )
        return Data(names_of(endog, 1), **sketched).checked()
    found = read_rows(endog, weights, freq_weights, bounds, period, missing, joint)
    return Data(**found | known).checked()


def read_sample(x: Any, weights: Any = None) -> Sample:
    """Check one complete variable and its weights, and sort them, with no other copy."""
    values = as_column(x, "x")
    checked = as_weights(weights, x, len(values))
    complete_rows(values, checked, "raise", "x")
    checked_range(values, checked, "x")
    return Sample.from_data(values, checked)
