"""What stands in for the data of a conditional distribution, which has no rows of its own."""

from dataclasses import dataclass

from pyl1kde._sample.data import Data
from pyl1kde._typing import Floats


@dataclass(frozen=True, eq=False)
class Conditioned(Data):
    """The names and bounds of the variables that are left. `kept` counts the joint fit's rows.

    Attributes
    ----------
    given : str
        The condition, in words.
    nearby : float
        About how many observations lie near enough to it to shape the estimate.
    """

    given: str = ""
    nearby: float = 0.0

    @property
    def rows(self) -> Floats:
        raise ValueError(
            f"this needs a sample of rows, and the distribution given {self.given} has none of "
            "its own; use the joint fit, or fit the rows that meet the condition"
        )

    @property
    def size(self) -> float:
        return self.nearby
