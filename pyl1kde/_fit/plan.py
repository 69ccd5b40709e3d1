"""Every choice of a fit, and the one way from data to a distribution under those choices."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pyl1kde._estimate.circular import smoothed_round, wound
from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joined import Joined
from pyl1kde._estimate.kernels import Kernel
from pyl1kde._estimate.mapped import MappedEstimate, intersection, mapped_smoother
from pyl1kde._estimate.tabulate import Smoother
from pyl1kde._input.circle import Circle
from pyl1kde._sample.circular import Wound, read_round
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Interval
from pyl1kde.transforms import Identity, Pieces, Reflected, Transform
from pyl1kde.transforms.circular import VonMisesScores


def goes_round(transform: Transform) -> bool:
    """Whether a map takes a circle onto itself."""
    return isinstance(transform, Identity | VonMisesScores)


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a fit decided. With the data, it determines the estimate.

    Attributes
    ----------
    family : str or None
        The family from which the data chose the map, if they did.
    atoms : tuple of float
        The values that are point masses.
    habits : Habits or None
        How the other values were recorded, or None if they are taken as they are.
    effective_size : float
        The effective number of observations behind the continuous part.
    doubts : tuple of str
        What is still seriously wrong, after any redoing.
    circle : Circle or None
        The turn of periodic data. A map that does not go round it is one of the arc that they fill.
    """

    kernel: Kernel
    transform: Transform
    family: str | None
    degree: int
    selection: Selection
    adjust: float
    atoms: tuple[float, ...]
    habits: Habits | None
    bounds: Interval
    effective_size: float
    doubts: tuple[str, ...] = ()
    circle: Circle | None = None

    @property
    def bandwidth(self) -> float:
        return self.selection.bandwidth * self.adjust

    @property
    def smoother(self) -> Smoother:
        return mapped_smoother(self.transform, self.bounds, self.kernel, self.degree)

    @np.errstate(all="ignore")
    def read(self, sample: Sample, more_atoms: Iterable[float] = ()) -> Recording:
        """Set this plan's atoms aside from a sample."""
        is_raw = self.habits is None and not self.atoms
        if self.circle:
            return read_round(sample, None if is_raw else (*self.atoms, *more_atoms), self.circle)
        if is_raw:
            return Recording({}, sample)
        return read(
            sample, (*self.atoms, *more_atoms), intersection(self.transform.edges, self.bounds)
        )

    def points(self, data: Recording) -> Sample:
        """What the kernel smooths. The plain estimate is always the textbook sum over the rows."""
        if (self.degree or isinstance(self.transform, VonMisesScores)) and self.habits is not None:
            return data.spread
        if len(held_out := self.selection.held_out):
            rows = data.rows.singly()
            return rows.subset(np.delete(np.arange(len(rows)), held_out))
        return data.rows

    @property
    def pieces(self) -> "list[Plan]":
        """A plan for each stretch that is smoothed on its own, with that stretch as its bounds."""
        if not isinstance(whole := self.transform, Pieces):
            return [self]
        stretches = pairwise([self.bounds[0], *whole.cuts, self.bounds[1]])
        return [
            replace(
                self,
                transform=each,
                degree=min(degree, self.degree),
                selection=Selection(h * self.selection.bandwidth, ""),
                bounds=ends,
            )
            for each, h, degree, ends in zip(
                whole.transforms, whole.bandwidths, whole.degrees, stretches, strict=True
            )
        ]

    @property
    def has_soft_edge(self) -> bool:
        """Whether an edge was guessed, in any piece."""
        maps = (piece.transform for piece in self.pieces)
        return any(isinstance(each, Reflected) and any(each.fades) for each in maps)

    def parts(self, data: Recording) -> "list[tuple[float, Plan, Sample]]":
        """For each piece that has rows: their share, its plan, and what its kernel smooths."""
        if not isinstance(self.transform, Pieces):
            return [(1.0, self, self.points(data))]
        used = Recording({}, self.points(data)) if len(self.selection.held_out) else data
        shares, parts = used.split(self.transform.cuts)
        return [
            (share, plan, plan.points(part))
            for share, plan, part in zip(shares.tolist(), self.pieces, parts, strict=True)
            if share
        ]

    @np.errstate(all="ignore")
    def apply(self, data: Recording) -> Distribution:
        """Estimate the distribution."""
        if not len(data.rows):
            return Distribution(None, data.atoms)
        if self.circle:
            return Distribution(self._round(data, self.circle), data.atoms)
        shares, plans, samples = zip(*self.parts(data), strict=True)
        estimates = tuple(
            MappedEstimate.from_sample(
                points, plan.transform, plan.bounds, plan.smoother, plan.bandwidth
            )
            for plan, points in zip(plans, samples, strict=True)
        )
        cuts = np.array([plan.bounds[1] for plan in plans[:-1]])
        return Distribution(
            Joined(estimates, np.array(shares), cuts) if len(cuts) else estimates[0], data.atoms
        )

    def _round(self, data: Recording, circle: Circle) -> Density:
        if not goes_round(self.transform):
            return wound(self.on_the_line(data), circle)
        # The rows that the paper's rule held out have their ranks on the line too.
        points = self.points(data.line if isinstance(data, Wound) else data)
        return smoothed_round(points, self.transform, self.smoother, self.bandwidth, circle)

    def on_the_line(self, data: Recording) -> Density:
        """The estimate of an arc, before it is wound onto the circle."""
        assert isinstance(data, Wound)
        estimate = replace(self, circle=None).apply(data.line).continuous
        assert estimate is not None
        return estimate
