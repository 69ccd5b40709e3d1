"""Which library a container is from, and the frames of Polars, Arrow and others as pandas."""

import sys
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np

from pyl1kde._typing import Floats

if TYPE_CHECKING:
    import pandas as pd


def is_pandas(data: object) -> bool:
    """Whether `data` is a Series or a DataFrame. Asking does not import pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.Series | pandas.DataFrame)


def is_frame(data: Any) -> bool:
    """Whether `data` is a pandas DataFrame."""
    return is_pandas(data) and data.ndim == 2


def as_pandas(data: Any, name: str) -> Any:
    """Another library's frame or column as pandas, with its names. Anything else is unchanged."""
    if isinstance(data, np.ndarray | Number | Sequence | Mapping) or is_pandas(data):
        return data
    import narwhals as nw
    import pandas as pd

    def column(series: nw.Series[Any]) -> pd.Series:
        # narwhals' own to_pandas would need pyarrow.
        values: Any = series.to_numpy()
        if isinstance(series.dtype, nw.Enum):
            values = pd.Categorical(values, series.dtype.categories)
        elif series.dtype == nw.Categorical:
            values = pd.Categorical(series.to_list())
        elif isinstance(series.dtype, nw.Datetime) and series.dtype.time_zone:
            utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None).to_numpy()
            values = pd.DatetimeIndex(utc, tz="UTC").tz_convert(series.dtype.time_zone)
        return pd.Series(values, name=series.name or None)

    found = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        raise TypeError(f"{name} is a lazy frame; read it first, with .collect() or .compute()")
    table: Any
    if isinstance(found, nw.DataFrame):
        table, types = (
            pd.DataFrame({key: column(found[key]) for key in found.columns}),
            found.schema,
        )
    elif isinstance(found, nw.Series):
        table, types = column(found), nw.Schema({found.name: found.dtype})
    else:
        return data
    # pandas has no type for dates without a time.
    if dates := [key for key, kind in types.items() if kind == nw.Date]:
        table.attrs["calendar_dates"] = dates
    return table


def row_labels(data: Any) -> "pd.Index | None":
    return data.index if is_pandas(data) else None


def labelled(values: Floats, index: Any, name: object = None) -> "Floats | pd.Series":
    """The values as a Series, unless there is no index."""
    if index is None:
        return values
    import pandas as pd

    return pd.Series(values, index=index, name=name)


def frame(rows: Any, columns: Sequence[str], index: Any = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, index, list(columns))


def stacked(tables: "Mapping[Any, pd.DataFrame]", name: str) -> "pd.DataFrame":
    """One tidy frame, with the keys in the column `name` and the rows' labels in "statistic"."""
    import pandas as pd

    whole = pd.concat(tables.values())
    whole = whole.rename_axis("statistic").reset_index(drop="statistic" in whole)
    keys = [key for key, table in tables.items() for _ in range(len(table))]
    whole.insert(0, name, keys, allow_duplicates=True)
    return whole


def absent_columns(name: str, wanted: Sequence[str], data: Any) -> ValueError:
    return ValueError(
        f"{name} must have the columns {list(wanted)}; got {list(data.columns)}. Or pass the "
        "values themselves, as a fit that was loaded without its formula needs"
    )
