"""Several variables read as people record them, one column at a time."""

from dataclasses import dataclass
from typing import NamedTuple

from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Interval
from pyl1kde.transforms import Transform


@dataclass(frozen=True)
class Ties:
    """What the ties in one column mean.

    Attributes
    ----------
    piles : tuple of float
        The values that would be atoms if the column stood alone, unless it is discrete.
    discrete : bool
        Whether every value would be one.
    """

    habits: Habits = Habits()  # noqa: RUF009
    piles: tuple[float, ...] = ()
    discrete: bool = False


class Columns(NamedTuple):
    """The rows of several variables, and each variable's reading and map."""

    cloud: Cloud
    ties: tuple[Ties, ...]
    recordings: tuple[Recording, ...]
    transforms: tuple[Transform, ...]

    @property
    def mapped(self) -> Cloud:
        return self.cloud.mapped(self.transforms)


def read_column(sample: Sample, limits: Interval) -> tuple[Ties, Recording]:
    """Read a column as it would be read alone, and then with no atoms, as a joint fit needs."""
    alone = read(sample, "auto", limits)
    data, discrete = read(sample, (), limits) if alone.atoms else alone, not len(alone.rows)
    return Ties(data.habits, () if discrete else tuple(alone.atoms), discrete), data
