"""A mixture of normal densities: the form of every estimate under the Gaussian kernel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import log, pi

import numpy as np

from pyl1kde._typing import Floats, Ints, Mask
from pyl1kde.joint.cloud import pick
from pyl1kde.joint.estimate.blocks import near_blocks
from pyl1kde.joint.kernels import normal_quantiles
from pyl1kde.joint.matrices import Frame

# A normal density has under 1e-9 of its mass beyond this many standard deviations.
REACH = 6.0

_PAIRS = 2**18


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
    depth : float
        A term is left out of a sum if another is sure to exceed it by this much in logarithm.
    """

    frame: Frame
    mass: Floats
    means: Floats
    covariances: Floats
    depth: float = 32.0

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
        return np.array(
            [(means - REACH * scales).min(axis=1), (means + REACH * scales).max(axis=1)]
        )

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

    def draw(self, levels: Floats) -> Floats:
        chosen = pick(self.mass, levels[0])
        roots = np.linalg.cholesky(self.covariances)[chosen]
        noise = np.einsum("nij,jn->in", roots, normal_quantiles(levels[1:]))
        return self.frame.leave(self.means[:, chosen] + noise)

    def logpdf(self, points: Floats) -> Floats:
        values = np.full(points.shape[1], -np.inf)
        # Further out, squares overflow.
        inside = np.clip(self.frame.enter(points), -1e150, 1e150)
        for block in self.blocks(inside):
            terms = block.log_terms()
            logs = np.log(np.exp(terms, out=terms).sum(axis=0))
            faint = np.flatnonzero(logs < log(1e-280))
            if len(faint):
                terms = block.coefficients @ block.products[:, faint]
                top = terms.max(axis=0)
                logs[faint] = top + np.log(np.exp(terms - top).sum(axis=0))
            values[block.points] = logs
        return values - self.frame.log_volume

    def blocks(self, points: Floats) -> Iterator["Block"]:
        """Cover the pairs of a component and a point, given in the frame, that matter."""
        size = len(points) + 1
        for index, centre, near in near_blocks(points, len(self.mass), self._matter, _PAIRS):
            offsets = np.ones((size, len(index)))
            offsets[1:] = points.take(index, axis=1) - centre[:, None]
            means = self.means.take(near, axis=1).T - centre
            forms = np.empty((len(near), size, size))
            forms[:, 1:, 1:] = precisions = self._precisions.take(near, axis=0)
            forms[:, 0, 1:] = forms[:, 1:, 0] = pulls = -np.einsum("mij,mj->mi", precisions, means)
            forms[:, 0, 0] = -np.einsum("mi,mi->m", pulls, means) - 2 * self._log_peaks[near]
            products = (offsets[:, None] * offsets).reshape(size * size, -1)
            yield Block(index, near, means, forms.reshape(len(near), -1) / -2, products)

    def _matter(self, near: Ints, centre: Floats, halves: Floats) -> Mask:
        variances, peaks = self._spectra[0], self._log_peaks[near]
        offsets = np.abs(self.means.take(near, axis=1) - centre[:, None])
        nearest = (np.maximum(offsets - halves[:, None], 0) ** 2).sum(axis=0)
        farthest = ((offsets + halves[:, None]) ** 2).sum(axis=0)
        assured = (peaks - farthest / (2 * variances[0, near])).max()
        return np.asarray(peaks - nearest / (2 * variances[-1, near]) >= assured - self.depth)


@dataclass(frozen=True, eq=False)
class Block:
    """Some points and components. A log density is linear in the products of (1, x) with itself.

    Attributes
    ----------
    points, components : ndarray
        Their indices.
    means : ndarray
        A row per component, measured like x from the middle of the block.
    coefficients, products : ndarray
        A row per component, and a column per point.
    """

    points: Ints
    components: Ints
    means: Floats
    coefficients: Floats
    products: Floats

    def log_terms(self) -> Floats:
        return self.coefficients @ self.products
