"""Periodic rows are read on a line, after the circle is cut open where they are sparsest."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from pyl1kde._input.circle import Circle
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.noise import Resolution
from pyl1kde._sample.observations import Observations
from pyl1kde._sample.reading import AtomRule, Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.tally import Tally, first_of_each_value
from pyl1kde._typing import WHOLE_LINE, Floats

AnySample = TypeVar("AnySample", bound=Sample)

# Values on this many even steps round the circle are rounded, however few of them are seen. Fewer
# steps are categories, and more are enough for the usual reading to measure their noise.
_POINTS, _FEWEST_SEEN = range(7, 25), 3


def wrapped(sample: AnySample, circle: Circle) -> AnySample:
    """The same points within one turn of `circle`, in order."""
    values = circle.wrap(sample.values)
    order = np.argsort(values, kind="stable")
    columns = {name: getattr(sample, name) for name in ("weights", "counts", "binned")}
    columns = {name: column[order] for name, column in columns.items() if column is not None}
    return replace(sample, values=values[order], **columns)


def opened(sample: Sample, circle: Circle) -> Circle:
    """The turn that starts in the middle of the stretch with the least mass for its length."""
    starts = np.flatnonzero(first_of_each_value(sample))
    values, mass = sample.values[starts], np.add.reduceat(sample.mass, starts)
    gaps = np.diff(values, append=values[0] + circle.period)
    sparseness = gaps / (mass + np.roll(mass, -1))
    tied = np.flatnonzero(sparseness > (1 - 1e-9) * sparseness.max())
    if len(tied) > 1:
        # The mean direction settles a tie, so that the cut turns with the data.
        mean = np.angle(mass @ np.exp(1j * circle.radians(values)))
        tied = tied[[np.cos(circle.radians(values[tied] + gaps[tied] / 2) - mean - 0.1).argmin()]]
    gap = tied[0]
    return circle.from_(values[gap] + gaps[gap] / 2 - circle.period * (gap == len(gaps) - 1))


def opened_together(samples: list[Sample], circle: Circle) -> list[Sample]:
    """The samples on one line, which is blind to whose each row is."""
    values = np.concatenate([sample.values for sample in samples])
    turn = opened(
        Sample.from_data(values, np.concatenate([s.size * s.mass for s in samples])), circle
    )
    return [wrapped(sample, turn) for sample in samples]


@dataclass(frozen=True, eq=False, kw_only=True)
class Wound(Recording):
    """The reading of the rows on the `line` within `turn`, wound back onto the `circle`."""

    line: Recording
    turn: Circle
    circle: Circle

    @cached_property
    def spread(self) -> Sample:
        return wrapped(self.line.spread, self.circle)

    @property
    def resolution(self) -> Resolution:
        return self.line.resolution

    @property
    def copies(self) -> float:
        return self.line.copies

    @property
    def habits(self) -> Habits:
        return self.line.habits


def read_round(
    sample: Sample, rule: AtomRule | None, circle: Circle, turn: Circle | None = None
) -> Wound:
    """`read`, for rows within `circle`. A rule of None takes them as they are.

    They are read along `turn`, or else along the one that `opened` gives.
    """
    turn = turn or opened(sample, circle)
    rows = wrapped(sample, turn)
    if rule is None:
        line = Recording({}, rows)
    else:
        rule = rule if isinstance(rule, str) else tuple(turn.wrap(np.array(rule, float)))
        line = _as_compass_points(rows, rule, circle) or read(rows, rule, WHOLE_LINE)
    # An atom is looked up among the rows, since a turn there and back can change its last digit.
    first = int(sample.values.searchsorted(turn.start)) if turn.start > circle.start else 0
    places = sample.values[(rows.values.searchsorted(list(line.atoms)) + first) % len(sample)]
    atoms = dict(sorted(zip(places.tolist(), line.atoms.values(), strict=True)))
    rest = wrapped(line.rows, circle) if atoms else sample
    return Wound(atoms, rest, line=line, turn=turn, circle=circle)


@dataclass(frozen=True, eq=False, kw_only=True)
class CompassPoints(Recording):
    """Independent rows, each rounded to the nearest `step`."""

    step: float
    filled: Sample

    @property
    def spread(self) -> Sample:
        return self.filled

    @cached_property
    def draws(self) -> Sample:
        return self.filled.in_whole_counts(1)

    @property
    def resolution(self) -> Resolution:
        places = self.filled.quantile((np.arange(128) + 0.5) / 128)
        return Resolution(places, np.full(len(places), 0.6 * self.step))

    @property
    def habits(self) -> Habits:
        return Habits(self.step)


def _as_compass_points(rows: Sample, rule: AtomRule, circle: Circle) -> Recording | None:
    starts = np.flatnonzero(first_of_each_value(rows))
    if rule not in ("auto", ()) or not _FEWEST_SEEN <= len(starts) < _POINTS.stop:
        return None
    values, seen, mass, counts, _ = Tally.of(rows, starts)
    points = round(circle.period / np.diff(values).min())
    # Names such as 23 for 22.5 are a little off their places.
    near = range(max(points - 1, 1), points + 2)
    points = min(near, key=lambda n: _misfit(values, circle.period / n))
    if points not in _POINTS or _misfit(values, step := circle.period / points) > 0.05:
        return None
    if seen.max() < 2:
        return None
    # With copies on either side, the slope within an interval is right at the cut too.
    centres = (values + circle.period * np.array([[-1], [0], [1]])).ravel()
    around = Observations(
        centres - step / 2, centres + step / 2, np.tile(mass, 3), np.tile(counts, 3)
    )
    filled = around.points.subset(around.owners // len(values) == 1)
    return CompassPoints({}, rows, step=step, filled=filled)


def _misfit(values: Floats, step: float) -> float:
    steps = (values - values[0]) / step
    return float(np.abs(steps - steps.round()).max())
