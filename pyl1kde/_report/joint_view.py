"""What a plot of a joint fit shows, apart from the library that draws it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.kernels import get_joint_kernel, is_gaussian
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._input.arrays import as_floats
from pyl1kde._input.scalars import as_share
from pyl1kde._report.view import curve_points, view
from pyl1kde._sample.cloud import pick
from pyl1kde._typing import Floats, Interval

_MOST_POINTS = 2000


def read_levels(levels: Any) -> list[float]:
    """The distinct probabilities that contours are to enclose, ascending."""
    shares = {as_share(p, "levels") for p in as_floats(levels, "levels").ravel().tolist()}
    if not shares:
        raise ValueError("levels must hold at least one probability; got none")
    return sorted(shares)


@dataclass(frozen=True, eq=False)
class JointView:
    """The axes, points and contours of a fit's plots. `log` lists the variables on log axes."""

    fit: JointFit
    log: tuple[int, ...] = ()

    @cached_property
    def margins(self) -> list[Fit]:
        return [self.fit.marginal(axis) for axis in range(len(self.fit.data.names))]

    @cached_property
    def limits(self) -> list[Interval]:
        return [view(margin, log=axis in self.log) for axis, margin in enumerate(self.margins)]

    @cached_property
    def points(self) -> Floats:
        """Some of the data, drawn evenly by weight, with a row for each variable."""
        cloud = self.fit.data.cloud
        levels = (np.arange(_MOST_POINTS) + 0.5) / _MOST_POINTS
        return cloud.points[:, np.unique(pick(cloud.mass, levels))]

    @property
    def opacity(self) -> float:
        return float(min(0.6, 12 / self.points.shape[1] ** 0.5))

    def curve(self, axis: int) -> tuple[Floats, Floats]:
        """Points along one variable, and its marginal density there."""
        x = curve_points(self.margins[axis], self.limits[axis])
        return x, self.margins[axis].pdf(x)

    @np.errstate(all="ignore")
    def contours(
        self, across: int, up: int, shares: list[float]
    ) -> tuple[Floats, Floats, Floats, list[float]]:
        """A grid's x and y, the pair's density with a row for each y, and each share's height."""
        whole = (across, up, len(self.limits)) == (0, 1, 2)
        estimate = self.fit.distribution if whole else self._gaussian.marginal([across, up])
        x, y = self._grid_lines(across), self._grid_lines(up)
        heights = np.exp(estimate.logpdf(np.array(np.meshgrid(x, y)).reshape(2, -1)))
        # On a flat top two shares can have one height, and contour levels must be distinct.
        levels = [estimate.hdr_level(p) * (1 - 1e-9 * k) for k, p in enumerate(shares)]
        return x, y, heights.reshape(len(y), len(x)), levels

    def _grid_lines(self, axis: int) -> Floats:
        """Even in length and also in mass, so that narrow peaks are resolved."""
        low, high = self.limits[axis]
        by_mass = self.margins[axis].distribution.ppf(np.linspace(0.002, 0.998, 90))
        by_length = (np.geomspace if axis in self.log else np.linspace)(low, high, 90)
        return np.union1d(by_length, np.clip(by_mass, low, high))

    @cached_property
    def _gaussian(self) -> JointEstimate:
        """Only the Gaussian kernel has exact marginals. At the same H it is close to the others."""
        fit = self.fit
        if is_gaussian(fit.plan.kernel):
            return fit.distribution
        plan = replace(fit.plan, kernel=get_joint_kernel("gaussian", len(fit.data.names)))
        return plan.apply(fit.data.cloud)
