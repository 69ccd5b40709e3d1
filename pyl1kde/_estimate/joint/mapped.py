"""The joint transformation estimate: a density on the mapped scale, read on the data's scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.quasi_random import quasi_uniforms
from pyl1kde._sample.cloud import forward
from pyl1kde._typing import Floats
from pyl1kde.transforms import Transform

_LEVEL_DRAWS = 2**14


@dataclass(frozen=True, eq=False)
class JointEstimate:
    """A distribution within `bounds` whose image, variable by variable, is `mapped`.

    Its methods expect NumPy's floating-point warnings to be off.
    """

    transforms: tuple[Transform, ...]
    mapped: Folded
    bounds: Floats

    @cached_property
    def support(self) -> Floats:
        """A row of least values and a row of greatest ones."""
        low, high = np.array([each.domain for each in self.transforms]).T
        return np.array([np.maximum(low, self.bounds[0]), np.minimum(high, self.bounds[1])])

    def logpdf(self, points: Floats) -> Floats:
        inside = np.clip(points, *self.support[:, :, None])
        images = forward(self.transforms, inside)
        index = np.flatnonzero(((inside == points) & np.isfinite(images)).all(axis=0))
        logs = self.mapped.logpdf(images.take(index, axis=1))
        slopes = sum(
            t.log_slope(row[index]) for t, row in zip(self.transforms, inside, strict=True)
        )
        values = np.where(np.isnan(points).any(axis=0), np.nan, -np.inf)
        values[index] = np.where(logs > -np.inf, logs + slopes, -np.inf)
        return values

    # There are no atoms, so a row's likelihood is the density.
    log_likelihoods = logpdf

    def pdf(self, points: Floats) -> Floats:
        return np.exp(self.logpdf(points))

    @property
    def uniforms(self) -> int:
        """The number of uniform draws that make one draw from the estimate."""
        return self.mapped.free.uniforms

    def draw(self, levels: Floats) -> Floats:
        images = self.mapped.draw(levels)
        points = [each.inverse(row) for each, row in zip(self.transforms, images, strict=True)]
        return np.asarray(np.clip(points, *self.support[:, :, None]))

    def marginal(self, variables: list[int]) -> "JointEstimate":
        """The distribution of some of the variables, if the kernel is Gaussian."""
        transforms = tuple(self.transforms[axis] for axis in variables)
        return JointEstimate(transforms, self.mapped.marginal(variables), self.bounds[:, variables])

    def conditional(self, variables: list[int], values: Floats) -> "JointEstimate":
        """The distribution of the other variables, if the kernel is Gaussian."""
        images = forward([self.transforms[axis] for axis in variables], values[:, None])[:, 0]
        others = tuple(each for axis, each in enumerate(self.transforms) if axis not in variables)
        mapped = self.mapped.conditional(variables, images)
        return JointEstimate(others, mapped, np.delete(self.bounds, variables, 1))

    @cached_property
    def _log_heights(self) -> Floats:
        return log_heights(self)

    def hdr_level(self, level: float) -> float:
        return height_enclosing(self._log_heights, level)


class Drawable(Protocol):
    @property
    def uniforms(self) -> int: ...

    def draw(self, levels: Floats) -> Floats: ...

    def logpdf(self, points: Floats) -> Floats: ...


def log_heights(distribution: Drawable) -> Floats:
    """The log density at a fixed set of quasi-random draws, ascending."""
    levels = quasi_uniforms(distribution.uniforms, _LEVEL_DRAWS, np.random.default_rng(0))
    return np.sort(distribution.logpdf(distribution.draw(levels)))


def height_enclosing(logs: Floats, level: float) -> float:
    """The height above which a density holds `level` of its mass (Hyndman, 1996)."""
    return float(np.exp(logs[int((1 - level) * (len(logs) - 1) + 0.5)]))
