"""Where a legend covers nothing. Lengths are fractions of the panel, which its drawer measures."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyl1kde._report.layouts import Layout
from pyl1kde._report.view import ATOM_CEILING
from pyl1kde._typing import Floats, Interval

MOST_COLUMNS = 4
_MOST_ENTRIES = 20
_STRIPS = 100
# Between a legend and the frame, and again between it and the marks.
_GAP = 0.03
_MOST_STRETCH = 2.5


class Place(NamedTuple):
    """A legend's position in R's words, and the factor by which the range of heights must grow."""

    position: str
    columns: int
    stretch: float


def entries(layout: Layout, by: str) -> tuple[str, list[str]]:
    """The title, and the labels of as many layers as a panel has room for."""
    labels = [layer.label for layer in layout.layers]
    is_cut = len(labels) > _MOST_ENTRIES
    return by + f" (first {_MOST_ENTRIES} of {len(labels)})" * is_cut, labels[:_MOST_ENTRIES]


@np.errstate(all="ignore")
def envelope(layout: Layout, xlim: Interval, ylim: Interval, log: str) -> Floats:
    """The lowest and highest mark in each upright strip, as two rows. `log` names the log axes."""

    def fraction(values: Floats, limits: Interval, is_log: bool) -> Floats:
        scaled = np.append(limits, values)
        scaled = np.log(scaled.clip(1e-300)) if is_log else scaled
        return np.asarray((scaled[2:] - scaled[0]) / (scaled[1] - scaled[0]))

    lowest, highest = np.full(_STRIPS, np.inf), np.full(_STRIPS, -np.inf)

    def mark(across: Floats, up: Floats) -> None:
        seen = (across >= 0) & (across < 1)
        strips = (across[seen] * _STRIPS).astype(np.intp)
        np.fmin.at(lowest, strips, up[seen])
        np.fmax.at(highest, strips, up[seen].clip(max=1))

    middles = (np.arange(_STRIPS) + 0.5) / _STRIPS
    for layer in layout.layers:
        edges = [(area.x, y) for area in layer.areas for y in (area.lower, area.upper)]
        for x, y in [(layer.x, layer.y), *edges]:
            across, up = fraction(x, xlim, "x" in log), fraction(y, ylim, "y" in log)
            mark(across, up)
            if len(x):
                mark(middles, np.interp(middles, across, up, np.nan, np.nan))
        across, up = fraction(layer.atoms, xlim, "x" in log), layer.masses / ATOM_CEILING
        mark(across, up if layout.is_density else fraction(layer.masses, ylim, "y" in log))
        mark(across, np.zeros(len(across)))
    return np.array([lowest, highest])


def place(marks: Floats, sizes: Iterable[Interval]) -> Place:
    """The place that costs least height, given the legend's size in 1, 2, ... columns."""
    lowest, highest = marks
    places: list[Place] = []
    for columns, (width, height) in enumerate(sizes, 1):
        if places and width > 1 - _GAP:
            break
        span, free = min(int((width + 2 * _GAP) * _STRIPS) + 1, _STRIPS), 1 - height - 2 * _GAP
        start = (_STRIPS - span) // 2
        sides = {"right": slice(-span, None), "left": slice(span), "": slice(start, start + span)}
        for side, strips in sides.items():
            stretch = max(highest[strips].max() / max(free, 1e-3), 1)
            places.append(Place("top" + side, columns, float(stretch)))
        for side, strips in sides.items():
            if lowest[strips].min() > 1 - free and free > 0:
                places.append(Place("bottom" + side, columns, 1.0))
        if min(each.stretch for each in places) == 1:
            break
    # Another column must earn its keep, since one column is the easiest to read.
    best = min(places, key=lambda each: each.stretch + 0.1 * each.columns)
    return best._replace(stretch=min(best.stretch, _MOST_STRETCH))
