"""Several variables as the user gave them: values, weights, bounds and labels."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from pyl1kde._sample.cloud import Cloud
from pyl1kde._typing import Floats, Ints
from pyl1kde.chunks import is_chunked, not_one_column
from pyl1kde.data import UNNAMED, read_only, row_labels
from pyl1kde.frames import absent_columns, as_pandas, is_frame, is_pandas
from pyl1kde.inputs import as_floats, as_weights, complete_rows, read_sample
from pyl1kde.joint.inputs import check_shape
from pyl1kde.options import read_bounds

if TYPE_CHECKING:
    from pyl1kde.terms import Terms


@contextmanager
def naming(column: str) -> Iterator[None]:
    """Say which column an error is about."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise type(error)(f"column {column!r}: {error}") from None


class JointData:
    """Checked copies of the complete rows.

    Attributes
    ----------
    endog, weights : ndarray
        The rows that were kept, in their order. `weights` is None if there are none.
    endog_names : list of str
        The variables' names, or "y1", "y2" and so on.
    row_labels : Index or None
        The labels of those rows, if they came from pandas.
    n_dropped : int
        The number of rows dropped as incomplete.
    bounds : ndarray
        A (lower, upper) row for each variable, infinite where there is no bound.
    nobs : int
        The number of complete rows with a positive weight.
    cloud, samples
        The rows of positive weight in a canonical order, and each of their columns sorted.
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
        bounds: Any = None,
        missing: Literal["raise", "drop"] = "raise",
    ) -> None:
        if is_chunked(endog):
            raise not_one_column("endog")
        table = as_pandas(endog, "endog") if hasattr(endog, "shape") else as_floats(endog, "endog")
        check_shape(table.shape, "endog")
        self.endog_names = _names(table)
        values = self._read(table, "endog")
        checked = as_weights(weights, endog, len(values))
        keep = complete_rows(values, checked, missing, "endog")
        rows = slice(None) if keep is None else keep

        self.endog = read_only(values[rows].copy())
        self.weights = None if checked is None else read_only(checked[rows].copy())
        self.row_labels = row_labels(endog)[rows] if is_pandas(endog) else None
        self.n_dropped = len(values) - len(self.endog)
        self.cloud = _canonical(self.endog, self.weights)
        self.nobs = len(self.cloud)
        pairs = self.by_column(bounds, "bounds", None, shared=_is_one_pair(bounds))
        self.samples, limits = [], []
        for name, column, pair in zip(self.endog_names, self.endog.T, pairs, strict=True):
            self.samples.append(read_sample(column, self.weights, f"column {name!r}"))
            limits.append(read_bounds(pair, self.samples[-1].values, f"column {name!r}"))
        self.bounds = read_only(np.array(limits))
        self._check_rank()

    def position(self, column: Any, name: str = "column") -> int:
        """The place of a column that is given by its name or by its place."""
        names = self.endog_names
        if str(column) in names:
            return names.index(str(column))
        if isinstance(column, Integral) and -len(names) <= int(column) < len(names):
            return int(column) % len(names)
        raise ValueError(f"{name} must name one of {names}, or count them from 0; got {column!r}")

    def by_column(self, option: Any, name: str, default: Any, *, shared: bool) -> list[Any]:
        """One setting for each column, from a `shared` one, a list, or a dict by column."""
        count = len(self.endog_names)
        if isinstance(option, Mapping):
            given = {self.position(key, f"a key of {name}"): item for key, item in option.items()}
            return [given.get(place, default) for place in range(count)]
        if shared or not np.iterable(option):
            return [option] * count
        if len(listed := list(option)) != count:
            raise ValueError(
                f"{name} must have one entry for each of the {count} columns; got {len(listed)}"
            )
        return listed

    def points(self, exog: Any, name: str) -> Floats:
        """Read points as (..., d). A frame or a dict gives the variables by name or formula."""
        exog = as_pandas(exog, name)
        if isinstance(exog, Mapping) or is_frame(exog):
            return self._read(self._select(exog, name), name)
        if is_pandas(exog) and set(self.endog_names) <= set(exog.index):
            exog = exog[self.endog_names]
        points, d = as_floats(exog, name), len(self.endog_names)
        if points.shape[-1:] != (d,):
            advice = "; if it is (d, n), transpose it" if points.shape[:1] == (d,) else ""
            raise ValueError(
                f"{name} must have {d} values along its last axis, one for each variable; "
                f"got shape {points.shape}{advice}"
            )
        return points

    def _select(self, exog: Any, name: str) -> Any:
        import pandas as pd

        if isinstance(exog, Mapping):
            exog = {key: item if np.ndim(item) else [item] for key, item in exog.items()}
        frame = pd.DataFrame(exog).rename(columns=str)
        if set(self.endog_names) <= set(frame.columns):
            return frame[self.endog_names]
        if self.terms is not None:
            return self.terms.evaluate(frame)
        if self.endog_names == _default_names(frame.shape[1]):
            return frame
        raise absent_columns(name, self.endog_names, frame)

    def _read(self, table: Any, name: str) -> Floats:
        if not is_pandas(table):
            return as_floats(table, name)
        columns = [as_floats(column, f"{name}'s column {key!r}") for key, column in table.items()]
        return np.column_stack(columns)

    def _check_rank(self) -> None:
        # Offsets from a typical row, each cut to length 1, so that no outlier can mimic a line.
        points = self.cloud.points
        medians = np.array([sample.quantile(0.5) for sample in self.samples])[:, None]
        some = np.abs(points[:, :: len(self.cloud) // 1000 + 1] - medians)
        spans = [np.ptp(sample.values[[0, -1]]) for sample in self.samples]
        scales = np.where(some.any(axis=1), np.quantile(some, 0.8, axis=1), 0)
        scales = np.where(scales > 0, scales, spans)[:, None]
        typical = (some / scales).sum(axis=0).argmin() * (len(self.cloud) // 1000 + 1)
        offsets = (points - points[:, [typical]]) / scales
        offsets /= np.maximum(np.abs(offsets).max(axis=0), 1)
        spreads, directions = np.linalg.eigh(offsets @ offsets.T)
        if spreads[0] < 1e-12 * spreads[-1]:
            involved = np.abs(directions[:, spreads < 1e-12 * spreads[-1]]).max(axis=1) > 1e-4
            names = ", ".join(map(repr, np.array(self.endog_names, object)[involved]))
            raise ValueError(
                f"the columns {names} are collinear, so they have no joint density; drop one"
            )


def _default_names(count: int) -> list[str]:
    return [f"{UNNAMED}{place + 1}" for place in range(count)]


def _names(table: Any) -> list[str]:
    if not is_pandas(table):
        return _default_names(table.shape[1])
    names = list(map(str, table.columns))
    if len(set(names)) < len(names):
        raise ValueError(f"endog must have distinct column names; got {names}")
    return names


def _is_one_pair(bounds: Any) -> bool:
    return isinstance(bounds, Sequence | np.ndarray) and any(isinstance(b, Real) for b in bounds)


def _canonical(rows: Floats, weights: Floats | None) -> Cloud:
    """The rows of positive weight, in an order that does not depend on the one they came in."""
    if weights is not None and len(weights) and weights.max() > 0:
        # The square of a smaller share underflows.
        counted = weights > 1e-100 * weights.max()
        rows, weights = rows[counted], weights[counted]
    else:
        weights = None
    if len(rows) <= rows.shape[1]:
        raise ValueError(
            f"endog needs more rows than its {rows.shape[1]} columns for a joint density; "
            f"got {len(rows)} complete row(s) of positive weight"
        )
    order: Ints = np.argsort(rows[:, 0])
    if (np.diff(rows[order, 0]) == 0).any():
        order = np.lexsort([*([] if weights is None else [weights]), *rows.T[::-1]])
    points = np.ascontiguousarray(rows.take(order, axis=0).T)
    return Cloud.of(points, None if weights is None else weights[order])
