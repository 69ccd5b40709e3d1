"""The circle on which periodic data lie."""

from math import tau
from typing import NamedTuple

import numpy as np

from pyl1kde._typing import Floats


class Circle(NamedTuple):
    """Values from `start` up to `end`, which is `start` again."""

    start: float
    end: float

    @property
    def period(self) -> float:
        return self.end - self.start

    def from_(self, start: float) -> "Circle":
        """The same circle, cut at another place."""
        return Circle(float(start), float(start + self.period))

    @np.errstate(invalid="ignore")
    def wrap(self, x: Floats) -> Floats:
        """The same places within one turn. A value that is there already keeps every digit.

        An infinite one stays so, to be refused as data and to have no density as a query.
        """
        # The allowance takes a value that is the end but for round-off to the start.
        turns = np.floor((x - self.start) / self.period + 1e-14)
        wrapped = np.maximum(x - turns * self.period, self.start)
        return np.where(np.isinf(x), x, wrapped)

    def near(self, x: Floats, centre: Floats | float) -> Floats:
        """The same places within half a turn of `centre`."""
        return np.asarray(x - self.period * np.nan_to_num(np.rint((x - centre) / self.period)))

    def radians(self, x: Floats) -> Floats:
        return x * (tau / self.period)
