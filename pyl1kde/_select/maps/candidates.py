"""The maps worth trying. All are built from order statistics, so they move with the data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ulp

import numpy as np

from pyl1kde._estimate.smoothing import Closed
from pyl1kde._sample.noise import Resolution
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats, Interval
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

# A root whose origin is nearer than this many gaps makes the density turn up sharply at its end,
# which looks right only where an edge ends the curve.
_GAPS_IF_OPEN = 6
# A map may magnify no fewer points than this, or it would raise a needle on a chance clump.
_FEWEST_MAGNIFIED = 6


@dataclass(frozen=True)
class Candidate:
    """A map, the ends of the data at which to try an edge, and the maps that lie near it.

    It is `searched` if its centre is the densest place.
    """

    transform: Transform
    closings: tuple[Closed, ...] = (OPEN,)
    neighbours: Callable[[], "list[Candidate]"] = list
    searched: bool = False


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The places and lengths in a sample from which maps take their parameters."""

    sample: Sample
    bounds: Interval
    resolution: Resolution

    @cached_property
    def quantiles(self) -> Floats:
        """Evenly spaced quantiles: the sample itself, if it is small and unweighted."""
        count = int(min(max(self.sample.size, 4), 2048))
        return self.sample.quantile((np.arange(count) + 0.5) / count)

    @cached_property
    def median(self) -> float:
        return float(self.sample.quantile(0.5))

    @cached_property
    def direction(self) -> int:
        """1 if the longer tail is on the right, otherwise -1."""
        low, high = self.sample.quantile([0.1, 0.9])
        return 1 if high - self.median >= self.median - low else -1

    def depth(self, direction: int, share: float, gaps: int = 3) -> float:
        """The distance from an end of the data to pass `share` of it, or `gaps` gaps if more."""
        inward = self.sample.values[::direction]
        end, at_gaps = inward.item(0), inward.item(min(gaps, len(inward) // 2))
        at_share = self.sample.quantile(share if direction > 0 else 1 - share).item()
        return max(abs(at_share - end), abs(at_gaps - end), 4 * ulp(end), self.resolution.near(end))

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
        ranks = [max(int(share * len(distances)), _FEWEST_MAGNIFIED) for share in shares]
        finest = 2 * self.resolution.near(center)
        return sorted({max(r, finest) for r in distances.take(ranks, mode="clip").tolist()} - {0.0})


def shifted_powers(marks: Landmarks) -> Iterator[Candidate]:
    """Powers of the distance from an origin that lies some gap beyond the short tail."""
    sign = marks.direction
    end, scale = marks.sample.ends[sign < 0], sign * marks.depth(sign, 0.5)
    # Any nearer, the origin would raise a spike on the last few points.
    least, least_if_open = marks.depth(sign, 0), marks.depth(sign, 0, _GAPS_IF_OPEN)
    near_side, joints = (LOWER, (end, np.inf)) if sign > 0 else (UPPER, (-np.inf, end))

    def member(gap: float, power: float) -> Candidate:
        gap = max(gap, least)
        base = ShiftedPower(end - sign * gap, power, scale)
        closings: tuple[Closed, ...] = (OPEN, near_side)
        if power and gap < least_if_open:
            closings = near_side, BOTH
        return Candidate(
            Extended(base, *joints),
            closings,
            lambda: [member(gap * factor, power) for factor in (1 / 2, 2)],
        )

    first, last = max(marks.depth(sign, 0.02) / 3, least), 3 * marks.depth(sign, 0.9)
    gaps = [first * (last / first) ** (step / 6) for step in range(7)]
    for power, tried in ((0, gaps), (0.5, (least, least_if_open))):
        for gap in tried:
            yield member(gap, power)


def asinhs(marks: Landmarks) -> Iterator[Candidate]:
    def member(center: float, scale: float, power: float) -> Candidate:
        return Candidate(
            Asinh(center, scale, power),
            searched=center != marks.median,
            neighbours=lambda: [member(center, scale * factor, power) for factor in (1 / 1.6, 1.6)],
        )

    for center, shares, powers in (
        (marks.median, (0.9, 0.6, 0.3), (0, 0.5)),
        (marks.densest(0.25), (0.5, 0.15), (0, 0.5)),
        (marks.densest(0), (0.07, 0.015, min(0.015, 15 / marks.sample.size)), (0, 1 / 3)),
    ):
        for scale in marks.radii(center, shares):
            for power in powers:
                yield member(center, scale, power)


def ruppert_wands(marks: Landmarks) -> Iterator[Candidate]:
    for center in (marks.median, marks.densest(0.25)):
        for sigma in marks.radii(center, (0.8, 0.6, 0.45, 0.3, 0.15)):
            for alpha in (1, 0.6, 0.35, 0.2, 0.1, 0.05):
                yield Candidate(RuppertWand(alpha, sigma, center))


def box_coxes(marks: Landmarks) -> Iterator[Candidate]:
    for power in np.arange(-8, 17) / 8:
        yield Candidate(BoxCox(power))


def _two_sided(
    family: Callable[[float, float], Transform], marks: Landmarks, share: float, gaps: int
) -> Transform:
    low, high = marks.sample.ends
    below, above = (marks.depth(direction, share, gaps) for direction in (1, -1))
    return Extended(family(low - below, high + above), low, high)


def _between_bounds(
    family: Callable[[float, float], Transform],
) -> Callable[[Landmarks], Iterator[Candidate]]:
    """The map between the declared bounds if they clear the data, or else between guessed ones."""

    def members(marks: Landmarks) -> Iterator[Candidate]:
        (lower, upper), (low, high) = marks.bounds, marks.sample.ends
        if -np.inf < lower < low and high < upper < np.inf:
            yield Candidate(family(lower, upper))
        else:
            yield from (Candidate(_two_sided(family, marks, share, 3)) for share in (0, 0.02, 0.1))

    return members


def automatic(marks: Landmarks) -> Iterator[Candidate]:
    yield Candidate(Identity(), (OPEN, LOWER, UPPER, BOTH))
    yield from shifted_powers(marks)
    yield from asinhs(marks)
    yield Candidate(_two_sided(Arcsine, marks, 0, 3), (BOTH,))
    for share in (0, 0.05):
        yield Candidate(_two_sided(Arcsine, marks, share, _GAPS_IF_OPEN), (OPEN, BOTH))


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
