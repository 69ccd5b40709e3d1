"""What a variable's numbers stand for. Values are converted here, so the numerics see no dates."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyl1kde._input.arrays import as_floats
from pyl1kde._input.frames import is_pandas, labelled
from pyl1kde._input.times import Times, read_text, read_times
from pyl1kde._typing import Floats, Interval, Ints, Mask

DAY, _BILLION = 86_400, 10**9
_KINDS = {
    "date": "dates",
    "datetime": "dates and times",
    "duration": "durations",
    "time": "times of day",
}
# In seconds from 1970, by resolution: the years 1 to 9999, and what 64 bits of nanoseconds hold.
_LIMITS = {"us": (-62_135_500_000, 253_402_215_000), "ns": (-9_223_372_035, 9_223_372_035)}


@dataclass(frozen=True)
class Units:
    """Plain numbers, which need no converting."""

    def numbers(self, x: Any, name: str) -> Any:
        """A user's values, as numbers of the same shape and labels."""
        return x

    def places(self, x: Any) -> Any:
        """Numbers, as values of the variable."""
        return x

    def spans(self, x: Any) -> Any:
        """Numbers, as distances between such values."""
        return x

    def offset_of(self, other: "Units") -> float:
        """What to add to another variable's numbers to put them on this one's scale."""
        if type(other) is not Units:
            raise TypeError(f"other must be a fit of {self}, as this one is; got one of {other}")
        return 0.0

    def holds(self, x: Floats) -> Mask:
        """Mark the numbers that `places` can give a value for."""
        return np.ones(x.shape, bool)

    def nearest(self, x: Floats) -> Floats:
        """The distinct numbers of the values that `places` gives for an ascending grid."""
        return x

    def pair(self, ends: Interval) -> Interval:
        return self.places(ends[0]), self.places(ends[1])

    def written(self, x: float) -> str:
        """A number as a value of the variable, for a message."""
        return f"{x:g}"

    def __str__(self) -> str:
        return "numbers"


NUMBERS = Units()


@dataclass(frozen=True)
class Clock(Units):
    """Dates and times as days after an origin, or durations and times of day as seconds.

    Attributes
    ----------
    kind, library, zone : str
        As in `Times`.
    resolution : {"us", "ns"}
        That of the values that are given back.
    origin : (int, int)
        Whole seconds since 1970 in UTC, and nanoseconds. It is zero for durations.
    is_phase : bool
        Whether timestamps count too, as the local time since a Monday's midnight.
    """

    kind: str
    library: str = "pandas"
    zone: str = ""
    resolution: str = "us"
    origin: tuple[int, int] = (0, 0)
    is_phase: bool = False

    @classmethod
    def of(cls, *columns: Times) -> "Clock":
        """The clock of some data, with an origin in their midst.

        That keeps their digits, and no rule can mistake the origin for a bound.
        """
        first = columns[0]
        alike = (
            each.values for each in columns if each.values.dtype.kind == first.values.dtype.kind
        )
        values = np.concatenate([_in_usual_ticks(each).ravel() for each in alike])
        resolution = "ns" if np.datetime_data(values.dtype)[0] == "ns" else "us"
        clock = cls(first.kind, first.library, first.zone, resolution)
        if not (clock.has_origin and len(values := values[~np.isnat(values)])):
            return clock
        ticks = values.view(np.int64)
        ticks.partition(half := len(ticks) // 2)
        middle = ticks[half]
        below, above = ticks < middle, ticks > middle
        beside = middle
        if below.any() != above.any():
            beside = ticks[below].max() if below.any() else ticks[above].min()
        seconds, nanos = _split(np.array([middle, beside]).view(values.dtype))
        origin = (sum(seconds.tolist()) * _BILLION + sum(nanos.tolist())) // 2
        return replace(clock, origin=divmod(origin, _BILLION))

    def __post_init__(self) -> None:
        is_known = self.library in ("numpy", "pandas", "python") and self.resolution in _LIMITS
        if not (is_known and self.kind in _KINDS):
            raise ValueError(f"{self!r} is no known kind of time")

    @property
    def has_origin(self) -> bool:
        return self.kind in ("date", "datetime")

    @property
    def unit(self) -> str:
        return "day" if self.has_origin else "second"

    @property
    def seconds(self) -> int:
        """The length of the unit."""
        return DAY if self.has_origin else 1

    def numbers(self, x: Any, name: str) -> Any:
        if (times := read_times(x, name)) is None:
            times = self._read_other(x, name)
        values = self.measure(times, name)
        if is_pandas(x):
            return labelled(values, x.index, x.name if x.ndim == 1 else None)
        return values if values.ndim else values.item()

    def _read_other(self, x: Any, name: str) -> Times:
        import pandas as pd

        items = np.array(x, object)
        if np.all(pd.isna(items)):
            return Times(np.full(items.shape, "NaT", "m8[s]"), self.kind, "numpy", self.zone)
        if all(isinstance(item, str) for item in items.flat):
            return read_text(x, name, not self.has_origin, self.zone)
        raise TypeError(
            f"{name} must hold {self}, as the data do; got {type(items.flat[0]).__name__}. "
            f'Text such as "{"2024-03-01" if self.has_origin else "90min"}" will do too'
        )

    def measure(self, times: Times, name: str) -> Floats:
        """The numbers of any chunk of values, with NaN for NaT."""
        values, missing = times.values, np.isnat(times.values)
        if missing.all():
            return np.full(values.shape, np.nan)
        is_moment = values.dtype.kind == "M"
        if is_moment != self.has_origin and not self.is_phase:
            raise TypeError(f"{name} must hold {self}, as the data do; got {_KINDS[times.kind]}")
        if is_moment and bool(times.zone) != bool(self.zone):
            raise TypeError(
                f"{name} has no time zone, but the data are in {self.zone}; give it one"
                if self.zone
                else f"{name} is in {times.zone}, but the data have no time zone; remove it"
            )
        if is_moment and self.is_phase:
            seconds, nanos = _split(times._replace(zone=self.zone).on_the_wall)
            seconds = seconds - 4 * DAY
        else:
            seconds, nanos = _split(values)
        elapsed = (seconds - float(self.origin[0])) + (nanos - self.origin[1]) / _BILLION
        return np.where(missing, np.nan, elapsed / self.seconds)

    def places(self, x: Any) -> Any:
        """What is infinite, unknown or beyond the type's range becomes NaT."""
        numbers = as_floats(x, "x")
        values = self._formed(self.in_numpy(numbers.ravel()))
        if is_pandas(x):
            return labelled(values, x.index, x.name)
        if numbers.ndim > 1:
            return np.asarray(values).reshape(numbers.shape)
        return values if numbers.ndim else values[0]

    def spans(self, x: Any) -> Any:
        return Clock("duration", self.library, "", self.resolution).places(x * self.seconds)

    def holds(self, x: Floats) -> Mask:
        return ~np.isnat(self.in_numpy(x))

    def nearest(self, x: Floats) -> Floats:
        values = self.in_numpy(x[self.holds(x)])
        return np.unique(self.measure(Times(values, self.kind, "numpy", self.zone), "x"))

    def span(self, x: Any, name: str) -> Any:
        """A user's durations, as numbers."""
        return Clock("duration").numbers(x, name) / self.seconds

    @np.errstate(all="ignore")
    def in_numpy(self, x: Floats) -> NDArray[Any]:
        elapsed, (low, high) = x * self.seconds, _LIMITS[self.resolution]
        is_held = (elapsed > low - self.origin[0]) & (elapsed < high - self.origin[0])
        elapsed = np.where(is_held, elapsed, 0)
        whole, tick = np.floor(elapsed), 1 if self.resolution == "ns" else 1000
        # Digits that the float cannot hold are rounded off, so that an atom comes back as it was.
        grain = np.maximum(10 ** np.ceil(np.log10(np.abs(elapsed) * 1e-6)), tick)
        nanos = np.rint(((elapsed - whole) * _BILLION + self.origin[1]) / grain) * grain
        seconds = whole.astype(np.int64) + self.origin[0]
        if self.kind == "date":
            values = ((seconds + DAY // 2) // DAY).view("M8[D]")
        else:
            ticks = seconds * (_BILLION // tick) + nanos.astype(np.int64) // tick
            values = ticks.view(f"{'M' if self.has_origin else 'm'}8[{self.resolution}]")
        values[~is_held] = "NaT"
        return values

    def _formed(self, values: NDArray[Any]) -> Any:
        if self.library == "numpy":
            return values
        import pandas as pd

        if self.kind == "time":
            objects = pd.DatetimeIndex(values + np.datetime64(0, "s")).time
        elif self.zone and self.has_origin:
            index = pd.DatetimeIndex(values, tz="UTC").tz_convert(self.zone)
            objects = index if self.library == "pandas" else index.to_pydatetime()
        else:
            objects = pd.Index(values) if self.library == "pandas" else values.astype(object)
        return objects if self.library == "pandas" else np.where(np.isnat(values), pd.NaT, objects)

    def offset_of(self, other: Units) -> float:
        if not isinstance(other, Clock) or self._sort != other._sort:
            raise TypeError(f"other must be a fit of {self}, as this one is; got one of {other}")
        seconds, nanos = np.subtract(other.origin, self.origin).tolist()
        return float((seconds * _BILLION + nanos) / (_BILLION * self.seconds))

    def written(self, x: float) -> str:
        return str(self.places(x) if np.isfinite(x) else None)

    @property
    def _sort(self) -> tuple[bool, bool]:
        return self.has_origin, self.has_origin and bool(self.zone)

    def __str__(self) -> str:
        return _KINDS[self.kind] + f" in {self.zone}" * self._sort[1]


def _in_usual_ticks(values: NDArray[Any]) -> NDArray[Any]:
    unit = np.datetime_data(values.dtype)[0]
    unit = "ns" if unit in ("ps", "fs", "as") else unit if unit in ("ms", "us", "ns") else "s"
    return values.astype(f"{values.dtype.kind}8[{unit}]", copy=False)


def _split(values: NDArray[Any]) -> tuple[Ints, Ints]:
    """Whole seconds and nanoseconds, which no range of dates can overflow."""
    values = _in_usual_ticks(values)
    per_second = 1000 ** ["s", "ms", "us", "ns"].index(np.datetime_data(values.dtype)[0])
    seconds = (ticks := values.view(np.int64)) // per_second
    return seconds, (ticks - seconds * per_second) * (_BILLION // per_second)
