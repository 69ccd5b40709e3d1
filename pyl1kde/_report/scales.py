"""Values of a variable in words, and the marks along its axis: numbers, dates or durations."""

from math import isfinite, tau

import numpy as np

from pyl1kde._input.times import Times
from pyl1kde._input.units import DAY, Clock
from pyl1kde._report.wording import number
from pyl1kde._sample.data import Data
from pyl1kde._typing import Floats, Interval

_SPANS = {"days": DAY, "h": 3600, "min": 60, "s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
_FIELDS = {"D": DAY / 4, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 0}
_DECADES = np.outer(10.0 ** np.arange(9), [1, 2, 5]).ravel()
_ON_A_CLOCK = np.array([1, 2, 5, 10, 30])
# The durations, in seconds, that make good steps along an axis.
_ROUND = np.concatenate(
    [1e-9 * _DECADES, _ON_A_CLOCK, 60 * _ON_A_CLOCK, 3600 * np.array([1, 3, 6, 12]), DAY * _DECADES]
)
_WEEKDAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"


def place(data: Data, value: float) -> str:
    """A value of the variable, with the digits to tell it from its neighbours."""
    low, high = data.sample.quantile([0.25, 0.75]).tolist()
    step, clock = (high - low) / 50, data.units
    if data.circle:
        step = min(step or np.inf, data.circle.period / 360)
        value = data.circle.wrap(np.array(value)).item()
    if not (isinstance(clock, Clock) and isfinite(value)):
        return number(value, step)
    step = (step or np.ptp(data.sample.ends) / 50) * clock.seconds
    if clock.has_origin:
        return moment(clock, value, step)
    if _is_on_a_dial(data):
        return _on_the_dial(data, value, step)
    name, length = span_unit(abs(value))
    return f"{number(value / length, step / length)} {name}"


def span(data: Data, length: float) -> str:
    """A distance between values of the variable."""
    if not (isinstance(data.units, Clock) and isfinite(length)):
        return number(length)
    name, unit = span_unit(seconds := length * data.units.seconds)
    return f"{number(seconds / unit)} {name.removesuffix('s') if round(seconds) == DAY else name}"


def span_unit(seconds: float) -> tuple[str, float]:
    """The name and length of the largest unit that fits in a duration."""
    return next((unit for unit in _SPANS.items() if seconds > 0.999 * unit[1]), ("s", 1))


def moment(clock: Clock, value: float, step: float = 0.0) -> str:
    """A date, with as much of the local time as shows `step` seconds, or else all that it has."""
    (local,) = Times(clock.in_numpy(np.array([value])), "", "", clock.zone).on_the_wall
    field = next(field for field, length in _FIELDS.items() if step >= length)
    field = "auto" if clock.kind == "date" or not step else field
    return str(np.datetime_as_string(local, field)).replace("T", " ")  # type: ignore[call-overload]


def is_timed(data: Data) -> bool:
    return isinstance(data.units, Clock)


def per_unit(data: Data) -> str:
    return f" per {data.units.unit}" if isinstance(data.units, Clock) else ""


def _is_on_a_dial(data: Data) -> bool:
    """Whether the values are times of a day or of a week."""
    if not isinstance(clock := data.units, Clock):
        return False
    period = data.circle.period if data.circle else 0
    return clock.kind == "time" or period == DAY or (clock.is_phase and period == 7 * DAY)


def _on_the_dial(data: Data, seconds: float, step: float) -> str:
    day, rest = divmod(round(seconds if step < 30 else 60 * round(seconds / 60)), DAY)
    time = f"{rest // 3600:02}:{rest // 60 % 60:02}" + f":{rest % 60:02}" * (step < 30)
    return f"{_WEEKDAYS[day % 7]} {time}" if data.circle and data.circle.period > DAY else time


def ticks(data: Data, limits: Interval, log: bool = False) -> Floats:
    """Round places for a circle, or for an axis of durations within `limits`."""
    seconds = data.units.seconds if isinstance(data.units, Clock) else 0
    if data.circle:
        start, period = data.circle.start, data.circle.period
        whole = period / (span_unit(period / 3)[1] if seconds else 1)
        count = next((n for n in (8, 12, 7, 10, 6, 5) if whole % n == 0), 8)
        return np.asarray(start + period * np.arange(count + 1) / count)
    low, high = np.sort(limits) * seconds
    if log:
        inside = _ROUND[(low <= _ROUND) & (high >= _ROUND)]
        return np.asarray(inside[:: len(inside) // 7 + 1] / seconds)
    step = _ROUND[min(_ROUND.searchsorted((high - low) / 7), len(_ROUND) - 1)]
    return np.asarray(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step / seconds)


def tick_label(data: Data, at: float) -> str:
    if _is_on_a_dial(data):
        label = _on_the_dial(data, at, 60)
        return label.removesuffix(" 00:00")
    if isinstance(data.units, Clock) and (seconds := at * data.units.seconds):
        # The largest unit in which the label is short.
        short = (
            u
            for u in _SPANS.items()
            if abs(round(seconds / u[1], 1) * u[1] / seconds - 1) < 1e-9
            and abs(seconds) > 0.999 * u[1]
        )
        name, unit = next(short, span_unit(abs(seconds)))
        return f"{seconds / unit:.10g} {'d' if unit == DAY else name}"
    if is_in_radians(data) and abs(halves := at / tau * 2) > 1e-9:
        return {"1": "", "-1": "-"}.get(text := f"{halves:.3g}", text) + "π"
    return f"{round(at, 12) + 0.0:.10g}"


def is_in_radians(data: Data) -> bool:
    return data.circle is not None and abs(data.circle.period - tau) < 1e-4
