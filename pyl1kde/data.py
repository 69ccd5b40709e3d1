"""One variable as the user gave it: values, weights, bounds and labels."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from pyl1kde._typing import Floats
from pyl1kde.inputs import as_column, as_sample, as_weights, complete_rows, is_pandas
from pyl1kde.options import read_bounds
from pyl1kde.queries import labelled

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
        The rows that were kept, in their order. `weights` is None if there are none.
    endog_names : str
        The variable's name, or "y".
    row_labels : Index or None
        The labels of those rows, if they came from pandas.
    n_dropped : int
        The number of rows dropped as incomplete.
    bounds : (float, float)
        The declared bounds, infinite where there is none.
    sample : Sample
        The rows of positive weight, sorted.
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
        values = as_column(endog, "endog")
        checked = as_weights(weights, endog, len(values))
        keep = complete_rows(values, checked, missing, "endog")

        def kept(column: Floats) -> Floats:
            return read_only(column.copy() if keep is None else column[keep])

        self.endog = kept(values)
        self.weights = None if checked is None else kept(checked)
        self.n_dropped = len(values) - len(self.endog)
        self.sample = as_sample(self.endog, self.weights, "endog")
        self.bounds = read_bounds(bounds, self.sample.values, "endog")
        self.endog_names, self.row_labels = _labels(endog)
        if keep is not None and self.row_labels is not None:
            self.row_labels = self.row_labels[keep]

    @property
    def nobs(self) -> int:
        """The number of complete rows with a positive weight."""
        return int(self.sample.multiplicity.sum())

    def points(self, exog: Any) -> Any:
        """The variable's values in new data, or its own values if there are none."""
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
    if not is_pandas(endog):
        return "y", None
    name = endog.name if endog.ndim == 1 else endog.columns[0]
    return "y" if name is None else str(name), endog.index
