"""The transformation kernel estimate: a curve on the mapped scale, read on the data's scale."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.density import Profile
from pyl1kde._estimate.grid import support_grid
from pyl1kde._estimate.kernels import Kernel
from pyl1kde._estimate.tabulate import FADE_LENGTH, Smoother, tabulate
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import WHOLE_LINE, Floats, Interval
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
    def quadrature(self) -> tuple[Floats, Floats]:
        """Two Gauss points in each cell."""
        curve = self.curve
        mass = (curve.heights[:-1] + _GAUSS * np.diff(curve.heights)) * curve.widths / 2
        y = curve.knots[:-1] + _GAUSS * curve.widths
        held = mass.T > 0
        return self.transform.inverse(y.T[held]), mass.T[held]

    @cached_property
    def profile(self) -> Profile:
        curve = self.curve
        x = self._within(self.transform.inverse(curve.knots))
        heights = np.fmax(curve.heights * np.exp(self.transform.log_slope(x)), 0)
        finite = np.isfinite(x)
        widths = curve.widths[finite[1:] & finite[:-1]]
        return Profile(
            x[finite],
            heights[finite],
            curve.cumulative[finite],
            widths > 0,
            widths / curve.tail_scale,
        )

    @property
    def grid(self) -> Floats:
        return support_grid(self.curve, self.transform, self.support)

    def diverging_tails(self, order: int) -> Floats:
        # A map such as Box-Cox with a negative power sends a finite end of the curve to infinity.
        # The moment diverges if its integrand at least doubles as the distance to that end halves.
        ends, inverse = self.curve.knots[[0, -1]], self.transform.inverse
        inward = 1e-6 * self.curve.tail_scale * np.array([1, -1])
        growth = (inverse(ends + inward / 2) / inverse(ends + inward)) ** order
        return np.array([-1.0, 1.0])[np.isinf(inverse(ends)) & (growth > 1.999)]

    @property
    def table(self) -> dict[str, object]:
        return {field.name: getattr(self.curve, field.name) for field in fields(Curve)}

    def _within(self, x: Floats) -> Floats:
        return np.minimum(np.maximum(x, self.support[0]), self.support[1])

    def logpdf(self, x: Floats) -> Floats:
        inside = self._within(x)
        mapped = self.curve.logpdf(self.transform.forward(inside))
        values = mapped + self.transform.log_slope(inside)
        values[(x < inside) | (x > inside) | (mapped == -np.inf)] = -np.inf
        return values

    def cdf(self, x: Floats) -> Floats:
        return self._kept(x, self.curve.cdf(self.transform.forward(self._within(x))), 0.0)

    def sf(self, x: Floats) -> Floats:
        above = self.curve.mirrored.cdf(-self.transform.forward(self._within(x)))
        return self._kept(x, above, 1.0)

    def _kept(self, x: Floats, shares: Floats, first: float) -> Floats:
        """Settle the shares at the bounds, where an outlier's bump can lie for want of digits."""
        if self.support != WHOLE_LINE:
            shares[x <= self.support[0]], shares[x >= self.support[1]] = first, 1 - first
        return shares

    def ppf(self, p: Floats) -> Floats:
        return self._within(self.transform.inverse(self.curve.ppf(p)))

    def isf(self, q: Floats) -> Floats:
        return self._within(self.transform.inverse(-self.curve.mirrored.ppf(q)))
