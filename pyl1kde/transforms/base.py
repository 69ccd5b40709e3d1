"""The interface of a transformation, and the wrappers that work on any of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pyl1kde._typing import WHOLE_LINE, Floats, Function, Interval


class Transform(ABC):
    """An increasing map from the data's scale to the scale on which the kernel smooths."""

    @abstractmethod
    def forward(self, x: Floats) -> Floats:
        """Map values of the data, which lie in `domain`."""

    @abstractmethod
    def inverse(self, y: Floats) -> Floats:
        """Map back."""

    @abstractmethod
    def log_slope(self, x: Floats) -> Floats:
        """The logarithm of the derivative of `forward`."""

    @abstractmethod
    def formula(self) -> str:
        """The map, written out as a function of x."""

    @property
    def domain(self) -> Interval:
        """The interval on which the map is defined."""
        return WHOLE_LINE

    @property
    def edges(self) -> Interval:
        """The interval that holds the data, at whose ends the kernel is folded back."""
        return self.domain

    @property
    def parameters(self) -> dict[str, float]:
        """The map's numeric parameters, by name."""
        return {}


@dataclass(frozen=True)
class Identity(Transform):
    """The map that changes nothing."""

    def forward(self, x: Floats) -> Floats:
        return x

    def inverse(self, y: Floats) -> Floats:
        return y

    def log_slope(self, x: Floats) -> Floats:
        return np.zeros_like(x)

    def formula(self) -> str:
        return "x"


@dataclass(frozen=True)
class Custom(Transform):
    """A user's own increasing map.

    Parameters
    ----------
    function, inverse_function, derivative : callable
        The map, its inverse and its derivative, each taking and returning an array.
    interval : (float, float)
        Where the map is defined.
    name : str
        What the summary calls it.

    Examples
    --------
    >>> root = Custom(np.sqrt, np.square, lambda x: 0.5 / np.sqrt(x), (0, np.inf), "sqrt(x)")
    >>> root.forward(np.array([4.0]))
    array([2.])
    """

    function: Function
    inverse_function: Function
    derivative: Function
    interval: Interval = WHOLE_LINE
    name: str = "a custom map"

    def forward(self, x: Floats) -> Floats:
        return self.function(x)

    def inverse(self, y: Floats) -> Floats:
        return self.inverse_function(y)

    def log_slope(self, x: Floats) -> Floats:
        return np.log(self.derivative(x))

    def formula(self) -> str:
        return self.name

    @property
    def domain(self) -> Interval:
        return self.interval


class _Wrapper(Transform):
    """A map that adds something to another, and otherwise is that map."""

    base: Transform

    def forward(self, x: Floats) -> Floats:
        return self.base.forward(x)

    def inverse(self, y: Floats) -> Floats:
        return self.base.inverse(y)

    def log_slope(self, x: Floats) -> Floats:
        return self.base.log_slope(x)

    def formula(self) -> str:
        return self.base.formula()

    @property
    def parameters(self) -> dict[str, float]:
        return self.base.parameters


@dataclass(frozen=True)
class Extended(_Wrapper):
    """A map continued along its tangents below `lower` and above `upper`.

    This takes a map whose origin was guessed from the data to the whole line, so that the guess
    is neither a pole nor a hard zero of the density. A side with no joint ends where `base` does.
    """

    base: Transform
    lower: float = -np.inf
    upper: float = np.inf

    @cached_property
    def _tangents(self) -> tuple[Floats, Floats]:
        """The map's value and slope at each joint. A side with no joint gets a slope of 0."""
        joints = np.array([self.lower, self.upper])
        with np.errstate(all="ignore"):
            slopes = np.where(np.isfinite(joints), np.exp(self.base.log_slope(joints)), 0)
            return self.base.forward(joints.clip(*self.base.domain)), slopes

    @property
    def domain(self) -> Interval:
        low, high = self.base.domain
        return low if self.lower < low else -np.inf, high if self.upper > high else np.inf

    def _within(self, x: Floats) -> Floats:
        return np.minimum(np.maximum(x, self.lower), self.upper)

    def forward(self, x: Floats) -> Floats:
        inside = self._within(x)
        y, beyond = self.base.forward(inside), (x != inside).nonzero()
        if len(beyond[0]):
            excess = x[beyond] - inside[beyond]
            y[beyond] += excess * np.where(excess < 0, *self._tangents[1])
        return y

    def inverse(self, y: Floats) -> Floats:
        (low, high), slopes = self._tangents
        inside = np.minimum(np.maximum(y, low), high)
        x, beyond = self.base.inverse(inside), (y != inside).nonzero()
        if len(beyond[0]):
            excess = y[beyond] - inside[beyond]
            joints = np.where(excess < 0, self.lower, self.upper)
            x[beyond] = joints + excess / np.where(excess < 0, *slopes)
        return x

    def log_slope(self, x: Floats) -> Floats:
        return self.base.log_slope(self._within(x))


@dataclass(frozen=True)
class Reflected(_Wrapper):
    """A map with edges at which the density may jump.

    The plain estimate is reflected at an edge; at degree 2 the local model is cut there.

    Parameters
    ----------
    lower, upper : float
        The edges, on the data's scale.
    base : Transform
        The map.
    fades : (float, float)
        Zero makes an edge hard. Otherwise the density falls exponentially beyond it, by a factor
        of e over this distance.
    """

    lower: float = -np.inf
    upper: float = np.inf
    base: Transform = field(default_factory=Identity)
    fades: Interval = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not (self.lower < self.upper and min(self.fades) >= 0):
            raise ValueError(f"Reflected needs lower < upper and fades >= 0; got {self}")

    @property
    def domain(self) -> Interval:
        low, high = self.base.domain
        return (
            low if self.fades[0] else max(low, self.lower),
            high if self.fades[1] else min(high, self.upper),
        )

    @property
    def edges(self) -> Interval:
        low, high = self.base.edges
        return max(low, self.lower), min(high, self.upper)

    @property
    def parameters(self) -> dict[str, float]:
        edges = {"lower_edge": self.lower, "upper_edge": self.upper}
        return self.base.parameters | {name: at for name, at in edges.items() if np.isfinite(at)}


def family_of(transform: Transform) -> Transform:
    """The map inside any wrappers."""
    while isinstance(transform, Extended | Reflected):
        transform = transform.base
    return transform
