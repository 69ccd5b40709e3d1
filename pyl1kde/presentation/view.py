"""What a plot should show, whoever draws it: Matplotlib here, or R."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pyl1kde._typing import Floats, Interval, Mask, Seed

if TYPE_CHECKING:
    from pyl1kde.results import L1KDEResults

ATOM_LABEL = "Probability of an atom (dots)"
# Beside a curve the atoms' axis runs to 1, so that all fits share it and a small atom looks small.
ATOM_CEILING = 1.05
_LEAST_NOTABLE_MASS = 0.005
_BANDS = {"pointwise": "mean_ci", "simultaneous": "simultaneous_ci"}


def has_curve(res: "L1KDEResults") -> bool:
    return res.distribution.continuous is not None


def view(*fits: "L1KDEResults", log: bool = False) -> Interval:
    """The stretch worth drawing, on a linear or a log axis: every fit's bulk, modes and atoms."""
    shown = np.concatenate([_worth_showing(res, log) for res in fits])
    if not len(shown):
        raise ValueError("a log axis needs positive values, and the fit has next to none")
    return float(shown.min()), float(shown.max())


@np.errstate(all="ignore")
def _worth_showing(res: "L1KDEResults", log: bool) -> Floats:
    distribution = res.distribution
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
    """Which of 1999 evenly spaced quantiles lie near the quartiles, or near a crowded place."""
    mass_per_width = 0.02 / (levels[40:] - levels[:-40])
    q1, q3 = levels[499], levels[1499]
    crowded = np.flatnonzero(mass_per_width * (q3 - q1) > 0.02)
    low = min(q1 - 5 * (q3 - q1), levels[crowded[0]] - (q3 - q1))
    high = max(q3 + 5 * (q3 - q1), levels[crowded[-1] + 40] + (q3 - q1))
    return np.asarray((levels >= low) & (levels <= high))


def axis_label(fits: "Sequence[L1KDEResults]", name: str, limits: Interval) -> str:
    """The variable's name, and how much of its mass is out of sight."""
    low, high = sorted(limits)
    hidden = max(res.cdf(low) - res.pmf(low) + res.sf(high) for res in fits)
    return name + f" ({hidden:.1%} lies off the axis)" * bool(hidden >= _LEAST_NOTABLE_MASS)


def curve_points(res: "L1KDEResults", limits: Interval) -> Floats:
    """Where to evaluate the density for a smooth line. Discrete data have no such points."""
    if res.distribution.continuous is None:
        return np.empty(0)
    return np.union1d(res.support, np.clip(np.linspace(*limits, 400), *res.support[[0, -1]]))


def rug_marks(res: "L1KDEResults") -> tuple[Floats, float]:
    """At most 1000 of the data, and an opacity at which their crowding shows."""
    if not res.model.has_rows:
        return np.empty(0), 1.0
    sample = res.model.sample
    count = min(len(sample), 1000)
    marks = np.unique(sample.quantile((np.arange(count) + 0.5) / count))
    return marks, min(1, 8 / len(marks) ** 0.5)


def band_limits(res: "L1KDEResults", x: Floats, band: str, rng: Seed = 0) -> tuple[Floats, Floats]:
    """The lower and upper limits of a 95% band."""
    if band not in _BANDS:
        raise ValueError(f'band must be None, "pointwise" or "simultaneous"; got {band!r}')
    frame = res.get_prediction(x, rng=rng).summary_frame()
    return frame[f"{_BANDS[band]}_lower"].to_numpy(), frame[f"{_BANDS[band]}_upper"].to_numpy()


def band_caption(band: str) -> str:
    return f"Shaded: 95% {band} band, smoothing bias not included"


@dataclass(frozen=True)
class Heights:
    """The vertical range under which the bulk of every fit can be seen.

    Attributes
    ----------
    floor, top : float
        The limits. A linear axis starts at 0 instead.
    log : bool
        Whether a spike would leave most of the mass flat along a linear axis.
    """

    floor: float
    top: float
    log: bool = False

    @classmethod
    def around(cls, fits: "Sequence[L1KDEResults]", tallest: float) -> "Heights":
        """`tallest` is the top of what is drawn, which gets room unless it dwarfs the bulk."""
        heights = np.concatenate([_bulk_heights(res) for res in fits])
        if not len(heights):
            masses = np.concatenate([res.distribution.masses for res in fits])
            return cls(float(masses.min()) / 2, float(masses.max()))
        peak, typical = float(heights.max()), float(np.quantile(heights, 0.3))
        floor = max(float(np.quantile(heights, 0.08)), 1e-3 * typical) / 10
        return cls(floor, max(peak, min(tallest, 1.5 * peak)), typical < 0.02 * peak)


def height_label(is_density: bool, log: bool) -> str:
    return ("Density" if is_density else "Probability") + " (log scale)" * log


@np.errstate(all="ignore")
def _bulk_heights(res: "L1KDEResults") -> Floats:
    if (estimate := res.distribution.continuous) is None:
        return np.empty(0)
    return np.asarray(res.pdf(estimate.ppf(np.linspace(0.002, 0.998, 499))))
