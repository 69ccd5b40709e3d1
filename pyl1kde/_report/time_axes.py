"""Matplotlib's axes for dates and durations. Dates lie at its own numbers, so other marks fit."""

# mypy: allow-untyped-calls

from weakref import WeakKeyDictionary

import matplotlib.dates as dates
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import Formatter, Locator

from pyl1kde._input.times import tzinfo
from pyl1kde._input.units import DAY, Clock
from pyl1kde._report import scales
from pyl1kde._sample.data import Data

# Matplotlib's dates are good to a microsecond, so data within a shorter time count from an origin.
_SHORTEST = 0.01 / DAY
_ORIGINS: WeakKeyDictionary[Axes, Clock] = WeakKeyDictionary()


def placed(ax: Axes | None, data: Data, width: float = np.inf) -> float:
    """Where the zero of the data's numbers lies on `ax`, in a view of about this `width`."""
    if not (isinstance(clock := data.units, Clock) and clock.has_origin):
        return 0.0
    if ax is not None and ax in _ORIGINS:
        return _ORIGINS[ax].offset_of(clock)
    if width < _SHORTEST:
        return 0.0
    epoch = (np.datetime64(dates.get_epoch()) - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return float(clock.origin[0] - epoch + clock.origin[1] / 1e9) / DAY


def axis_name(ax: Axes, data: Data, name: str) -> str:
    """The variable's name, with any origin and time zone."""
    if ax in _ORIGINS:
        name += f", after {scales.moment(_ORIGINS[ax], 0)}"
    zone = data.units.zone if isinstance(data.units, Clock) else ""
    return f"{name} ({zone})" if zone else name


def mark(ax: Axes, data: Data, offset: float) -> None:
    """Put ticks that suit the variable on the x axis, where its numbers lie at `offset`."""
    clock = data.units
    if isinstance(clock, Clock) and clock.has_origin and offset != placed(ax, data):
        _ORIGINS[ax] = clock
    if isinstance(clock, Clock) and clock.has_origin and ax not in _ORIGINS:
        zone = tzinfo(clock.zone)
        ax.xaxis_date(zone)
        locator = dates.AutoDateLocator(zone, 3, 8)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))
        return
    if data.circle or isinstance(clock, Clock):
        ax.xaxis.set_major_locator(_Places(data))
        ax.xaxis.set_major_formatter(_Labels(data))


def keep_to_the_calendar(ax: Axes) -> None:
    """Matplotlib cannot draw past the year 9999, which a margin round a sentinel would reach."""
    if isinstance(ax.xaxis.get_major_locator(), dates.AutoDateLocator):
        calendar = dates.date2num(np.array(["0001-01-02", "9999-12-31"], "M8[D]"))
        ax.set_xlim(*np.clip(ax.get_xlim(), *calendar), auto=None)


class _Places(Locator):
    def __init__(self, data: Data) -> None:
        self._data = data

    def __call__(self) -> list[float]:
        assert self.axis is not None
        low, high = self.axis.get_view_interval()
        is_log = isinstance(self.axis, Axis) and self.axis.get_scale() == "log"
        places = scales.ticks(self._data, (low, high), is_log)
        is_crowded = isinstance(self.axis, Axis) and len(places) > 2 + self.axis.get_tick_space()
        return list(map(float, places[:: 1 + is_crowded]))


class _Labels(Formatter):
    def __init__(self, data: Data) -> None:
        self._data = data

    def __call__(self, x: float, pos: int | None = None) -> str:
        return scales.tick_label(self._data, x)
