"""Symmetric positive definite matrices, and the coordinates that one defines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._typing import Floats, Function


def spectral(function: Function, matrices: Floats) -> Floats:
    """Apply a function to the eigenvalues of one symmetric matrix, or of each in a stack."""
    values, vectors = np.linalg.eigh(matrices)
    return np.asarray((vectors * function(values)[..., None, :]) @ vectors.mT)


@dataclass(frozen=True, eq=False)
class Frame:
    """Coordinates about `origin` in which the covariance `matrix` is the identity."""

    origin: Floats
    matrix: Floats

    @cached_property
    def scales(self) -> Floats:
        return np.sqrt(self.matrix.diagonal())

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """The standard deviations along the axes of the correlation matrix, and those axes."""
        variances, axes = np.linalg.eigh(self.matrix / self.scales / self.scales[:, None])
        return np.sqrt(variances), axes

    @cached_property
    def root(self) -> Floats:
        """The square root that follows the columns when they are rescaled or reordered."""
        lengths, axes = self._spectrum
        return self.scales[:, None] * ((axes * lengths) @ axes.T)

    @cached_property
    def inverse_root(self) -> Floats:
        lengths, axes = self._spectrum
        return (axes / lengths) @ axes.T / self.scales

    @cached_property
    def log_volume(self) -> float:
        """The logarithm of the volume that a unit cube of the frame takes up outside it."""
        return float(np.log(self.scales * self._spectrum[0]).sum())

    def enter(self, points: Floats) -> Floats:
        return self.inverse_root @ (points - self.origin[:, None])

    def leave(self, points: Floats) -> Floats:
        return self.root @ points + self.origin[:, None]

    def enter_matrix(self, matrices: Floats) -> Floats:
        return self.inverse_root @ matrices @ self.inverse_root.T

    def leave_matrix(self, matrices: Floats) -> Floats:
        outside = self.root @ matrices @ self.root.T
        return (outside + outside.mT) / 2


def frame_of(matrix: Floats) -> Frame:
    return Frame(np.zeros(len(matrix)), matrix)


def at_least(matrix: Floats, floor: Floats) -> Floats:
    """Widen `matrix` in just those directions in which `floor` is wider."""
    if not floor.any():
        return matrix
    frame = frame_of(matrix)
    return frame.leave_matrix(spectral(lambda v: np.maximum(v, 1), frame.enter_matrix(floor)))


def geometric_mean(matrices: Floats, weights: Floats) -> Floats:
    """The weighted mean of the matrices' logarithms, taken in the frame of the heaviest."""
    frame = frame_of(matrices[weights.argmax()])
    logarithms = spectral(np.log, frame.enter_matrix(matrices))
    return frame.leave_matrix(spectral(np.exp, np.average(logarithms, axis=0, weights=weights)))
