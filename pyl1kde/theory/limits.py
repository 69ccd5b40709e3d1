"""What a density does at the ends of its support, and at points that no mesh resolves.

No finite sum shows that an integral diverges. So each such place is approached by a ladder of
points whose distances halve (or double, towards infinity). Along it a power law is a geometric
sequence, whose limit follows from three terms.
"""

from collections.abc import Callable
from math import copysign, inf, isfinite

import numpy as np

from pyl1kde._typing import Floats
from pyl1kde.theory.density import Density
from pyl1kde.theory.mesh import LARGEST, Mesh, resolution

POLE = "the density is unbounded at {}"
JUMP = "the density jumps at {}"
STEEP = "the density's slope has unbounded variation at {}"
HEAVY = "the integral of the density's square root diverges towards {}"

_RUNGS = 2.0 ** np.arange(3, -1, -1)


def limit(sequence: Floats, slowest: float = 0.997) -> float:
    """Extrapolate by Aitken's rule; infinite if each step is `slowest` times the last, or more."""
    a, b, c = map(float, sequence[-3:])
    if abs(c - b) <= 1e-3 * abs(c):
        return c
    if abs(c - b) >= slowest * abs(b - a):
        return copysign(inf, c - b)
    ratio = (c - b) / (b - a)
    return c + (c - b) * ratio / (1 - ratio)


def remainder(areas: Floats) -> float:
    """The rest of an integral, given its parts along a ladder."""
    sums = np.cumsum([0.0, *areas[-2:]])
    return limit(sums) - float(sums[-1])


def ladder(mesh: Mesh, side: int, onward: int = 0) -> Mesh:
    """Four points that lead to an end (`side` 0 or -1) and stop `onward` rungs past the mesh."""
    density, x = mesh.density, mesh.x[side]
    end = density.support[side]
    if isfinite(end):
        distance = max(abs(x - end) / 2**onward, float(resolution(end)))
        return Mesh.at(density, end + copysign(distance, x - end) * _RUNGS)
    middle = np.median(density.landmarks)
    distance = min(abs(x - middle) * 2**onward, LARGEST)
    return Mesh.at(density, middle + copysign(distance, end) / _RUNGS)


def follow(mesh: Mesh, side: int, settled: Callable[[Mesh, Mesh], bool]) -> Mesh:
    """Extend `mesh` towards an end until `settled(mesh, ladder)`, or floating point gives out."""
    last, outward = ladder(mesh, side), 1 if side else -1
    while not settled(mesh, last):
        step = ladder(mesh, side, onward=3)
        new = outward * (step.x - mesh.x[side]) > resolution(step.x) / 2
        # A height of exactly 0 this far out comes from overflow, and is not the end of the tail.
        faint = last.height.all() and last.areas(last.height).sum() < 1e-7
        if (faint and not step.height.all()) or not (new.any() and np.isfinite(step.bend).all()):
            break
        mesh, last = mesh.joined(step.x[new], step.height[new]), step
    return mesh


def _open_questions(mesh: Mesh, last: Mesh) -> tuple[bool, bool, bool]:
    """Whether the height, the slope and the integral of the root still matter on a ladder."""
    return (
        not last.height[-1] <= 1e-9 * mesh.height.max(),
        not np.abs(np.diff(last.slope)).max() <= 1e-4 * mesh.variation,
        not last.root.sum() <= 1e-7 * mesh.root.sum(),
    )


def has_faded(mesh: Mesh, last: Mesh) -> bool:
    """Whether nothing beyond the ladder `last` can change Q."""
    return not any(_open_questions(mesh, last))


def judge_end(mesh: Mesh, side: int) -> tuple[str | None, float, float]:
    """Why an end makes Q infinite, if it does, and the integrals of sqrt(f) and f left there."""
    last = ladder(mesh, side)
    high, bent, wide = _open_questions(mesh, last)
    root = remainder(last.areas(np.sqrt(last.height))) if wide else 0.0
    masses = last.areas(last.height)
    mass = remainder(masses) if masses[-1] > 1e-9 else 0.0
    if high and (height := limit(last.height)) > last.height[-1] / 2:
        fault = POLE if height == inf else JUMP
    elif root == inf:
        fault = HEAVY
    elif bent and _steepens(last):
        fault = STEEP
    else:
        return None, root, mass
    # The verdict holds for a power law. Any other shape may change too near the end to be seen.
    if fault in (POLE, STEEP) and np.abs(np.diff(np.log(last.height), 2)).max() > 2e-3:
        raise too_narrow(mesh.density, mesh.density.support[side])
    return fault.format(mesh.density.name_point(mesh.density.support[side])), root, mass


def judge_cell(mesh: Mesh, cell: int) -> str | None:
    """Why a cell whose slope would not settle makes Q infinite, if it does."""
    density, (left, right) = mesh.density, mesh.x[cell : cell + 2]
    centre, distances = (left + right) / 2, 64 * (right - left) * _RUNGS
    if centre - distances[0] < density.support[0] or centre + distances[0] > density.support[1]:
        return None  # The cell is next to an end, which `judge_end` examines.
    sides = [Mesh.at(density, centre + sign * distances) for sign in (-1, 1)]
    heights = np.array([side.height for side in sides])
    # An integrable pole less than doubles on each rung, so a faster rise is an unresolved peak.
    if (heights[:, 1:] > 2.1 * heights[:, :-1] + 1e-9 * heights.max()).any():
        raise too_narrow(density, centre)
    if inf in map(limit, heights):
        fault = POLE
    elif np.ptp(heights[:, -1]) > 10 * np.ptp(heights, axis=1).max() + 1e-12 * heights.max():
        fault = JUMP
    elif any(map(_steepens, sides)):
        fault = STEEP
    elif abs(mesh.slope[cell]) > 10 * np.abs([side.slope for side in sides]).max():
        raise too_narrow(density, centre)
    else:
        return None
    return fault.format(density.name_point(0 if abs(centre) < distances[0] else centre))


def _steepens(last: Mesh) -> bool:
    return abs(last.slope[-1]) > abs(last.slope[-2]) and not isfinite(limit(last.slope, 0.98))


def too_narrow(density: Density, x: float) -> ValueError:
    """The error for a feature that spans too few floating-point numbers."""
    return ValueError(
        f"distribution is too narrow for floating point to resolve at {density.name_point(x)}. "
        "If that is far from 0, shift the distribution towards 0, which does not change Q"
    )
