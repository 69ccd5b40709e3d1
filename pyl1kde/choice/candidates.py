"""The maps worth trying. All are built from order statistics, so they move with the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.estimate.smoothing import Closed
from pyl1kde.sample import Sample
from pyl1kde.transforms import (
    Arcsine,
    Asinh,
    BoxCox,
    Extended,
    Identity,
    Logit,
    Probit,
    RuppertWand,
    ShiftedPower,
    Transform,
)

OPEN, LOWER, UPPER, BOTH = (False, False), (True, False), (False, True), (True, True)


@dataclass(frozen=True)
class Candidate:
    """A map, and the ends of the data at which it is worth trying an edge."""

    transform: Transform
    closings: tuple[Closed, ...] = (OPEN,)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The places and lengths in a sample from which maps take their parameters."""

    sample: Sample
    bounds: Interval

    @cached_property
    def quantiles(self) -> Floats:
        """Evenly spaced quantiles: the sample itself, if it is small and unweighted."""
        count = int(np.clip(self.sample.size, 4, 2048))
        return self.sample.quantile((np.arange(count) + 0.5) / count)

    @property
    def ends(self) -> Interval:
        return float(self.sample.values[0]), float(self.sample.values[-1])

    @cached_property
    def median(self) -> float:
        return float(self.sample.quantile(0.5))

    @cached_property
    def direction(self) -> int:
        """1 if the longer tail is on the right, otherwise -1."""
        low, high = self.sample.quantile([0.1, 0.9])
        return 1 if high - self.median >= self.median - low else -1

    def depth(self, direction: int, share: float) -> float:
        """The distance from an end of the data to pass `share` of it, or three gaps if more."""
        inward = self.sample.values[::direction]
        at_share = self.sample.quantile(share if direction > 0 else 1 - share)
        return float(max(abs(at_share - inward[0]), abs(inward[3] - inward[0])))

    def densest(self, share: float) -> float:
        """The middle of the shortest window that holds `share`, found by repeated halving."""
        window = self.quantiles
        while len(window) > max(3, 1.5 * share * len(self.quantiles)):
            half = len(window) // 2
            start = int((window[half:] - window[:-half]).argmin())
            window = window[start : start + half + 1]
        return float(window[len(window) // 2])

    def radii(self, center: float, shares: tuple[float, ...]) -> list[float]:
        """The distinct, positive distances from `center` within which the shares lie."""
        distances = np.sort(np.abs(self.quantiles - center))
        radii = {float(distances[max(2, int(share * len(distances)))]) for share in shares}
        return sorted(radii - {0.0})


def _shifted_power(marks: Landmarks, gap: float, power: float) -> Transform:
    """The power of the distance from an origin that lies `gap` beyond the short tail."""
    sign = marks.direction
    end = marks.ends[sign < 0]
    # An origin nearer than the end's own round-off would be the end itself.
    origin = end - sign * max(gap, 4 * abs(float(np.spacing(end))))
    base = ShiftedPower(origin, power, sign * marks.depth(sign, 0.5))
    if power < 0:
        # Left alone, it would send a finite value back to infinity, and the mean with it.
        return Extended(base, *marks.ends)
    return Extended(base, lower=end) if sign > 0 else Extended(base, upper=end)


def shifted_powers(marks: Landmarks) -> Iterator[Candidate]:
    sign = marks.direction
    least = marks.depth(sign, 0)
    gaps = np.geomspace(
        max(marks.depth(sign, 0.02) / 3, least), 3 * marks.depth(sign, 0.9), 7
    ).tolist()
    closings = OPEN, LOWER if sign > 0 else UPPER
    for power, tried in ((0, gaps), (0.25, [least, gaps[0]]), (0.5, gaps[:3:2]), (-0.5, gaps[2:5])):
        for gap in tried:
            yield Candidate(_shifted_power(marks, gap, power), closings)
    yield Candidate(_shifted_power(marks, least, 0.5), (*closings, BOTH))


def asinhs(marks: Landmarks) -> Iterator[Candidate]:
    for center, shares, powers in (
        (marks.median, (0.9, 0.6, 0.3), (0, 0.5)),
        (marks.densest(0.25), (0.6, 0.3, 0.12), (0, 0.5)),
        (marks.densest(0), (0.1, 0.03, 0.01), (0, 1 / 3)),
    ):
        for scale in marks.radii(center, shares):
            for power in powers:
                yield Candidate(Asinh(center, scale, power))


def ruppert_wands(marks: Landmarks) -> Iterator[Candidate]:
    for center in (marks.median, marks.densest(0.25)):
        for sigma in marks.radii(center, (0.8, 0.6, 0.45, 0.3, 0.15)):
            for alpha in (1, 0.6, 0.35, 0.2, 0.1, 0.05):
                yield Candidate(RuppertWand(alpha, sigma, center))


def box_coxes(marks: Landmarks) -> Iterator[Candidate]:
    for power in np.arange(-8, 17) / 8:
        yield Candidate(BoxCox(power))


def _two_sided(
    family: Callable[[float, float], Transform], marks: Landmarks, closings: tuple[Closed, ...]
) -> Iterator[Candidate]:
    low, high = marks.ends
    room = 4 * float(np.spacing(max(-low, high)))
    for share in (0, 0.02, 0.1):
        below, above = (max(marks.depth(direction, share), room) for direction in (1, -1))
        yield Candidate(Extended(family(low - below, high + above), low, high), closings)


def _between_bounds(
    family: Callable[[float, float], Transform],
) -> Callable[[Landmarks], Iterator[Candidate]]:
    """The map between the declared bounds if they clear the data, or else between guessed ones."""

    def members(marks: Landmarks) -> Iterator[Candidate]:
        (lower, upper), (low, high) = marks.bounds, marks.ends
        if -np.inf < lower < low and high < upper < np.inf:
            yield Candidate(family(lower, upper))
        else:
            yield from _two_sided(family, marks, (OPEN,))

    return members


def automatic(marks: Landmarks) -> Iterator[Candidate]:
    yield Candidate(Identity(), (OPEN, LOWER, UPPER, BOTH))
    yield from shifted_powers(marks)
    yield from asinhs(marks)
    yield from _two_sided(Arcsine, marks, (OPEN, BOTH))


FAMILIES: dict[str, Callable[[Landmarks], Iterator[Candidate]]] = {
    "auto": automatic,
    "box-cox": box_coxes,
    "shifted-power": shifted_powers,
    "ruppert-wand": ruppert_wands,
    "asinh": asinhs,
    "logit": _between_bounds(Logit),
    "probit": _between_bounds(Probit),
    "arcsine": _between_bounds(Arcsine),
    "reflect": lambda _: iter([Candidate(Identity(), (LOWER, UPPER, BOTH))]),
}
