"""One variable as the user gave it: values, weights, bounds and labels."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._sample.digest import digest
from pyl1kde._sample.sample import Sample, with_positive_weight
from pyl1kde._typing import Floats
from pyl1kde.chunks import is_chunked, read_chunked
from pyl1kde.frames import absent_columns, as_pandas, is_frame, is_pandas
from pyl1kde.inputs import as_column, as_weights, checked_range, complete_rows
from pyl1kde.options import read_bounds
from pyl1kde.queries import labelled

if TYPE_CHECKING:
    from pyl1kde.terms import Terms

UNNAMED = "y"


def read_only(array: Floats) -> Floats:
    array.flags.writeable = False
    return array


def row_labels(data: Any) -> Any:
    return data.index if is_pandas(data) else None


def scaled_by_weight(terms: Any, weights: Floats | None) -> Any:
    """Each row's term times its weight, with the positive weights scaled to a mean of 1."""
    if weights is None:
        return terms
    relative = weights / weights.max()
    # A row of no weight may have a term of -inf.
    terms[relative == 0] = 0
    return terms * relative * (np.count_nonzero(weights) / relative.sum())


class Data:
    """Checked copies of the complete rows.

    Attributes
    ----------
    endog, weights : ndarray
        The rows that were kept, in their order. `weights` is None if there are none, and `endog`
        is empty if the data came from Dask.
    endog_names : str
        The variable's name, or "y".
    row_labels : Index or None
        The labels of those rows, if they came from pandas.
    n_dropped : int
        The number of rows dropped as incomplete.
    bounds : (float, float)
        The declared bounds, infinite where there is none.
    nobs : int
        The number of complete rows with a positive weight.
    terms : Terms or None
        The formula's terms, if the data came from one.
    """

    terms: "Terms | None" = None
    has_rows = True

    def __init__(
        self,
        endog: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        bounds: tuple[float | None, float | None] | None = None,
        missing: Literal["raise", "drop"] = "raise",
    ) -> None:
        self.row_labels = row_labels(endog)
        if is_chunked(endog):
            self.hold(*read_chunked(endog, weights, missing, "endog"), bounds)
            self.endog_names = _name(endog)
            return
        column = as_pandas(endog, "endog")
        values, self.endog_names = as_column(column, "endog"), _name(column)
        checked = as_weights(weights, endog, len(values))
        keep = complete_rows(values, checked, missing, "endog")

        def kept(column: Floats) -> Floats:
            return read_only(column.copy() if keep is None else column[keep])

        self.endog = kept(values)
        self.weights = None if checked is None else kept(checked)
        self.n_dropped = len(values) - len(self.endog)
        self._ends = checked_range(self.endog, self.weights, "endog")
        counted, _ = with_positive_weight(self.endog, self.weights)
        self.nobs = len(counted)
        self.bounds = read_bounds(bounds, counted, "endog")
        if keep is not None and self.row_labels is not None:
            self.row_labels = self.row_labels[keep]

    def hold(self, sample: Sample, dropped: int, bounds: Any) -> None:
        """Stand for rows that are not in memory, of which only `sample` is kept."""
        self.endog, self.weights, self.n_dropped = np.empty(0), None, dropped
        self.sample, self.digest, self.nobs = sample, None, int(sample.multiplicity.sum())
        self.bounds = read_bounds(bounds, sample.values, "endog", sample.multiplicity)

    @cached_property
    def sample(self) -> Sample:
        """The rows of positive weight, sorted."""
        return Sample.from_data(self.endog, self.weights)

    @cached_property
    def digest(self) -> Sample | None:
        """Those rows in narrow bins, if they are many and bins can stand for them."""
        return digest(*with_positive_weight(self.endog, self.weights), self._ends)

    def points(self, exog: Any) -> Any:
        """The variable's values in new data, or its own values if there are none."""
        if exog is None and not len(self.endog):
            raise ValueError("exog must be given, since data from Dask are not kept")
        if exog is None:
            return self.endog if self.row_labels is None else labelled(self.endog, self.row_labels)
        table = as_pandas(exog, "exog")
        if not (isinstance(table, Mapping) or is_frame(table)):
            return exog
        import pandas as pd

        frame = pd.DataFrame(table).rename(columns=str)
        if self.terms is not None:
            frame = self.terms.evaluate(frame)
        if self.endog_names in frame.columns:
            column = frame[self.endog_names]
        elif self.endog_names == UNNAMED and frame.shape[1] == 1:
            column = frame.iloc[:, 0]
        else:
            raise absent_columns("exog", [self.endog_names], frame)
        return column if table is exog else column.to_numpy()


def _name(column: Any) -> str:
    """The name of a column or one-column frame, from pandas or Dask. An array has none."""
    if not hasattr(column, "loc"):
        return UNNAMED
    name = column.name if column.ndim == 1 else column.columns[0]
    return UNNAMED if name is None else str(name)
