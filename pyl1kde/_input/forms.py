"""The values of a user's statistic, which may mix numbers, dates and durations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyl1kde._input.arrays import as_floats
from pyl1kde._input.times import read_times
from pyl1kde._input.units import NUMBERS, Clock, Units
from pyl1kde._typing import Floats

_NAME = "the value that statistic returns"


@dataclass(frozen=True, eq=False)
class Forms:
    """The units of each value, or none if all are numbers."""

    units: tuple[Units, ...] = ()

    @classmethod
    def of(cls, found: Any, variable: Units) -> "Forms":
        def units_of(item: Any) -> Units:
            if (times := read_times(item, _NAME)) is None:
                # An unknown value of the variable has no type to tell by.
                return variable if type(item).__name__ == "NaTType" else NUMBERS
            return Clock.of(times)

        units = tuple(map(units_of, _items(found).flat)) if isinstance(variable, Clock) else ()
        return cls(units if set(units) - {NUMBERS} else ())

    def numbers(self, found: Any) -> Floats:
        if not self.units:
            return as_floats(list(found.values()) if isinstance(found, Mapping) else found, _NAME)
        if (items := _items(found)).size != len(self.units):
            return np.full(items.shape, np.nan)
        pairs = zip(self.units, items.flat, strict=True)
        return as_floats([u.numbers(item, _NAME) for u, item in pairs], _NAME).reshape(items.shape)

    def dressed(self, numbers: Floats, as_spans: bool) -> NDArray[Any]:
        """Numbers, whose last axes are the statistic's, as its values or as their distances."""
        if not self.units:
            return numbers
        table = numbers.reshape(-1, len(self.units))
        values = np.empty(table.shape, object)
        for place, (units, column) in enumerate(zip(self.units, table.T, strict=True)):
            values[:, place] = list(units.spans(column) if as_spans else units.places(column))
        return values.reshape(numbers.shape)


def _items(found: Any) -> NDArray[Any]:
    """An array of objects. NumPy's own casting would turn nanoseconds into bare numbers."""
    if isinstance(found, np.ndarray | np.generic):
        return np.array(list(np.ravel(found)), object).reshape(np.shape(found))
    return np.array(list(found.values()) if isinstance(found, Mapping) else found, object)
