"""sigma G, the counterpart of Q for squared error: sd(X) times (integral of f''**2)**(1/5)."""

from math import inf

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.theory.limits import follow, ladder, limit, remainder
from pyl1kde.theory.mesh import Mesh
from pyl1kde.theory.survey import Survey


def sigma_g(survey: Survey) -> float:
    """Compute sigma G, which a corner or an infinite variance makes infinite."""
    if survey.reason or (g := _g(survey.mesh)) == inf:
        return inf
    return float(g * np.sqrt(_variance(survey.mesh)) / survey.mass**0.9)


def _g(mesh: Mesh) -> float:
    """Halve the cells that hold most of the integral, and see whether it keeps growing."""
    for side in (0, -1):
        mesh = follow(mesh, side, _roughness_has_faded)
    totals = []
    for _ in range(13):
        parts = _roughness(mesh, mesh.variation)
        totals.append(parts.sum() ** 0.2 * mesh.variation**0.4)
        heavy = parts > 1e-3 * parts.sum()
        if (cells := mesh.beside(heavy) & mesh.divisible).any():
            mesh = mesh.split(cells)
        for side in (0, -1):
            if heavy[side]:
                step = ladder(mesh, side, onward=1)
                mesh = mesh.joined(step.x[-1:], step.height[-1:])
    if parts.max() > 0.25 * parts.sum():  # A corner, even if floating point stopped the growth.
        return inf
    return float(totals[-1] * abs(limit((np.array(totals[4::4]) / totals[-1]) ** 5, 0.9)) ** 0.2)


def _roughness(mesh: Mesh, unit: float) -> Floats:
    """Each node's part in the integral of (f'' / unit)**2."""
    return (mesh.bend / unit) ** 2 / mesh.weight


def _roughness_has_faded(mesh: Mesh, last: Mesh) -> bool:
    inner, whole = _roughness(last, mesh.variation)[1:-1], _roughness(mesh, mesh.variation)[1:-1]
    return bool(inner.sum() <= 1e-3 * whole.sum())


def _variance(mesh: Mesh) -> float:
    beyond = 0.0
    for side in (0, -1):
        mesh = follow(mesh, side, _moment_has_faded)
        last = ladder(mesh, side)
        if not _moment_has_faded(mesh, last):
            beyond += remainder(_moments(mesh, last))
    if beyond == inf:
        return inf
    for _ in range(10):
        if (cells := mesh.coarse_for(mesh.height * _centred(mesh) ** 2) & mesh.divisible).any():
            mesh = mesh.split(cells)
    return float(mesh.areas(mesh.height * _centred(mesh) ** 2).sum()) + beyond


def _centred(mesh: Mesh) -> Floats:
    """Each node's distance from the mean, summed outward from the bulk to keep its digits."""
    mass = mesh.height * mesh.weight
    below, above = np.split(mesh.width, [mass.argmax()])
    y = np.concatenate([-np.cumsum(below[::-1])[::-1], [0], np.cumsum(above)])
    return np.asarray(y - np.average(y, weights=mass))


def _moments(mesh: Mesh, last: Mesh) -> Floats:
    """The parts of the variance along a ladder that ends on an outer node of `mesh`."""
    side = -1 if last.x[-1] > last.x[0] else 0
    y = abs(_centred(mesh)[side]) - np.append(np.cumsum(last.width[::-1])[::-1], 0)
    return last.areas(last.height * y * y)


def _moment_has_faded(mesh: Mesh, last: Mesh) -> bool:
    variance = (mesh.height * _centred(mesh) ** 2) @ mesh.weight
    return bool(_moments(mesh, last).sum() <= 1e-6 * variance)
