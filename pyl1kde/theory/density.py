"""A known density in one form, read from a SciPy distribution or a function."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyl1kde._input.arrays import as_floats
from pyl1kde._typing import WHOLE_LINE, Floats, Function, Interval
from pyl1kde.transforms import Identity, Transform

SHARES = np.array([1e-4, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1 - 1e-4])


@dataclass(frozen=True)
class Density:
    """The density of transform(X), described in terms of X.

    Attributes
    ----------
    function : callable
        The density of X, on arrays.
    support : (float, float)
        An interval outside which it is zero.
    landmarks : ndarray
        Sorted points at which to start looking, with some in every component.
    transform : Transform
        The map applied to X.
    vectorised : bool
        Whether the user's function takes arrays, so that millions of values are affordable.
    location, scale : float
        The user's variable is location + scale * X.
    """

    function: Function
    support: Interval
    landmarks: Floats
    transform: Transform = field(default_factory=Identity)
    vectorised: bool = True
    location: float = 0.0
    scale: float = 1.0

    def pdf(self, x: Floats) -> Floats:
        """The density of X, with 0 where the formula has no finite value."""
        values = np.array(self.function(x), dtype=float)
        if (holes := np.isnan(values)).any():  # Step off a point such as 0 in sin(x) / x.
            values[holes] = self.function(np.nextafter(x[holes], np.inf))
        return np.where(np.isfinite(values), values, 0.0)

    def name_point(self, x: float) -> str:
        """A value of X in the user's units, for a message."""
        return f"x = {self.location + self.scale * x:.6g}"

    def with_landmarks(self, points: Floats) -> "Density":
        """A copy that also knows those of `points` that lie inside the support."""
        merged = np.union1d(self.landmarks, points)
        lower, upper = self.support
        return replace(self, landmarks=merged[(lower < merged) & (merged < upper)])


def read_density(
    distribution: Any, support: Any = None, points: Any = None, *, standardise: bool = False
) -> Density:
    """Check a user's distribution or function.

    With `standardise`, a frozen distribution sheds its location and scale, which would only
    cost digits.
    """
    from scipy import stats

    extra = np.empty(0) if points is None else as_floats(points, "points").ravel()
    if not np.isfinite(extra).all():
        raise ValueError(f"points must be finite; got {points!r}")
    if isinstance(distribution, stats.rv_continuous) and not distribution.numargs:
        distribution = distribution()
    _refuse_unusable(distribution)
    if not hasattr(distribution, "support"):
        if not callable(distribution):
            raise TypeError(
                "distribution must be a SciPy distribution or a density function; got "
                f"{type(distribution).__name__}. For data, fit L1KDE(data) and read its summary"
            )
        return _from_function(distribution, _read_support(support)).with_landmarks(extra)
    if support is not None:
        raise ValueError(
            f"support is for a density given as a function; got {support!r} with a distribution. "
            "Leave it out, or pass the distribution's pdf"
        )
    ends = np.asarray(distribution.support(), dtype=float)
    if ends.shape != (2,) or np.isnan(ends).any():
        raise ValueError(
            "distribution must have one valid value for each parameter; "
            f"got one whose support is {ends.tolist()}"
        )
    location, scale = 0.0, 1.0
    if standardise and isinstance(getattr(distribution, "dist", None), stats.rv_continuous):
        distribution, location, scale = _standardise(distribution)
    lower, upper = map(float, distribution.support())
    density = Density(distribution.pdf, (lower, upper), np.empty(0), location=location, scale=scale)
    return density.with_landmarks(np.append(_quantiles(distribution), (extra - location) / scale))


def _refuse_unusable(distribution: Any) -> None:
    """Refuse SciPy objects that are not one continuous distribution."""
    from scipy import stats

    # SciPy does not export the base classes of its new-style distributions.
    kinds = {kind.__name__ for kind in type(getattr(distribution, "dist", distribution)).__mro__}
    if kinds & {"rv_discrete", "DiscreteDistribution"}:
        raise TypeError(
            "distribution must be continuous; got a discrete one, which has no density to estimate"
        )
    if kinds & {"multi_rv_generic", "multi_rv_frozen"}:
        raise TypeError("distribution must be univariate; got a multivariate one. Pass a margin")
    if isinstance(distribution, stats.rv_continuous | type):
        raise TypeError(
            "distribution must have its parameters set; got a whole family. "
            "Call it first, as in stats.gamma(3) or stats.Normal()"
        )


def _standardise(frozen: Any) -> tuple[Any, float, float]:
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    values = dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False)) | frozen.kwds
    location, scale = values.pop("loc", 0), values.pop("scale", 1)
    return frozen.dist(**values), float(location), float(scale)


def _quantiles(distribution: Any) -> Floats:
    if hasattr(distribution, "components"):
        return np.concatenate([_quantiles(part) for part in distribution.components])
    quantile = distribution.icdf if hasattr(distribution, "icdf") else distribution.ppf
    return np.asarray(quantile(SHARES), dtype=float)


def _read_support(support: Any) -> Interval:
    if support is None:
        return WHOLE_LINE
    ends = as_floats(support, "support")
    if ends.shape != (2,) or not ends[0] < ends[1]:
        raise ValueError(
            "support must be (lower, upper) with lower < upper, and np.inf for an open end; "
            f"got {support!r}"
        )
    return float(ends[0]), float(ends[1])


def _from_function(function: Callable[[Any], Any], support: Interval) -> Density:
    def at_one_point(x: float) -> float:
        try:
            value = function(float(x))
        except (ArithmeticError, ValueError):  # The math module raises where NumPy returns nan.
            return np.nan
        number = as_floats(value, "the density's value")
        if number.size != 1:
            raise TypeError(f"distribution must return one number for each x; got {value!r}")
        return float(number.item())

    trial = np.clip([0.25, 0.5, 0.75], *support)
    with suppress(TypeError, ValueError):
        values = np.asarray(function(trial))
        if values.shape == trial.shape and values.dtype.kind in "fiu":
            return Density(function, support, np.empty(0))
    looped = np.vectorize(at_one_point, otypes=[float])
    return Density(looped, support, np.empty(0), vectorised=False)
