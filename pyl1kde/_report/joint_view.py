"""What a plot of a joint fit shows, apart from the library that draws it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.kernels import get_joint_kernel, is_gaussian
from pyl1kde._estimate.joint.strata import Strata
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._input.arrays import as_floats
from pyl1kde._input.scalars import as_share
from pyl1kde._report.view import curve_points, has_curve, view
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
        return list(map(self._with_room_for_atoms, range(len(self.margins))))

    def _with_room_for_atoms(self, axis: int) -> Interval:
        low, high = view(self.margins[axis], log=axis in self.log)
        places = self.margins[axis].distribution.places
        if not len(places) or axis in self.log:
            return low, high
        room, seen = 1.25 * self._reach(axis), places[(low <= places) & (places <= high)]
        return float((seen - room).min(initial=low)), float((seen + room).max(initial=high))

    def _reach(self, axis: int) -> float:
        """How far the widest violin extends on each side of one of the variable's atoms."""
        margin = self.margins[axis]
        length = float(np.ptp(view(margin))) or 1.0
        most = 0.08 * length if has_curve(margin) else length
        return float((0.4 * np.diff(margin.distribution.places)).min(initial=most))

    @cached_property
    def points(self) -> Floats:
        """Some of the data, drawn evenly by weight, with a row for each variable."""
        if self.fit.data.is_removed:
            return np.empty((len(self.margins), 0))
        cloud = self.fit.data.cloud
        levels = (np.arange(_MOST_POINTS) + 0.5) / _MOST_POINTS
        return cloud.points[:, np.unique(pick(cloud.mass, levels))]

    @property
    def opacity(self) -> float:
        return float(min(0.6, 12 / max(self.points.shape[1], 1) ** 0.5))

    def curve(self, axis: int) -> tuple[Floats, Floats]:
        """Points along one variable, and its marginal density there."""
        x = curve_points(self.margins[axis], self.limits[axis])
        return x, self.margins[axis].pdf(x)

    @np.errstate(all="ignore")
    def contours(
        self, across: int, up: int, shares: list[float]
    ) -> tuple[Floats, Floats, Floats, list[float]]:
        """A grid's x and y, the pair's density with a row for each y, and each share's height.

        All are of the rows that lie on no atom of the pair. With none, there are no heights.
        """
        x, y = self._grid_lines(across), self._grid_lines(up)
        planes = (each.estimate for each in self._pair(across, up).members if len(each.free) == 2)
        if (estimate := next(planes, None)) is None:
            return x, y, np.zeros((len(y), len(x))), []
        heights = np.exp(estimate.logpdf(np.array(np.meshgrid(x, y)).reshape(2, -1)))
        # On a flat top two shares can have one height, and contour levels must be distinct.
        levels = [estimate.hdr_level(p) * (1 - 1e-9 * k) for k, p in enumerate(shares)]
        return x, y, heights.reshape(len(y), len(x)), levels

    @np.errstate(all="ignore")
    def violins(self, across: int, up: int) -> list[Floats]:
        """An outline, as rows of x and y, for the rows on each atom of just one of the pair.

        Along one variable, the areas are in proportion to the probabilities.
        """
        outlines, members = [], self._pair(across, up).members
        for side, (fixed, free) in enumerate([(across, up), (up, across)]):
            along = self._grid_lines(free)
            lines = [
                (key[side], share * estimate.pdf(along[None]))
                for key, share, estimate in members
                if estimate is not None and not np.isnan(key[side])
            ]
            for place, heights in lines:
                tallest = max(np.nan_to_num(each, posinf=0).max() for _, each in lines)
                widths = self._reach(fixed) * np.minimum(heights / tallest, 1)
                edge = np.array([place + widths, along])
                outline = np.hstack([edge, np.array([place - widths, along])[:, ::-1]])
                outlines.append(outline[::-1] if side else outline)
        return outlines

    def discs(self, across: int, up: int) -> Floats:
        """Rows of x, y and probability, for the points that are atoms of both."""
        pair = self._pair(across, up)
        return np.vstack([pair.keys.T, pair.shares])[:, ~np.isnan(pair.keys).any(axis=1)]

    def _pair(self, across: int, up: int) -> Strata:
        is_whole = (across, up, len(self.limits)) == (0, 1, 2)
        return self.fit.strata if is_whole else self._gaussian.marginal([across, up])

    def _grid_lines(self, axis: int) -> Floats:
        """Even in length and also in mass, so that narrow peaks are resolved."""
        low, high = self.limits[axis]
        by_mass = self.margins[axis].distribution.ppf(np.linspace(0.002, 0.998, 90))
        by_length = (np.geomspace if axis in self.log else np.linspace)(low, high, 90)
        return np.union1d(by_length, np.clip(by_mass, low, high))

    @cached_property
    def _gaussian(self) -> Strata:
        """Only the Gaussian kernel has exact marginals. At the same H it is close to the others."""
        fit = self.fit
        if is_gaussian(fit.plan.kernel):
            return fit.strata
        plan = replace(fit.plan, kernel=get_joint_kernel("gaussian", len(fit.data.names)))
        return Strata.of(plan.apply(fit.data.cloud))
