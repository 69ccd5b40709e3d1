"""Numbers and maps, put into words."""

from collections.abc import Callable
from math import floor, inf, isfinite, log10

from pyl1kde._sample.habits import Habits
from pyl1kde.transforms import (
    Arcsine,
    Asinh,
    BoxCox,
    Identity,
    Logit,
    NormalScores,
    Pieces,
    Probit,
    Reflected,
    RuppertWand,
    ShiftedPower,
    Transform,
)
from pyl1kde.transforms.base import family_of
from pyl1kde.transforms.circular import VonMisesScores


def number(value: float, resolution: float = 0.0) -> str:
    """Four significant digits, or as many more as it takes to show `resolution`."""
    if value == 0 or not isfinite(value):
        return f"{abs(value) if value == 0 else value:g}"
    magnitude = floor(log10(abs(value)))
    needed = magnitude - floor(log10(resolution)) + 1 if resolution > 0 else 0
    whole = magnitude + 1 if magnitude < 7 else 0
    return f"{value:.{min(max(4, needed, whole), 15)}g}"


def rounding(habits: Habits, span: Callable[[float], str] | None = None) -> str:
    """What the values were rounded to, as a phrase; empty if they were not."""
    rough, exact = span or "{:.2g}".format, span or "{:.3g}".format
    step = (
        f"uneven steps, of about {rough(habits.step)}"
        if habits.uneven
        else f"a step of {exact(habits.step)}"
    )
    heaps = f"heaps about {rough(habits.heaps)} apart"
    if habits.step:
        return f"{step}, with {heaps}" if habits.heaps else step
    return f"{heaps}, for some of the rows" if habits.heaps else ""


def purpose(transform: Transform) -> str:
    """What the map does, as a phrase."""
    match family_of(transform):
        case Identity():
            return "none"
        case BoxCox(power=power):
            return "logarithm" if power == 0 else "Box-Cox power"
        case ShiftedPower(power=power, scale=scale):
            kind = "logarithm" if power == 0 else "power"
            return f"shifted {kind}, which draws in the {'right' if scale > 0 else 'left'} tail"
        case Asinh():
            return "inverse hyperbolic sine, which draws in both tails"
        case NormalScores(means=means):
            return f"normal scores of a mixture of {len(means)} normal curves"
        case VonMisesScores():
            return "scores of a von Mises mixture"
        case Pieces(transforms=transforms):
            return f"{len(transforms)} pieces, smoothed separately"
        case RuppertWand():
            return "Ruppert-Wand, which widens the peak"
        case Arcsine() | Logit() | Probit() as two_sided:
            return f"{type(two_sided).__name__.lower()}, which stretches both ends"
    return "given"


def short_name(transform: Transform) -> str:
    """The map in a word, for a table."""
    base = family_of(transform)
    name = "none" if base == Identity() else type(base).__name__.lower()
    name = "mixture" if isinstance(base, NormalScores | VonMisesScores) else name
    if isinstance(base, BoxCox | ShiftedPower):
        name = "log" if base.power == 0 else "power"
    if isinstance(transform, Reflected) and {transform.lower, transform.upper} - {0, inf, -inf}:
        return "edge" if name == "none" else f"{name}+edge"
    return name


def group_name(group: object) -> str:
    return ", ".join(map(str, group)) if isinstance(group, tuple) else str(group)
