"""The member of a family of maps that makes a known density easiest to estimate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import inf, isfinite
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._input.arrays import as_floats
from pyl1kde._typing import Interval
from pyl1kde.theory.density import read_density
from pyl1kde.theory.difficulty import Difficulty
from pyl1kde.theory.mesh import Mesh
from pyl1kde.theory.survey import Survey, survey_mapped, survey_whole
from pyl1kde.transforms import Asinh, BoxCox, RuppertWand, ShiftedPower, Transform
from pyl1kde.transforms.families import FAMILIES

_SEARCHABLE = BoxCox, ShiftedPower, RuppertWand, Asinh
_NOISE = 1e-4  # The accuracy of Q: a smaller gain means nothing.


@dataclass(frozen=True)
class BestTransform:
    """The best member found in a family, with the difficulty `before` and `after` it is applied."""

    transform: Transform
    before: Difficulty
    after: Difficulty

    @property
    def are(self) -> float:
        """The share of the sample that gives the same error with the map; 0 if Q was infinite."""
        return self.after.are(self.before)

    def __str__(self) -> str:
        return (
            f"{self.transform.formula()} takes Q from {self.before.q:.4g} to {self.after.q:.4g} "
            f"(ARE {self.are:.3g})"
        )


class _Search(NamedTuple):
    """A family as a function of its parameters, and the parameters to try first."""

    member: Callable[..., Transform]
    starts: Sequence[Sequence[float]]


def best_transform(
    distribution: Any,
    family: str | Callable[..., Transform],
    *,
    start: Sequence[float] | None = None,
    support: Interval | None = None,
    points: Any = None,
) -> BestTransform:
    """Find the member of a family of maps that minimises Q for a known density.

    Parameters
    ----------
    distribution, support, points
        As for `difficulty`.
    family : {"box-cox", "shifted-power", "ruppert-wand", "asinh"} or callable
        A name, or a function that takes numeric parameters and returns a `Transform`. It may
        raise ValueError for parameters that are not allowed.
    start : sequence of float, optional
        The parameters at which to start, if `family` is a function.

    Returns
    -------
    BestTransform

    Raises
    ------
    ValueError
        If the family does not suit the density's support, or no member tried has a finite Q.

    Notes
    -----
    The search is Nelder and Mead's, from two starts, so the minimum may be local.

    Examples
    --------
    >>> from scipy import stats
    >>> print(best_transform(stats.lognorm(1), "box-cox"))
    log(x) takes Q from 4.601 to 1.986 (ARE 0.122)
    """
    with np.errstate(all="ignore"):
        plain = survey_whole(read_density(distribution, support, points))
        found = [_minimise(plain, search) for search in _searches(family, start, plain.mesh)]
        _, transform = min(found, key=lambda pair: pair[0])
        after = Difficulty.from_survey(survey_mapped(plain, transform))
        if after.reason:
            raise ValueError(
                f"family has no member with a finite Q among those tried; after "
                f"{transform.formula()}, {after.reason}. Try another family or start"
            )
        return BestTransform(transform, Difficulty.from_survey(plain), after)


def _minimise(plain: Survey, search: _Search) -> tuple[float, Transform]:
    def q(parameters: Sequence[float]) -> float:
        try:
            return survey_mapped(plain, search.member(*parameters)).minimise()[0]
        except ValueError:  # Not a member, or not one that suits this density.
            return inf

    # Q has narrow valleys that a grid misses. The distance from normality is smooth and cheap,
    # and its minimum often lies in the deepest of them.
    distance = partial(_distance_from_normal, plain.mesh, search)
    starts = [min(search.starts, key=q), _descend(distance, min(search.starts, key=distance))[1]]
    least, best = min(_descend(q, start) for start in starts)
    # A parameter that might as well be 0, such as the shift for a symmetric density, is set to 0.
    for index in range(len(best)):
        if q(simpler := [*best[:index], 0.0, *best[index + 1 :]]) < least + _NOISE:
            best = simpler
    return least, search.member(*best)


def _descend(
    objective: Callable[[Sequence[float]], float], start: Sequence[float]
) -> tuple[float, list[float]]:
    """A local minimum and its place. SciPy's own first steps are too short for a start at 0."""
    from scipy.optimize import minimize

    if objective(start) == inf:
        return inf, list(start)
    simplex = np.vstack([start, np.add(start, np.diag([each / 4 or 0.25 for each in start]))])
    options = {"initial_simplex": simplex, "xatol": 0.01, "fatol": _NOISE}
    result = minimize(objective, start, method="Nelder-Mead", options=options)
    return float(result.fun), result.x.tolist()


def _distance_from_normal(mesh: Mesh, search: _Search, parameters: Sequence[float]) -> float:
    """The mapped density's Kullback-Leibler divergence from a normal one, up to a constant."""
    try:
        transform = search.member(*parameters)
    except ValueError:
        return inf
    mass = mesh.height * mesh.weight
    x, mass = mesh.x[mass > 1e-9], mass[mass > 1e-9]
    variance = np.cov(transform.forward(x), aweights=mass, ddof=0)
    distance = float(np.log(variance) / 2 - np.average(transform.log_slope(x), weights=mass))
    return distance if isfinite(distance) else inf


def _searches(family: Any, start: Any, mesh: Mesh) -> list[_Search]:
    if callable(family):
        values = np.empty(0) if start is None else as_floats(start, "start").ravel()
        if not (len(values) and np.isfinite(values).all()):
            raise ValueError(f"start must give a finite value for each parameter; got {start!r}")
        if not isinstance(first := family(*values.tolist()), Transform):
            raise TypeError(f"family must return a Transform, such as Custom(...); got {first!r}")
        return [_Search(family, [values.tolist()])]
    named = [name for name, kind in FAMILIES.items() if kind in _SEARCHABLE]
    if not isinstance(family, str) or family not in named:
        raise ValueError(
            f"family must be one of {', '.join(named)}, or a function of parameters that "
            f"returns a Transform; got {family!r}"
        )
    if start is not None:
        raise ValueError(f"start is for a family given as a function; got it with {family!r}")
    return _searches_in(FAMILIES[family], mesh)


def _searches_in(kind: type[Transform], mesh: Mesh) -> list[_Search]:
    """The parameters have no units, so a search takes the same path at any location and scale."""
    mass = np.cumsum(np.append(0, mesh.areas(mesh.height)))
    spread = float(np.ptp(np.interp(mass[-1] * np.array([0.25, 0.75]), mass, mesh.x)))
    mode = mesh.x[mesh.height.argmax()]

    def asinh(log_scale: float, shift: float) -> Transform:
        return Asinh(mode + shift * spread, spread * np.exp(log_scale))

    def ruppert_wand(log_alpha: float, log_sigma: float, shift: float) -> Transform:
        sigma = spread * np.exp(log_sigma)
        return RuppertWand(np.exp(min(log_alpha, 0)), sigma, mode + shift * sigma)

    def shifted(end: float, scale: float, gap: float, power: float) -> Transform:
        return ShiftedPower(end - scale * max(gap, 0), power, scale)

    if kind is BoxCox:
        return [_Search(BoxCox, [[power] for power in (-1, -0.5, 0, 0.25, 0.5, 1, 2)])]
    if kind is Asinh:
        return [_Search(asinh, list(product((-4, -2, -1, 1), (-1, 0, 1))))]
    if kind is RuppertWand:
        return [_Search(ruppert_wand, list(product((-0.7, -1.5, -3), (-5, -3.5, -2, -0.5), [0])))]
    lower, upper = mesh.density.support
    if not (isfinite(lower) or isfinite(upper)):
        raise ValueError(
            'family "shifted-power" needs a support with a finite end; got the whole line. '
            'Use "asinh", or give a function its support='
        )
    starts = list(product((0, 0.5), (-1, 0, 0.25, 1)))
    ends = [(lower, spread), (upper, -spread)]
    return [_Search(partial(shifted, end, scale), starts) for end, scale in ends if isfinite(end)]
