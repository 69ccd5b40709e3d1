"""One variable as plain numbers, with the units and the circle that say what they mean."""

from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import as_column
from pyl1kde._input.circle import Circle
from pyl1kde._input.intervals import Ends, as_ends, as_intervals
from pyl1kde._input.queries import at_points
from pyl1kde._input.rows import check_index, read_bounds
from pyl1kde._input.times import read_times
from pyl1kde._input.units import DAY, NUMBERS, Clock, Units
from pyl1kde._typing import Floats, Interval


class Variable(NamedTuple):
    """`values` is (n,), or (n, 2) for intervals."""

    values: Floats
    bounds: Interval
    units: Units
    circle: Circle | None


def read_variable(endog: Any, bounds: Any, period: Any) -> Variable:
    ends, units, circle = as_ends(endog, "endog"), NUMBERS, None
    columns = [endog] if ends is None else [ends.lower, ends.upper]
    if times := [each for column in columns if (each := read_times(column, "endog")) is not None]:
        units = Clock.of(*times)
        if units.kind == "time" and period is None and bounds is None and ends is None:
            period = np.timedelta64(DAY, "s")
        if period is not None and units.has_origin:
            units = replace(units, kind="duration", origin=(0, 0), is_phase=True)
    if ends is None:
        values = as_column(
            units.measure(times[0], "endog") if isinstance(units, Clock) else endog, "endog"
        )
    else:
        values = read_intervals(ends, units)
    if period is not None:
        if bounds is not None or ends is not None:
            other = "bounds, since a circle has no ends" if ends is None else "intervals"
            raise ValueError(f"period cannot be used with {other}; leave one of them out")
        circle = read_period(period, units)
        values = circle.wrap(values)
    return Variable(values, read_limits(bounds, units, "bounds"), units, circle)


def as_numbers(x: Any, units: Units, circle: Circle | None, name: str) -> Any:
    """Any more values of a variable, such as a query or a chunk, with their shape and labels."""
    x = units.numbers(x, name)
    return at_points(circle.wrap, x, name) if circle else x


def read_intervals(ends: Ends, units: Units) -> Floats:
    """No type of time has an infinity, so there an interval that lacks one end is open."""
    if not isinstance(units, Clock):
        return as_intervals(ends)
    check_index(ends.upper, ends.lower, "upper")
    lower, upper = (as_column(units.numbers(x, name), name) for name, x in vars(ends).items())
    if len(lower) == len(upper):
        no_lower, no_upper = np.isnan(lower), np.isnan(upper)
        lower = np.where(no_lower & ~no_upper, -np.inf, lower)
        upper = np.where(no_upper & ~no_lower, np.inf, upper)
        if len(wrong := np.flatnonzero(lower > upper)):
            raise ValueError(
                f"lower must not exceed upper, but {len(wrong)} interval(s) are reversed, such as "
                f"that from {units.places(lower[wrong[0]])}; swap their ends or remove them"
            )
    return as_intervals(Ends(lower, upper))


def read_limits(pair: Any, units: Units, name: str) -> Interval:
    """Read two values of the variable, in which None means no limit."""
    if not (isinstance(units, Clock) and np.iterable(pair) and len(list(pair)) == 2):
        return read_bounds(pair)

    def number(end: Any) -> float | None:
        # Infinity has no unit, and neither has a duration of zero.
        if _is_number(end) and (np.isinf(end) or (end == 0 and not units.has_origin)):
            return float(end)
        return None if np.isnan(value := units.numbers(end, name)) else float(value)

    low, high = map(number, pair)
    if low is not None and high is not None and low >= high:
        raise ValueError(f"{name} must have lower < upper; got {pair!r}")
    return read_bounds((low, high))


def _is_number(item: Any) -> bool:
    return isinstance(item, Real) and not isinstance(item, bool | np.timedelta64)


def read_period(period: Any, units: Units) -> Circle:
    is_pair = np.iterable(period) and not isinstance(period, str)
    pair, is_timed = list(period) if is_pair else [0, period], isinstance(units, Clock)

    def number(end: Any) -> float:
        if _is_number(end) and (not is_timed or end == 0):
            return float(end)
        if is_timed and not _is_number(end):
            return float(Clock("duration").numbers(end, "period"))
        wanted = 'a duration such as "24h"' if is_timed else "a number such as 360"
        raise TypeError(f"period must be {wanted}, or a pair of ends, for {units}; got {period!r}")

    ends = list(map(number, pair))
    if not (len(ends) == 2 and 1e-150 < ends[1] - ends[0] < 1e150):
        raise ValueError(
            f"period must be positive and finite, or two ascending ends; got {period!r}"
        )
    return Circle(*ends)
