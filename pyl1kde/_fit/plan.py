"""Every choice of a fit, and the one way from data to a distribution under those choices."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.kernels import Kernel
from pyl1kde._estimate.mapped import MappedEstimate, intersection, mapped_smoother
from pyl1kde._estimate.tabulate import Smoother
from pyl1kde._sample.habits import Habits
from pyl1kde._sample.reading import Recording, read
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Interval
from pyl1kde.transforms import Transform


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

    @property
    def bandwidth(self) -> float:
        return self.selection.bandwidth * self.adjust

    @property
    def smoother(self) -> Smoother:
        return mapped_smoother(self.transform, self.bounds, self.kernel, self.degree)

    @np.errstate(all="ignore")
    def read(self, sample: Sample, more_atoms: Iterable[float] = ()) -> Recording:
        """Set this plan's atoms aside from a sample."""
        if self.habits is None and not self.atoms:
            return Recording({}, sample)
        return read(
            sample, (*self.atoms, *more_atoms), intersection(self.transform.edges, self.bounds)
        )

    def points(self, data: Recording) -> Sample:
        """What the kernel smooths. The plain estimate is always the textbook sum over the rows."""
        if self.degree and self.habits is not None:
            return data.spread
        if len(held_out := self.selection.held_out):
            return data.rows.subset(np.delete(np.arange(len(data.rows)), held_out))
        return data.rows

    @np.errstate(all="ignore")
    def apply(self, data: Recording) -> Distribution:
        """Estimate the distribution."""
        if not len(data.rows):
            return Distribution(None, data.atoms)
        estimate = MappedEstimate.from_sample(
            self.points(data), self.transform, self.bounds, self.smoother, self.bandwidth
        )
        return Distribution(estimate, data.atoms)
