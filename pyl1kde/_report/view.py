"""What a plot should show, whoever draws it: Matplotlib here, or R."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyl1kde._infer.bands import Bands
from pyl1kde._infer.fit import RESAMPLES, Fit
from pyl1kde._typing import Floats, Interval, Mask, Seed

ATOM_LABEL = "Probability of an atom (dots)"
# Beside a curve the atoms' axis runs to 1, so that all fits share it and a small atom looks small.
ATOM_CEILING = 1.05
_LEAST_NOTABLE_MASS = 0.005
_BANDS = {"pointwise": "mean_ci", "simultaneous": "simultaneous_ci"}


def has_curve(fit: Fit) -> bool:
    return fit.distribution.continuous is not None


def view(*fits: Fit, log: bool = False) -> Interval:
    """The stretch worth drawing, on a linear or a log axis: every fit's bulk, modes and atoms."""
    if circle := fits[0].data.circle:
        return circle.start, circle.end
    shown = np.concatenate([worth_showing(fit, log) for fit in fits])
    if not len(shown):
        raise ValueError("a log axis needs positive values, and the fit has next to none")
    return float(shown.min()), float(shown.max())


@np.errstate(all="ignore")
def worth_showing(fit: Fit, log: bool) -> Floats:
    """Points that span one fit's part of the view. On a log axis there may be none."""
    distribution = fit.distribution
    places, estimate = distribution.places, distribution.continuous
    visible = (places > 0) | (not log)
    if estimate is None:
        return np.asarray(places[visible])
    atoms = places[visible & (distribution.masses >= _LEAST_NOTABLE_MASS)]
    start = estimate.cdf(np.zeros(1))[0] if log else 0
    if start > 1 - _LEAST_NOTABLE_MASS:
        return np.asarray(atoms)
    levels = estimate.ppf(np.linspace(start, 1, 2001)[1:-1])
    return np.append(atoms, levels[_bulk(np.log(levels) if log else levels)])


def _bulk(levels: Floats) -> Mask:
    """Which of 1999 evenly spaced quantiles lie near the quartiles, or near a distant mode."""
    mass_per_width = 0.02 / (levels[40:] - levels[:-40])
    q1, q3 = levels[499], levels[1499]
    crowded = np.flatnonzero(mass_per_width * (q3 - q1) > 0.02)
    low = min(q1 - 5 * (q3 - q1), levels[crowded[0]] - (q3 - q1))
    high = max(q3 + 5 * (q3 - q1), levels[crowded[-1] + 40] + (q3 - q1))
    return np.asarray((levels >= low) & (levels <= high))


@np.errstate(all="ignore")
def reach(fit: Fit) -> Interval:
    """The view, and the central 99% as far as the data go: for curves that have no axis label."""
    beyond = fit.distribution.beyond
    central = fit.distribution.ppf(np.clip([0.005, 0.995], beyond.below, 1 - beyond.above))
    if not fit.data.is_removed:
        central = central.clip(*fit.data.sample.ends)
    low, *_, high = sorted([*central, *view(fit)])
    return float(low), float(high)


@np.errstate(all="ignore")
def axis_label(
    fits: Sequence[Fit], name: str, limits: Interval, offsets: Sequence[float] = ()
) -> str:
    """The variable's name, and how much of its mass is out of sight. Fits lie at any `offsets`."""
    low, high = sorted(limits)
    hidden, parts = 0.0, [fit.distribution for fit in fits]
    for part, offset in zip(parts, offsets or [0.0] * len(parts), strict=True):
        below, above = np.clip([[low - offset], [high - offset]], *part.beyond.known)
        hidden = max(hidden, (part.cdf(below) - part.pmf(below) + part.sf(above)).item())
    where = "beyond the curve" if any(part.beyond.mass for part in parts) else "off the axis"
    most = "up to " * (len(parts) > 1)
    return name + f" ({most}{hidden:.1%} lies {where})" * bool(hidden >= _LEAST_NOTABLE_MASS)


def curve_points(fit: Fit, limits: Interval, log: bool = False) -> Floats:
    """Where to evaluate the density for a smooth line. Discrete data have no such points."""
    if fit.distribution.continuous is None:
        return np.empty(0)
    return np.union1d(fit.support, along(limits, log).clip(*fit.support[[0, -1]]))


def along(limits: Interval, log: bool) -> Floats:
    """Points that are evenly spaced on the axis."""
    return np.asarray((np.geomspace if log else np.linspace)(*limits, 400))


def rug_marks(fit: Fit) -> tuple[Floats, float]:
    """At most 1000 of the data, and an opacity at which their crowding shows."""
    if fit.data.is_removed:
        return np.empty(0), 1.0
    sample = fit.data.layout.sample.exact if fit.data.has_intervals else fit.data.sample
    if not len(sample):
        return np.empty(0), 1.0
    count = min(len(sample), 1000)
    marks = np.unique(sample.quantile((np.arange(count) + 0.5) / count))
    return marks, min(1, 8 / len(marks) ** 0.5)


def band_limits(fit: Fit, x: Floats, band: str, rng: Seed = 0) -> tuple[Floats, Floats]:
    """The lower and upper limits of a 95% band."""
    if band not in _BANDS:
        raise ValueError(f'band must be None, "pointwise" or "simultaneous"; got {band!r}')
    columns = Bands.resample(fit, RESAMPLES, np.random.default_rng(rng)).at(x, 0.05)
    return columns[f"{_BANDS[band]}_lower"], columns[f"{_BANDS[band]}_upper"]


def band_caption(band: str) -> str:
    return f"Shaded: 95% {band} band for the true curve"


class Heights(NamedTuple):
    """The vertical range under which the bulk of every fit can be seen.

    Attributes
    ----------
    floor, top : float
        The limits. A linear axis starts at 0 instead.
    log : bool
        Whether a spike is so tall that, on a linear axis, most of the curve would look like zero.
    """

    floor: float
    top: float
    log: bool = False

    @classmethod
    def around(cls, bulks: Sequence[Floats], shares: Floats, tallest: float) -> "Heights":
        """From each fit's `bulk_heights`, counted by its share.

        `tallest` is the top of any band. It can raise the limit to 1.5 times the peak.
        """
        low, typical, peak = pooled_quantiles(bulks, shares, [0.08, 0.3, 1])
        floor = max(low, 1e-3 * typical) / 10
        return cls(floor, max(peak, min(tallest, 1.5 * peak)), typical < 0.02 * peak)


def pooled_quantiles(bulks: Sequence[Floats], shares: Floats, levels: list[float]) -> list[float]:
    heights, weights = np.concatenate(bulks), shares.repeat(list(map(len, bulks)))
    return list(map(float, np.quantile(heights, levels, weights=weights, method="inverted_cdf")))


def height_label(name: str, log: bool) -> str:
    return name + " (log scale)" * log


def density_factor(x: Floats, of_log: bool) -> Floats:
    """What turns the density of x into that of log10(x), if that is wanted."""
    return x * np.log(10) if of_log else np.ones(len(x))


@np.errstate(all="ignore")
def bulk_heights(fit: Fit, of_log: bool) -> Floats:
    """The density at evenly spaced quantiles of the continuous part."""
    if (estimate := fit.distribution.continuous) is None:
        return np.empty(0)
    x = estimate.ppf(np.linspace(0.002, 0.998, 499))
    x = x[x > 0] if of_log else x
    return fit.pdf(x) * density_factor(x, of_log)
