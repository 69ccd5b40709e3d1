"""Refine a mesh until it gives Q(f), or shows why Q is infinite."""

from dataclasses import dataclass, replace
from math import inf, nan

import numpy as np

from pyl1kde._typing import Floats, Mask
from pyl1kde.theory.density import Density
from pyl1kde.theory.functional import minimise_q
from pyl1kde.theory.limits import POLE, follow, has_faded, judge_cell, judge_end, too_narrow
from pyl1kde.theory.mesh import LARGEST, Mesh, resolution
from pyl1kde.theory.scan import closer_looks
from pyl1kde.transforms import Transform

_MOST_NODES = 200_000


@dataclass(frozen=True)
class Survey:
    """A finished mesh, with the density's total mass and the reason, if any, that Q is infinite.

    `root_beyond` is the integral of sqrt(f) outside the mesh.
    """

    mesh: Mesh
    mass: float
    root_beyond: float
    reason: str | None

    def minimise(self) -> tuple[float, float]:
        """Q and its minimiser u."""
        if self.reason:
            return inf, nan
        root = np.append(self.mesh.root, self.root_beyond) / np.sqrt(self.mass)
        return minimise_q(root, np.append(self.mesh.bend, 0) / self.mass)

    def b_star(self) -> float:
        """B*(f), of Devroye and Györfi (1985)."""
        if self.reason:
            return inf
        root = self.mesh.root.sum() + self.root_beyond
        return float(root**0.8 * (self.mesh.variation / 2) ** 0.2 / self.mass**0.6)


def survey_whole(density: Density) -> Survey:
    """Survey a density, looking ever more closely until all of its mass is found."""
    found = None
    for candidate in closer_looks(density):
        found = _survey(candidate)
        if (found.reason or "").startswith(POLE.format("")):
            return found  # Quadrature misses mass at a pole, so the total cannot be checked.
        if found.mass > 1 - 1e-4:
            break
    if found is None or not abs(found.mass - 1) < 1e-3:
        raise ValueError(
            f"distribution must integrate to 1; got {found.mass if found else 0:.5g} over "
            f"{density.support}. Normalise it, correct support=, or, if a narrow peak was missed, "
            "give its place in points="
        )
    return found


def survey_mapped(plain: Survey, transform: Transform) -> Survey:
    """Survey the density of transform(X), given the survey of X."""
    if not isinstance(transform, Transform):
        raise TypeError(f"transform must be a Transform, such as BoxCox(0); got {transform!r}")
    mesh, (lower, upper) = plain.mesh, transform.domain
    outside = mesh.areas(mesh.height)[(mesh.x[1:] <= lower) | (mesh.x[:-1] >= upper)].sum()
    if outside > 1e-9:
        raise ValueError(
            f"transform must be defined wherever the density is positive; got {transform}, "
            f"whose domain {transform.domain} leaves out a mass of {outside:.3g}"
        )
    support = max(lower, mesh.density.support[0]), min(upper, mesh.density.support[1])
    density = replace(mesh.density, support=support, transform=transform)
    found = _survey(density.with_landmarks(np.empty(0)))
    if not (found.reason or abs(found.mass - 1) < 2e-3):
        raise ValueError(
            f"transform must increase, with a derivative that matches it; got {transform.formula()}"
            f", after which the density integrates to {found.mass:.5g}"
        )
    return found


def _survey(density: Density) -> Survey:
    mesh = _first_mesh(density)
    if len(mesh.x) < 2 or not mesh.height.any():
        return Survey(mesh, 0.0, 0.0, None)
    # A rough mesh overstates the totals by which a tail is judged, so the tails get a second look.
    for _ in range(2):
        for side in (0, -1):
            mesh = follow(mesh, side, has_faded)
        reasons, roots, masses = zip(*(judge_end(mesh, side) for side in (0, -1)), strict=True)
        reason = next(filter(None, reasons), None)
        mesh, reason = _refine(mesh, reason)
        if reason:
            break
    return Survey(mesh, float(mesh.height @ mesh.weight) + sum(masses), sum(roots), reason)


def _first_mesh(density: Density) -> Mesh:
    """The landmarks, less any so close to the last that the slope between would be noise."""
    lower, upper = np.clip(density.support, -LARGEST, LARGEST)
    x = np.unique(np.clip(density.landmarks, lower + resolution(lower), upper - resolution(upper)))
    if len(x) < 3:
        raise too_narrow(density, float(np.median(x)) if len(x) else lower)
    height, gaps = Mesh.at(density, x).height, np.diff(x)
    level = np.abs(np.diff(height)) < 1e-9 * height[1:]
    distinct = np.append(True, (gaps > resolution(x[1:])) & ~(level & (gaps < 1e-6 * np.ptp(x))))
    if distinct.sum() < 2:
        raise too_narrow(density, x[0])
    return Mesh(density, x[distinct], height[distinct])


def _refine(mesh: Mesh, reason: str | None) -> tuple[Mesh, str | None]:
    """Halve cells until none needs it. Once Q is known to be infinite, only the mass counts."""
    while len(mesh.x) < _MOST_NODES:
        cells = mesh.coarse_for(mesh.height)
        if not reason:
            unsettled, stuck = _unsettled_slopes(mesh)
            verdicts = (judge_cell(mesh, int(cell)) for cell in np.flatnonzero(stuck))
            reason = next(filter(None, verdicts), None)
            cells |= mesh.coarse_for(np.sqrt(mesh.height)) | _lumped(mesh) | unsettled
        if not (cells := cells & mesh.divisible).any():
            return mesh, reason
        mesh = mesh.split(cells)
    raise ValueError(
        f"distribution is too rough to resolve with {_MOST_NODES} points. "
        "Its density must be computed to about 8 digits, and must not oscillate without end"
    )


def _lumped(mesh: Mesh) -> Mask:
    """The cells at a node with much of both sqrt(f) and f'', which Q must weigh separately."""
    return mesh.beside(mesh.root / mesh.root.sum() * np.abs(mesh.bend) / mesh.variation > 2e-6)


def _unsettled_slopes(mesh: Mesh) -> tuple[Mask, Mask]:
    """The cells to halve for the variation of the slope, and those where halving has to stop.

    The variation depends only on the slope's extremes. A cell that holds one may understate it
    by as much as the slope changes over two cells, on the calmer side.
    """
    from scipy.ndimage import maximum_filter1d, minimum_filter1d

    pairs = np.convolve(np.abs(mesh.bend), [1, 1])
    turns = (mesh.bend[:-1] > 0) != (mesh.bend[1:] > 0)
    doubt: Floats = np.where(turns, np.minimum(pairs[:-2], pairs[2:]), 0)
    extreme = doubt > 1e-4 * mesh.variation
    if doubt.sum() > 0.02 * mesh.variation:  # Many small doubts add up.
        extreme |= doubt > doubt.mean()
    stuck = extreme & (~mesh.divisible | (doubt * mesh.width < 1e-12 * mesh.height[1:]))
    # The true extreme may hide in a neighbour, so the three cells are brought down together.
    widest = np.where(extreme & ~stuck, maximum_filter1d(mesh.width, 3), inf)
    return 2 * mesh.width > minimum_filter1d(widest, 3), stuck
