"""The transformation kernel estimate: a curve on the mapped scale, read on the data's scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.kernels import Kernel
from pyl1kde._estimate.tabulate import FADE_LENGTH, Smoother, tabulate
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Reflected, Transform

_GAUSS = 0.5 + np.array([[-0.5], [0.5]]) / np.sqrt(3)


def intersection(one: Interval, other: Interval) -> Interval:
    return max(one[0], other[0]), min(one[1], other[1])


def mapped_smoother(
    transform: Transform, bounds: Interval, kernel: Kernel, degree: int
) -> Smoother:
    """The smoother on the mapped scale, which ends where the map or the bounds do."""
    low, high = transform.forward(np.array(intersection(transform.edges, bounds)))
    return Smoother(kernel, degree, (float(low), float(high)))


def within_edges(spread: Sample, rows: Sample, transform: Transform) -> Sample:
    """Bring back the points that spreading the `rows` has carried to where the map is infinite."""
    ends = spread.values[[0, -1]]
    if np.isfinite(transform.forward(ends)).all():
        return spread
    low, high = transform.domain
    return spread.mapped(lambda x: x.clip((low + rows.values[0]) / 2, (high + rows.values[-1]) / 2))


@dataclass(frozen=True, eq=False)
class MappedEstimate:
    """A continuous distribution within `bounds`, whose image under `transform` is `curve`."""

    transform: Transform
    curve: Curve
    bounds: Interval

    @classmethod
    def from_sample(
        cls,
        sample: Sample,
        transform: Transform,
        bounds: Interval,
        smoother: Smoother,
        bandwidth: float,
    ) -> "MappedEstimate":
        support = intersection(transform.domain, bounds)
        fades = 0.0, 0.0
        if isinstance(transform, Reflected):
            slopes = np.exp(transform.log_slope(np.array(transform.edges)))
            room = np.abs(transform.forward(np.array(support)) - smoother.edges) / FADE_LENGTH
            scales = np.where(transform.fades, np.fmin(slopes * transform.fades, room), 0)
            fades = float(scales[0]), float(scales[1])
        curve = tabulate(sample, transform.forward, smoother, bandwidth, fades)
        return cls(transform, curve, bounds)

    @cached_property
    def support(self) -> Interval:
        return intersection(self.transform.domain, self.bounds)

    @property
    def edges(self) -> Interval:
        return intersection(self.transform.edges, self.support)

    @property
    def quadrature(self) -> tuple[Floats, Floats]:
        """Points and masses over which a sum is an expectation: two Gauss points in each cell."""
        curve = self.curve
        mass = (curve.heights[:-1] + _GAUSS * np.diff(curve.heights)) * curve.widths / 2
        y = curve.knots[:-1] + _GAUSS * curve.widths
        return self.transform.inverse(y[mass > 0]), mass[mass > 0]

    def _within(self, x: Floats) -> Floats:
        return np.minimum(np.maximum(x, self.support[0]), self.support[1])

    def logpdf(self, x: Floats) -> Floats:
        inside = self._within(x)
        mapped = self.curve.logpdf(self.transform.forward(inside))
        values = mapped + self.transform.log_slope(inside)
        values[(x < inside) | (x > inside) | (mapped == -np.inf)] = -np.inf
        return values

    def cdf(self, x: Floats) -> Floats:
        return self.curve.cdf(self.transform.forward(self._within(x)))

    def sf(self, x: Floats) -> Floats:
        return self.curve.mirrored.cdf(-self.transform.forward(self._within(x)))

    def ppf(self, p: Floats) -> Floats:
        return self._within(self.transform.inverse(self.curve.ppf(p)))
