"""A mixture of normal densities: the form of every estimate under the Gaussian kernel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import log, pi
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.blocks import near_blocks
from pyl1kde._estimate.joint.kernels import normal_quantiles
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.quadratics import inverted, log_normals, products
from pyl1kde._estimate.kernels import Cutoff
from pyl1kde._sample.cloud import pick
from pyl1kde._typing import Floats, Ints, Mask

# Across more bandwidths than this, the squares in a log density cancel too many digits.
WIDEST = 256

_PAIRS, _CACHED = 2**18, 2**17
# A component is skipped in a block where another's log density is larger by this throughout.
# The key is `Mixture.rough`.
_DEPTH = {False: 32, True: 6}
# Log terms are clipped at `_LEAST_LOG`, so a log sum below `_FAINT` is redone without the clip.
_LEAST_LOG, _FAINT = {np.float32: -40, np.float64: -300}, -260
# Single precision holds three decimals of a log density down to minus this.
_SINGLE = 1e4
_KNOTS = 32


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
    def _normals(self) -> tuple[Floats, Floats]:
        """The components' precision matrices, along the last axis, and their log peaks."""
        precisions, log_determinants = inverted(self.covariances)
        return precisions, np.log(self.mass) - (
            log_determinants + len(precisions) * log(2 * pi)
        ) / 2

    @cached_property
    def _variance_bounds(self) -> Floats:
        """Gershgorin's bounds on the components' least and greatest variances, in two rows."""
        precisions, covariances = self._normals[0], self.covariances.T
        inverse, most = (np.abs(each).sum(axis=0).max(axis=0) for each in (precisions, covariances))
        return np.array([1 / inverse, most])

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
        slopes = between @ given._normals[0].T
        offsets = given.frame.enter(points) - given.means.T[:, :, None]
        logs = given._log_terms(offsets, np.arange(len(offsets)))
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
            runs = self.terms(some, some.mean(axis=1), near)
            logs = np.log(np.concatenate([heights for *_, heights in runs]), dtype=float)
            if not self.rough and (faint := logs < _FAINT).any():
                logs[faint] = self._log_sums(some[:, faint], near)
            values[index] = logs
        return np.asarray(values - self.frame.log_volume)

    def log_ceiling(self, points: Floats, direction: Floats) -> Floats:
        """A bound on `logpdf`, from only how far the points lie along `direction`."""
        along, inward = direction @ points, direction @ self.frame.root
        means, variances = (
            direction @ self.frame.leave(self.means),
            self.covariances @ inward @ inward,
        )
        knots = np.linspace(along.min(), along.max(), _KNOTS)
        beyond = np.maximum(knots - means[:, None], 0)
        logs = log_sum(self._normals[1][:, None] - beyond * beyond / (2 * variances[:, None]))
        return np.asarray(logs[knots.searchsorted(along, "right") - 1] - self.frame.log_volume)

    def blocks(self, points: Floats, widest: float = np.inf) -> Iterator[tuple[Ints, Ints]]:
        """Cover the pairs of a point, given in the frame, and a component that matters there."""
        # So many points repay the work of setting up a component for them.
        fewest = 32 * len(points) ** 2
        return near_blocks(points, len(self.mass), self._reaching, _PAIRS, widest, fewest)

    def terms(
        self, points: Floats, centre: Floats, near: Ints
    ) -> Iterator[tuple[slice, Floats, Floats, Floats]]:
        """The components' densities at points of the frame that lie within `WIDEST` of `centre`.

        For each run of the points, this yields its slice, its `products` about the centre, each
        component's density in a row, and the sum of the rows.
        """
        precisions, peaks = self._normals
        means = self.means.take(near, axis=1) - centre[:, None]
        forms = log_normals(means, precisions.take(near, axis=2), peaks[near])
        kind: Any = np.float32 if self.rough and forms[:, 0].min() > -_SINGLE else np.float64
        # Round components have no cross terms, which in many dimensions are most of the work.
        used = forms.any(axis=0) if len(points) > 2 else slice(None)
        forms, ones = forms[:, used].astype(kind, copy=False), np.ones(len(near), kind)
        for run in _runs(points.shape[1], len(near)):
            own = products(points[:, run] - centre[:, None])
            logs = forms @ own[used].astype(kind, copy=False)
            # The exponential is several times slower where it underflows.
            terms = np.exp(logs.clip(_LEAST_LOG[kind], np.inf, out=logs), out=logs)
            yield run, own, terms, ones @ terms

    def _log_terms(self, offsets: Floats, near: Ints) -> Floats:
        precisions, peaks = self._normals
        squares = np.einsum("min,min->mn", precisions.T[near] @ offsets, offsets)
        return np.asarray(peaks[near, None] - squares / 2)

    def _log_sums(self, points: Floats, near: Ints) -> Floats:
        """The log density by the direct route, which neither underflows nor cancels."""
        values = np.empty(points.shape[1])
        for run in _runs(len(values), len(near)):
            logs = self._log_terms(points[:, run] - self.means.T[near, :, None], near)
            values[run] = log_sum(logs)
        return values

    def _reaching(self, near: Ints, centre: Floats, halves: Floats) -> Mask:
        (least, most), peaks = self._variance_bounds.take(near, axis=1), self._normals[1][near]
        offsets = np.abs(self.means.take(near, axis=1) - centre[:, None])
        nearest = (np.maximum(offsets - halves[:, None], 0) ** 2).sum(axis=0)
        farthest = ((offsets + halves[:, None]) ** 2).sum(axis=0)
        negligible = (peaks - farthest / (2 * least)).max() - _DEPTH[self.rough]
        return np.asarray(peaks - nearest / (2 * most) >= negligible)


def log_sum(logs: Floats) -> Floats:
    """The log of the sum of exponentials down each column. Those, scaled, overwrite `logs`."""
    logs -= (top := logs.max(axis=0))
    return np.asarray(top + np.log(np.exp(logs.clip(-100, 0, out=logs), out=logs).sum(axis=0)))


def _runs(points: int, components: int) -> Iterator[slice]:
    """Slices of the points, short enough for their terms to stay in the processor's cache."""
    length = max(_CACHED // components, 32)
    return (slice(start, start + length) for start in range(0, points, length))
