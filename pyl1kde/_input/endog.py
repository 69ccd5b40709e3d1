"""A user's rows with their weights, checked and copied; and the same variables in new data."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pyl1kde._input import frames
from pyl1kde._input.arrays import as_floats, read_only
from pyl1kde._input.counts import as_counts, rows_dropped
from pyl1kde._input.intervals import Ends, stand_ins
from pyl1kde._input.rows import as_weights, by_column, check_shape, complete_rows, read_bounds
from pyl1kde._input.times import read_times
from pyl1kde._input.variable import read_variable
from pyl1kde._typing import Floats

if TYPE_CHECKING:
    import pandas as pd

    from pyl1kde._input.terms import Terms


def read_rows(
    endog: Any, weights: Any, freq_weights: Any, bounds: Any, period: Any, missing: str, joint: bool
) -> dict[str, Any]:
    """The fields of `Data` that the rows show."""
    table = endog if isinstance(endog, Ends) else frames.as_pandas(endog, "endog")
    found: dict[str, Any] = {}
    if joint:
        values = read_columns(table, period)
        names = names_of(table, values.shape[1])
        limits = tuple(map(read_bounds, by_column(bounds, names, "bounds", None)))
    else:
        values, own, found["units"], found["circle"] = read_variable(table, bounds, period)
        names, limits = names_of(table, 1), (own,)
    endog, title = (
        (endog.labelled, "lower or upper") if isinstance(endog, Ends) else (endog, "endog")
    )
    weights, labels = as_weights(weights, endog, len(values)), frames.row_labels(endog)
    counts, are_ends = as_counts(freq_weights, endog, len(values)), values.ndim == 2 and not joint
    keep = complete_rows(stand_ins(values) if are_ends else values, weights, missing, title, counts)
    if are_ends and not (values[:, 0] < values[:, 1])[slice(None) if keep is None else keep].any():
        values = values[:, 0]

    def copied(rows: Floats) -> Floats:
        return read_only(rows.copy() if keep is None else rows[keep])

    return found | {
        "names": names,
        "kept": copied(values),
        "bounds": limits,
        "weights": None if weights is None else copied(weights),
        "labels": labels if keep is None or labels is None else labels[keep],
        "dropped": 0 if keep is None else rows_dropped(keep, counts),
        "counts": None if counts is None else read_only(copied(counts).astype(np.int64)),
    }


def read_columns(table: Any, period: Any) -> Floats:
    if period is not None:
        raise ValueError("period is for one variable, and endog has several; fit that column alone")
    for key, column in table.items() if frames.is_frame(table) else ():
        if read_times(column, "endog") is not None:
            raise TypeError(
                f"a joint fit needs numbers, but column {key!r} holds dates or durations; fit it "
                "alone, or convert it, for example with (x - x.min()) / np.timedelta64(1, 'D')"
            )
    table = table if hasattr(table, "shape") else as_floats(table, "endog")
    check_shape(table.shape, "endog")
    return as_floats(table, "endog")


def default_names(count: int) -> tuple[str, ...]:
    return ("y",) if count == 1 else tuple(f"y{place + 1}" for place in range(count))


def names_of(table: Any, count: int) -> tuple[str, ...]:
    """The names of a column or a frame from pandas or Dask, or else the default ones."""
    if not hasattr(table, "loc") or (table.ndim == 1 and table.name is None):
        return default_names(count)
    return tuple(map(str, [table.name] if table.ndim == 1 else table.columns))


def columns_in(
    exog: Any, name: str, names: tuple[str, ...], terms: "Terms | None"
) -> "pd.DataFrame | None":
    """The variables in a frame or dict, by name or formula. Other input gives None."""
    table = frames.as_pandas(exog, name)
    if isinstance(table, Mapping):
        table = {key: item if np.ndim(item) else [item] for key, item in table.items()}
    elif not frames.is_frame(table):
        return None
    import pandas as pd

    found = pd.DataFrame(table).rename(columns=str)
    if terms is not None:
        found = terms.evaluate(found)
    if set(names) <= set(found.columns):
        return found[list(names)]
    if names != default_names(found.shape[1]):
        raise frames.absent_columns(name, names, found)
    return found
