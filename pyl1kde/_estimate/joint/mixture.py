"""A mixture of normal densities: the form of every estimate under the Gaussian kernel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import pi
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.blocks import near_blocks
from pyl1kde._estimate.joint.kernels import normal_quantiles
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._sample.cloud import pick
from pyl1kde._typing import Floats, Ints, Mask

# Across more bandwidths than this, the squares in a log density cancel too many digits.
WIDEST = 256

_PAIRS = 2**18
# A component is skipped in a block where another's log density is larger by this throughout.
# The key is `Mixture.rough`.
_DEPTH = {False: 32, True: 6}
# Log terms are clipped at `_LEAST_LOG`, so a log sum below `_FAINT` is redone without the clip.
_LEAST_LOG, _FAINT = {np.float32: -40, np.float64: -300}, -260
# Single precision holds three decimals of a squared distance up to this.
_SINGLE = 2e4


@dataclass(frozen=True, eq=False)
class Mixture:
    """Normal components, held in the coordinates of `frame`.

    Attributes
    ----------
    mass : ndarray
        Each component's probability.
    means : ndarray
        A column per component.
    covariances : ndarray
        A matrix per component.
    rough : bool
        Whether three digits will do, with no accuracy far from the components.
    """

    frame: Frame
    mass: Floats
    means: Floats
    covariances: Floats
    rough: bool = False

    @property
    def uniforms(self) -> int:
        return len(self.means) + 1

    @cached_property
    def _spectra(self) -> tuple[Floats, Floats]:
        variances, axes = np.linalg.eigh(self.covariances)
        return np.ascontiguousarray(variances.T), axes

    @cached_property
    def _precisions(self) -> Floats:
        variances, axes = self._spectra
        return np.asarray((axes / variances.T[:, None, :]) @ axes.mT)

    @cached_property
    def _log_peaks(self) -> Floats:
        return np.asarray(np.log(self.mass) - np.log(2 * pi * self._spectra[0]).sum(axis=0) / 2)

    @cached_property
    def extent(self) -> Floats:
        """The least and the greatest value of each variable at which there is mass to speak of."""
        means, scales = self.margins()
        reach = Cutoff.JOINT * scales
        return np.array([(means - reach).min(axis=1), (means + reach).max(axis=1)])

    def margins(self) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each variable, in rows, under each component."""
        variances = self.frame.leave_matrix(self.covariances).diagonal(axis1=1, axis2=2)
        return self.frame.leave(self.means), np.sqrt(variances.T)

    def marginal(self, variables: list[int]) -> "Mixture":
        """The density of some of the variables."""
        frame = Frame(self.frame.origin[variables], self.frame.matrix[np.ix_(variables, variables)])
        project = frame.inverse_root @ self.frame.root[variables]
        covariances = project @ self.covariances @ project.T
        return replace(self, frame=frame, means=project @ self.means, covariances=covariances)

    def conditional(self, variables: list[int], points: Floats) -> "Mixture":
        """The density of the other variables, where these are at any of the `points`."""
        others = [axis for axis in range(len(self.means)) if axis not in variables]
        given, rest = self.marginal(variables), self.marginal(others)
        to_given = given.frame.inverse_root @ self.frame.root[variables]
        to_rest = rest.frame.inverse_root @ self.frame.root[others]
        between = to_rest @ self.covariances @ to_given.T
        slopes = between @ given._precisions
        offsets = given.frame.enter(points) - given.means.T[:, :, None]
        squares = np.einsum("min,min->mn", given._precisions @ offsets, offsets)
        logs = given._log_peaks[:, None] - squares / 2
        component, point = np.nonzero(logs > logs.max() - _DEPTH[self.rough])
        mass = np.exp(logs[component, point] - logs.max())
        means = rest.means[:, component] + (slopes @ offsets)[component, :, point].T
        covariances = (rest.covariances - slopes @ between.mT)[component]
        return replace(rest, mass=mass / mass.sum(), means=means, covariances=covariances)

    def draw(self, levels: Floats) -> Floats:
        chosen = pick(self.mass, levels[0])
        roots = np.linalg.cholesky(self.covariances)[chosen]
        noise = np.einsum("nij,jn->in", roots, normal_quantiles(levels[1:]))
        return self.frame.leave(self.means[:, chosen] + noise)

    def logpdf(self, points: Floats) -> Floats:
        values = np.full(points.shape[1], -np.inf)
        # Further out, squares overflow.
        inside = np.clip(self.frame.enter(points), -1e140, 1e140)
        for index, near in self.blocks(inside):
            some = inside.take(index, axis=1)
            if np.ptp(some, axis=1).max() > WIDEST:
                values[index] = self._log_sums(some, near)
                continue
            logs = np.log(self.terms(some, near).sum(axis=0), dtype=float)
            if not self.rough and (faint := logs < _FAINT).any():
                logs[faint] = self._log_sums(some[:, faint], near)
            values[index] = logs
        return np.asarray(values - self.frame.log_volume)

    def blocks(self, points: Floats, widest: float = np.inf) -> Iterator[tuple[Ints, Ints]]:
        """Cover the pairs of a point, given in the frame, and a component that matters there."""
        return near_blocks(points, len(self.mass), self._reaching, _PAIRS, widest)

    def terms(self, points: Floats, near: Ints) -> Floats:
        """Each component's density, in rows, at points of the frame that span at most `WIDEST`.

        A log density is linear in the products of (1, x) with itself, so one matrix product
        gives them all.
        """
        centre, size = points.mean(axis=1), len(points) + 1
        means = self.means.take(near, axis=1).T - centre
        forms = np.empty((len(near), size, size))
        forms[:, 1:, 1:] = precisions = self._precisions.take(near, axis=0)
        forms[:, 0, 1:] = forms[:, 1:, 0] = pulls = -np.einsum("mij,mj->mi", precisions, means)
        forms[:, 0, 0] = -np.einsum("mi,mi->m", pulls, means) - 2 * self._log_peaks[near]
        kind: Any = np.float32 if self.rough and forms[:, 0, 0].max() < _SINGLE else np.float64
        coefficients = (forms.reshape(len(near), -1) / -2).astype(kind, copy=False)
        logs = coefficients @ products((points - centre[:, None]).astype(kind, copy=False))
        # The exponential is several times slower where it underflows.
        np.clip(logs, _LEAST_LOG[kind], np.inf, out=logs)
        return np.asarray(np.exp(logs, out=logs))

    def _log_sums(self, points: Floats, near: Ints) -> Floats:
        """The log density by the direct route, which neither underflows nor cancels."""
        offsets = points - self.means.T[near, :, None]
        squares = np.einsum("min,min->mn", self._precisions[near] @ offsets, offsets)
        logs = self._log_peaks[near, None] - squares / 2
        top = logs.max(axis=0)
        return np.asarray(top + np.log(np.exp(np.maximum(logs - top, -100)).sum(axis=0)))

    def _reaching(self, near: Ints, centre: Floats, halves: Floats) -> Mask:
        variances, peaks = self._spectra[0], self._log_peaks[near]
        offsets = np.abs(self.means.take(near, axis=1) - centre[:, None])
        nearest = (np.maximum(offsets - halves[:, None], 0) ** 2).sum(axis=0)
        farthest = ((offsets + halves[:, None]) ** 2).sum(axis=0)
        assured = (peaks - farthest / (2 * variances[0, near])).max()
        negligible = assured - _DEPTH[self.rough]
        return np.asarray(peaks - nearest / (2 * variances[-1, near]) >= negligible)


def products(points: Floats) -> Floats:
    """The entries of (1, x)(1, x)', with a column for each point x."""
    extended = np.vstack([np.ones_like(points[0]), points])
    return np.asarray(extended[:, None] * extended).reshape(-1, points.shape[1])
