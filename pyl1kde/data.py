"""One variable as the user gave it: values, weights, bounds and labels."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._typing import Floats
from pyl1kde.chunks import is_chunked, read_chunked
from pyl1kde.digest import digest
from pyl1kde.inputs import as_column, as_weights, checked_range, complete_rows, is_pandas
from pyl1kde.options import read_bounds
from pyl1kde.queries import labelled
from pyl1kde.sample import Sample, with_positive_weight

if TYPE_CHECKING:
    from pyl1kde.formulas import Terms


def read_only(array: Floats) -> Floats:
    array.flags.writeable = False
    return array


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

    def __init__(
        self,
        endog: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        bounds: tuple[float | None, float | None] | None = None,
        missing: Literal["raise", "drop"] = "raise",
    ) -> None:
        self.endog_names, self.row_labels = _labels(endog)
        if is_chunked(endog):
            self.hold(*read_chunked(endog, weights, missing, "endog"), bounds)
            return
        values = as_column(endog, "endog")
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
        if not isinstance(exog, Mapping) and not (is_pandas(exog) and exog.ndim == 2):
            return exog
        import pandas as pd

        frame = pd.DataFrame(exog)
        if self.endog_names in frame.columns:
            return frame[self.endog_names]
        if self.terms is not None:
            return self.terms.evaluate(frame, {})
        if frame.shape[1] > 1:
            raise ValueError(f"exog has no column {self.endog_names!r}; got {list(frame.columns)}")
        return frame


def _labels(endog: Any) -> tuple[str, Any]:
    if is_chunked(endog):
        # A Dask array's name is an internal key, but a Dask column's is the user's.
        return str(endog.name or "y") if hasattr(endog, "to_frame") else "y", None
    if not is_pandas(endog):
        return "y", None
    name = endog.name if endog.ndim == 1 else endog.columns[0]
    return "y" if name is None else str(name), endog.index
