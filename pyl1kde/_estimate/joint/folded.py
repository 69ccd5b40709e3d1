"""A density folded back into a box, which keeps its mass at 1 whatever the bandwidth matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyl1kde._estimate.joint.compact import CompactSum
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._sample.cloud import distinct_cells
from pyl1kde._typing import Floats, Ints

MAX_IMAGES = 10_000

_IMAGES_PER_BATCH = 2**18
# An image is left out if its density is under 1e-7 of its original's.
_LOG_NEGLIGIBLE = -16
# The bounds take about as long as the density at this many points on each side.
_WORTH_BOUNDING = 64


@dataclass(frozen=True, eq=False)
class Folded:
    """The distribution of a draw from `free` that is reflected at `edges` until it lies between.

    Attributes
    ----------
    edges : ndarray
        A row of lower edges and a row of upper ones, infinite where there is none.
    """

    free: Mixture | CompactSum
    edges: Floats

    @cached_property
    def _crossed(self) -> Floats:
        """The edges, less those that no mass reaches."""
        if np.isinf(self.edges).all():
            return self.edges
        low, high = self.free.extent
        reached = np.array([low < self.edges[0], high > self.edges[1]])
        return np.where(reached, self.edges, [[-np.inf], [np.inf]])

    @cached_property
    def images(self) -> float:
        """About how many mirror images of a point have mass."""
        low, high = self._crossed
        closed = np.isfinite(self._crossed).sum(axis=0)
        if not closed.any():
            return 1.0
        periods = np.ptp(self.free.extent, axis=0) / (high - low)
        return float(np.where(closed == 2, periods, closed + 1).prod())

    @property
    def mixture(self) -> Mixture:
        """The density before it is folded, if the kernel is Gaussian."""
        assert isinstance(self.free, Mixture)
        return self.free

    def marginal(self, variables: list[int]) -> "Folded":
        """The density of some of the variables."""
        return Folded(self.mixture.marginal(variables), self.edges[:, variables])

    def conditional(self, variables: list[int], values: Floats) -> "Folded":
        """The density of the other variables, where these have these values."""
        images, _ = self.marginal(variables)._mirror(values[:, None])
        return Folded(
            self.mixture.conditional(variables, images), np.delete(self.edges, variables, 1)
        )

    def draw(self, levels: Floats) -> Floats:
        return fold(self.free.draw(levels), self.edges)

    def logpdf(self, points: Floats) -> Floats:
        """The log density at points that lie within the edges."""
        values = self.free.logpdf(points)
        if self.images == 1:
            return values
        batch = int(_IMAGES_PER_BATCH / self.images) + 1
        for start in range(0, len(values), batch):
            some = points[:, start : start + batch]
            images, owners = self._mirror(some)
            images, owners = images[:, some.shape[1] :], owners[some.shape[1] :]
            kept = self._log_ceilings(images) > values[start + owners] + _LOG_NEGLIGIBLE
            np.logaddexp.at(values, start + owners[kept], self.free.logpdf(images[:, kept]))
        return values

    def _log_ceilings(self, images: Floats) -> Floats:
        """Bounds on the log density at images, from how far they are beyond the edges together.

        An image that is beyond several edges seldom matters, and most images are.
        """
        ceilings = np.full(images.shape[1], np.inf)
        if isinstance(self.free, Mixture) and len(ceilings) > _WORTH_BOUNDING * self.images:
            low, high = self.edges[:, :, None]
            side, directions = distinct_cells(1.0 * (images > high) - (images < low))
            for place, direction in enumerate(directions.T / self.free.frame.scales):
                # A point on an edge is its own image, and lies beyond none.
                if direction.any():
                    index = np.flatnonzero(side == place)
                    ceilings[index] = self.free.log_ceiling(images.take(index, axis=1), direction)
        return ceilings

    def _mirror(self, points: Floats) -> tuple[Floats, Ints]:
        """The points, then their images that have mass, with the index of each one's original."""
        owners: Ints = np.arange(points.shape[1])
        for axis in np.flatnonzero(np.isfinite(self._crossed).any(axis=0)):
            (low, high), (least, most) = self._crossed[:, axis], self.free.extent[:, axis]
            x = points[axis]
            places = np.array([x, 2 * (low if low > -np.inf else high) - x])
            if high - low < np.inf:
                turns = int(max(most - low, high - least) / (2 * (high - low))) + 1
                shifts = 2 * (high - low) * np.roll(np.arange(-turns, turns + 1), -turns)
                places = (shifts[:, None, None] + places).reshape(-1, len(x))
            wanted = (places >= least) & (places <= most)
            wanted[0] = True
            sources: Ints = np.nonzero(wanted)[1]
            points, owners = points.take(sources, axis=1), owners[sources]
            points[axis] = places[wanted]
        return points, owners


def blend(densities: Sequence[Folded], weights: Floats) -> Folded:
    """The weighted mean of densities with the same edges, held in the frame of the heaviest."""
    heaviest, parts = densities[int(weights.argmax())], [each.mixture for each in densities]
    frame, shares = heaviest.mixture.frame, weights / weights.sum()
    whole = replace(
        heaviest.mixture,
        mass=np.concatenate([share * each.mass for share, each in zip(shares, parts, strict=True)]),
        means=np.hstack([frame.enter(each.frame.leave(each.means)) for each in parts]),
        covariances=frame.enter_matrix(
            np.concatenate([each.frame.leave_matrix(each.covariances) for each in parts])
        ),
    )
    return Folded(whole, heaviest.edges)


def fold(points: Floats, edges: Floats) -> Floats:
    """Reflect each coordinate that lies beyond an edge until it lies within them."""
    folded = points.copy()
    for x, (low, high) in zip(folded, edges.T, strict=True):
        for edge, inward, beyond in ((low, 1, x < low), (high, -1, x > high)):
            excess = np.abs(x[beyond] - edge) % (2 * (high - low))
            x[beyond] = edge + inward * np.minimum(excess, 2 * (high - low) - excess)
    return folded
