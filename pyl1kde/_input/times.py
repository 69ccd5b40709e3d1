"""Dates, times and durations from any container, as one NumPy array with a record of their type."""

import datetime as dt
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyl1kde._input.frames import as_pandas, is_frame

Duration: TypeAlias = dt.timedelta | np.timedelta64

_OBJECTS = dt.date, dt.time, dt.timedelta, np.datetime64, np.timedelta64


class Times(NamedTuple):
    """Values as datetime64, in UTC if they have a zone, or as timedelta64.

    Attributes
    ----------
    kind : {"date", "datetime", "duration", "time"}
        A time of day is held as the duration since midnight.
    library : {"numpy", "pandas", "python"}
        Whose types they came in.
    zone : str
        An IANA name, an offset such as "+05:30", or "" for none.
    """

    values: NDArray[Any]
    kind: str
    library: str
    zone: str = ""

    @property
    def on_the_wall(self) -> NDArray[Any]:
        """The values as a local clock shows them."""
        if not self.zone:
            return self.values
        import pandas as pd

        local = pd.DatetimeIndex(self.values.ravel(), tz="UTC").tz_convert(self.zone)
        return np.asarray(local.tz_localize(None)).reshape(self.values.shape)


def read_times(data: Any, name: str) -> Times | None:
    """Read one variable of any shape, with NaT for missing. Data of another type give None."""
    data = as_pandas(data, name)
    if is_frame(data):
        if data.shape[1] != 1:
            return None
        data = data.iloc[:, 0]
    kind = getattr(getattr(data, "dtype", None), "kind", "O")
    if kind not in "Mm":
        return _of_objects(data, name) if kind == "O" and _starts_with_a_time(data) else None
    if isinstance(data, np.ndarray | np.generic):
        return _of_numpy(np.ma.filled(data, data.dtype.type("NaT", "s")), name)
    import pandas as pd

    if kind == "m":
        return Times(np.asarray(pd.TimedeltaIndex(data)), "duration", "pandas")
    index = pd.DatetimeIndex(data)
    if str(data.dtype).startswith("date32") or (
        hasattr(data, "attrs") and (data.name or "") in data.attrs.get("calendar_dates", ())
    ):
        return Times(np.asarray(index), "date", "python")
    values = np.asarray(index if index.tz is None else index.tz_convert(None))
    return Times(values, "datetime", "pandas", _zone_name(index.tz, name))


def read_text(text: Any, name: str, is_duration: bool, zone: str = "") -> Times:
    """Read "2024-03-01 12:00" or "90min". A time with no offset is taken to be in `zone`."""
    import pandas as pd

    flat = np.ravel(text).tolist()
    try:
        if is_duration:
            # pandas would take a bare number for nanoseconds, and wants the seconds of a time.
            if any(item.strip("+-. ").replace(".", "").isdigit() for item in flat):
                raise ValueError("it has no unit")
            index: Any = pd.to_timedelta([item + ":00" * (item.count(":") == 1) for item in flat])
        else:
            index = pd.to_datetime(flat, format="ISO8601")
            index = index.tz_localize(zone) if zone and index.tz is None else index
    except ValueError as error:
        example = "90min" if is_duration else "2024-03-01 12:00"
        raise ValueError(f'{name} must be written like "{example}"; got {text!r}') from error
    times = read_times(index, name)
    assert times is not None
    return times._replace(values=times.values.reshape(np.shape(text)))


def _of_numpy(values: NDArray[Any], name: str) -> Times:
    unit = np.datetime_data(values.dtype)[0]
    if values.dtype.kind == "M":
        return Times(values, "date" if unit in ("Y", "M", "W", "D") else "datetime", "numpy")
    if unit in ("Y", "M", "generic") and not np.isnat(values).all():
        raise ValueError(f"{name} has {values.dtype}, which has no fixed length; give it in days")
    return Times(values, "duration", "numpy")


def _is_blank(item: Any) -> bool:
    """Whether an item is missing, or is an infinity, which no type of time can hold."""
    is_missing = item is None or type(item).__name__ in ("NaTType", "NAType")
    return is_missing or (isinstance(item, float) and not np.isfinite(item))


def _starts_with_a_time(data: Any) -> bool:
    if isinstance(data, _OBJECTS):
        return True
    if isinstance(data, Real | str | dict) or not (hasattr(data, "__len__") and np.iterable(data)):
        return False
    return _starts_with_a_time(next((item for item in data if not _is_blank(item)), None))


def _of_objects(data: Any, name: str) -> Times:
    import pandas as pd

    objects = np.array(data, object)
    flat = objects.ravel()
    flat[pd.isna(flat)] = None
    if float in set(map(type, flat)):
        flat[list(map(_is_blank, flat))] = None
    types = set(map(type, flat)) - {type(None)}
    if types in ({np.datetime64}, {np.timedelta64}):
        dtype = "M8" if np.datetime64 in types else "m8"
        return _of_numpy(np.array(flat.tolist(), dtype).reshape(objects.shape), name)
    zones = {id(z): z for z in (getattr(item, "tzinfo", None) for item in flat if item is not None)}
    names = sorted({_zone_name(zone, name) for zone in zones.values()}) or [""]
    if len(names) > 1:
        raise ValueError(
            f"{name} mixes the time zones {', '.join(each or 'none' for each in names[:4])}; "
            "convert it to one, for example with pd.to_datetime(x, utc=True)"
        )
    library = "pandas" if types & {pd.Timestamp, pd.Timedelta} else "python"
    if all(issubclass(each, dt.date | np.datetime64) for each in types):
        kind = "date" if types == {dt.date} else "datetime"
        if names[0] or library == "pandas":
            flat = np.asarray(pd.to_datetime(flat, utc=True).tz_convert(None))
        values = flat
    elif all(issubclass(each, dt.timedelta | np.timedelta64) for each in types):
        kind, values = "duration", np.asarray(pd.to_timedelta(flat))
    elif types == {dt.time} and not names[0]:
        moments = [item and dt.datetime.combine(dt.date(1970, 1, 1), item) for item in flat]
        kind, values = "time", np.asarray(pd.to_datetime(moments)) - np.datetime64(0, "s")
    else:
        raise TypeError(
            f"{name} must hold only dates, only durations, or only times of day with no zone; got "
            f"{', '.join(sorted(each.__name__ for each in types))}"
        )
    if library == "python":
        # Python's types hold microseconds, but pandas 2 would count them in nanoseconds.
        values = values.astype("M8[us]" if kind in ("date", "datetime") else "m8[us]")
    return Times(values.reshape(objects.shape), kind, library, names[0])


def tzinfo(zone: str) -> dt.tzinfo:
    """The zone of this name; UTC for none."""
    import pandas as pd

    return pd.Timestamp(0, tz=zone or "UTC").tzinfo or dt.UTC


def _zone_name(zone: dt.tzinfo | None, name: str) -> str:
    """The name under which a zone of zoneinfo, pytz, dateutil or datetime can be saved."""
    if zone is None:
        return ""
    for attribute in ("key", "zone", "_filename"):
        if known := getattr(zone, attribute, None):
            return str(known).rpartition("zoneinfo/")[2]
    if (offset := zone.utcoffset(None)) is None:
        raise ValueError(f"{name} has the time zone {zone!r}, which has no name; use a ZoneInfo")
    hours, minutes = divmod(abs(offset) // dt.timedelta(minutes=1), 60)
    return f"{'-' if offset.days < 0 else '+'}{hours:02}:{minutes:02}" if offset else "UTC"
