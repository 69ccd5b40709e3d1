"""Several variables read as people record them, one column at a time."""

from dataclasses import dataclass
from typing import NamedTuple

from pyl1kde._sample.cloud import Cloud
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Interval, Ints
from pyl1kde.transforms import Transform


@dataclass(frozen=True)
class Ties:
    """What the ties in one column mean.

    Attributes
    ----------
    piles : tuple of float
        The values that are smoothed, though they would be atoms if the column stood alone.
    discrete : bool
        Whether that is so of every value, in which case no piles are listed.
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

    def only(self, axes: Ints, cloud: Cloud) -> "Columns":
        """Some of the variables, with some rows of those."""
        ties, recordings, transforms = zip(
            *(list(zip(*self[1:], strict=True))[a] for a in axes), strict=True
        )
        return Columns(cloud, ties, recordings, transforms)

    @property
    def mapped(self) -> Cloud:
        return self.cloud.mapped(self.transforms)


def read_column(sample: Sample, limits: Interval) -> tuple[Ties, Recording]:
    """Read a column as it would be read alone, and then with no atoms, to smooth all of it."""
    alone = read(sample, "auto", limits)
    data, discrete = read(sample, (), limits) if alone.atoms else alone, not len(alone.rows)
    return Ties(data.habits, () if discrete else tuple(alone.atoms), discrete), data
