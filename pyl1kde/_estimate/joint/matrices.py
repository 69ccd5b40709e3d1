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
    def _correlation(self) -> Floats:
        return self.matrix / self.scales / self.scales[:, None]

    @cached_property
    def root(self) -> Floats:
        """The square root that follows the columns when they are rescaled or reordered."""
        return self.scales[:, None] * spectral(np.sqrt, self._correlation)

    @cached_property
    def inverse_root(self) -> Floats:
        return spectral(lambda values: values**-0.5, self._correlation) / self.scales

    @cached_property
    def log_volume(self) -> float:
        """The logarithm of the volume that a unit cube of the frame takes up outside it."""
        return float(np.log(self.scales).sum() + np.linalg.slogdet(self._correlation)[1] / 2)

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
