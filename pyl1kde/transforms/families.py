"""Parametric families of increasing maps."""

from dataclasses import astuple, dataclass
from math import isfinite, log, pi, sqrt
from numbers import Real

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms.base import Reflected, Transform


def _minus(origin: float) -> str:
    return "x" if origin == 0 else f"x {'-' if origin > 0 else '+'} {abs(origin):.6g}"


def _grouped(term: str) -> str:
    return term if term == "x" else f"({term})"


def _box_cox(distance: Floats, power: float) -> Floats:
    # scipy.special.boxcox takes twice as long, and a default fit would have to import SciPy.
    logarithm = np.log(distance)
    return logarithm if power == 0 else np.expm1(power * logarithm) / power


def _box_cox_inverse(y: Floats, power: float) -> Floats:
    return np.exp(y if power == 0 else np.log1p(np.maximum(power * y, -1)) / power)


def _box_cox_log_slope(distance: Floats, power: float) -> Floats:
    return np.zeros_like(distance) if power == 1 else (power - 1) * np.log(distance)


class _Family(Transform):
    """A map whose fields are its numeric parameters."""

    def __post_init__(self) -> None:
        name, values = type(self).__name__, vars(self)
        for parameter, value in values.items():
            # The test for Real is slow, and a default fit makes dozens of maps.
            if not (isinstance(value, (float, Real)) and isfinite(value)):
                raise ValueError(f"the parameters of {name} must be finite numbers; got {self}")
            values[parameter] = float(value)
        if broken := self._broken_rule():
            raise ValueError(f"{name} needs {broken}; got {self}")

    def _broken_rule(self) -> str | None:
        return None

    @property
    def parameters(self) -> dict[str, float]:
        return dict(vars(self))


@dataclass(frozen=True)
class BoxCox(_Family):
    """(x**power - 1) / power on positive x, and log(x) at power 0.

    Examples
    --------
    >>> BoxCox(0.5).forward(np.array([1.0, 4.0]))
    array([0., 2.])
    """

    power: float = 0.0

    def forward(self, x: Floats) -> Floats:
        return _box_cox(x, self.power)

    def inverse(self, y: Floats) -> Floats:
        return _box_cox_inverse(y, self.power)

    def log_slope(self, x: Floats) -> Floats:
        return _box_cox_log_slope(x, self.power)

    def formula(self) -> str:
        return "log(x)" if self.power == 0 else f"(x^{self.power:.3g} - 1) / {self.power:.3g}"

    @property
    def domain(self) -> Interval:
        return 0.0, np.inf


@dataclass(frozen=True)
class ShiftedPower(_Family):
    """Box-Cox of (x - origin) / scale: the family of Wand, Marron and Ruppert (1991).

    A negative `scale` mirrors the map, for data that lie below `origin` and are skewed to the
    left. The result is then negated, so that the map still increases.
    """

    origin: float
    power: float = 0.0
    scale: float = 1.0

    def _broken_rule(self) -> str | None:
        return "a scale other than 0" if self.scale == 0 else None

    def _distance(self, x: Floats) -> Floats:
        return np.abs((x - self.origin) / self.scale)

    def forward(self, x: Floats) -> Floats:
        y = _box_cox(self._distance(x), self.power)
        return y if self.scale > 0 else -y

    def inverse(self, y: Floats) -> Floats:
        return self.origin + self.scale * _box_cox_inverse(y if self.scale > 0 else -y, self.power)

    def log_slope(self, x: Floats) -> Floats:
        return np.subtract(_box_cox_log_slope(self._distance(x), self.power), log(abs(self.scale)))

    def formula(self) -> str:
        sign, distance = (
            ("", _minus(self.origin)) if self.scale > 0 else ("-", f"{self.origin:.6g} - x")
        )
        if abs(self.scale) != 1:
            distance = f"{_grouped(distance)} / {abs(self.scale):.4g}"
        if self.power == 0:
            return f"{sign}log({distance})"
        return f"{sign}({_grouped(distance)}^{self.power:.3g} - 1) / {self.power:.3g}"

    @property
    def domain(self) -> Interval:
        return (self.origin, np.inf) if self.scale > 0 else (-np.inf, self.origin)


@dataclass(frozen=True)
class Asinh(_Family):
    """asinh((x - center) / scale), which shortens both tails.

    A `power` between 0 and 1 gives sinh(power * asinh(...)) / power, whose tails grow as that
    power of x instead of as its logarithm.
    """

    center: float = 0.0
    scale: float = 1.0
    power: float = 0.0

    def _broken_rule(self) -> str | None:
        return None if self.scale > 0 and self.power >= 0 else "scale > 0 and power >= 0"

    def forward(self, x: Floats) -> Floats:
        y = np.arcsinh((x - self.center) / self.scale)
        return y if self.power == 0 else np.sinh(self.power * y) / self.power

    def inverse(self, y: Floats) -> Floats:
        angle = y if self.power == 0 else np.arcsinh(self.power * y) / self.power
        return np.asarray(self.center + self.scale * np.sinh(angle))

    def log_slope(self, x: Floats) -> Floats:
        offset = x - self.center
        slope = 1 / np.hypot(offset, self.scale)
        if self.power != 0:
            slope *= np.cosh(self.power * np.arcsinh(offset / self.scale))
        return np.asarray(np.log(slope))

    def formula(self) -> str:
        inner = f"asinh({_grouped(_minus(self.center))} / {self.scale:.4g})"
        return inner if self.power == 0 else f"sinh({self.power:.3g} {inner}) / {self.power:.3g}"


@dataclass(frozen=True)
class RuppertWand(_Family):
    """alpha z + (1 - alpha) sqrt(2 pi) sigma (Phi(z / sigma) - 1/2), with z = x - center.

    Ruppert and Wand's (1992) family widens a sharp central peak and leaves the tails linear.
    """

    alpha: float
    sigma: float
    center: float = 0.0

    def _broken_rule(self) -> str | None:
        return None if 0 < self.alpha <= 1 and self.sigma > 0 else "0 < alpha <= 1 and sigma > 0"

    def forward(self, x: Floats) -> Floats:
        from scipy.special import erf

        z = x - self.center
        bend = sqrt(pi / 2) * self.sigma * erf(z / (sqrt(2) * self.sigma))
        return np.asarray(self.alpha * z + (1 - self.alpha) * bend)

    def inverse(self, y: Floats) -> Floats:
        # The map is concave above the centre, so Newton's method climbs to the root from below.
        # That needs no bracket, and is several times quicker than SciPy's find_root.
        centred = RuppertWand(self.alpha, self.sigma)
        target = np.abs(np.where(np.isfinite(y), y, 0))
        z = target.copy()
        for _ in range(100):
            step = (target - centred.forward(z)) * np.exp(-centred.log_slope(z))
            z += step
            if np.all(step <= 1e-14 * z / self.alpha):
                break
        return np.where(np.isfinite(y), self.center + np.sign(y) * z, y)

    def log_slope(self, x: Floats) -> Floats:
        z = (x - self.center) / self.sigma
        return np.asarray(np.log(self.alpha + (1 - self.alpha) * np.exp(-z * z / 2)))

    def formula(self) -> str:
        alpha, sigma, center = astuple(self)
        return f"Ruppert-Wand({_minus(center)}; alpha {alpha:.3g}, sigma {sigma:.4g})"


@dataclass(frozen=True)
class _TwoSided(_Family):
    """A map of the share p = (x - lower) / (upper - lower)."""

    lower: float = 0.0
    upper: float = 1.0

    def _broken_rule(self) -> str | None:
        return None if self.lower < self.upper else "lower < upper"

    @property
    def domain(self) -> Interval:
        return self.lower, self.upper

    @property
    def _width(self) -> float:
        return self.upper - self.lower

    def _shares(self, x: Floats) -> tuple[Floats, Floats]:
        """p and 1 - p, each measured from its own end so that neither loses digits."""
        return (x - self.lower) / self._width, (self.upper - x) / self._width

    def _from_nearer_end(self, y: Floats, share: Floats) -> Floats:
        return np.where(y < 0, self.lower + self._width * share, self.upper - self._width * share)

    def formula(self) -> str:
        return f"{type(self).__name__.lower()}({_grouped(_minus(self.lower))} / {self._width:.6g})"


class Logit(_TwoSided):
    """log(p / (1 - p)), where p is x's share of the way from `lower` to `upper`."""

    def forward(self, x: Floats) -> Floats:
        p, q = self._shares(x)
        return np.asarray(np.log(p) - np.log(q))

    def inverse(self, y: Floats) -> Floats:
        odds = np.exp(-np.abs(y))
        return self._from_nearer_end(y, odds / (1 + odds))

    def log_slope(self, x: Floats) -> Floats:
        p, q = self._shares(x)
        return -np.log(p * q * self._width)


class Probit(_TwoSided):
    """The normal quantile of p, x's share of the way from `lower` to `upper`."""

    def forward(self, x: Floats) -> Floats:
        from scipy.special import ndtri

        p, q = self._shares(x)
        return np.asarray(np.copysign(ndtri(np.minimum(p, q)), p - q))

    def inverse(self, y: Floats) -> Floats:
        from scipy.special import ndtr

        return self._from_nearer_end(y, ndtr(-np.abs(y)))

    def log_slope(self, x: Floats) -> Floats:
        return self.forward(x) ** 2 / 2 + log(sqrt(2 * pi) / self._width)


class Arcsine(_TwoSided):
    """arcsin(2p - 1), where p is x's share of the way from `lower` to `upper`."""

    def forward(self, x: Floats) -> Floats:
        p, q = self._shares(x)
        return np.asarray(np.arctan2(p - q, 2 * np.sqrt(p * q)))

    def inverse(self, y: Floats) -> Floats:
        return self._from_nearer_end(y, np.sin(np.maximum(pi / 4 - np.abs(y) / 2, 0)) ** 2)

    def log_slope(self, x: Floats) -> Floats:
        p, q = self._shares(x)
        return -np.log(np.sqrt(p * q) * self._width)

    def formula(self) -> str:
        return f"arcsin(2 {_grouped(_minus(self.lower))} / {self._width:.6g} - 1)"


#: Each family, by the name that ``fit``, ``best_transform`` and R know it by.
FAMILIES: dict[str, type[Transform]] = {
    "box-cox": BoxCox,
    "shifted-power": ShiftedPower,
    "ruppert-wand": RuppertWand,
    "asinh": Asinh,
    "logit": Logit,
    "probit": Probit,
    "arcsine": Arcsine,
    "reflect": Reflected,
}
