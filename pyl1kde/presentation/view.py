"""What a plot should show, whoever draws it: Matplotlib here, or R."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pyl1kde._typing import Floats, Interval, Seed

if TYPE_CHECKING:
    from pyl1kde.results import L1KDEResults

ATOM_LABEL = "Probability of an atom (dots)"
_BANDS = {"pointwise": "mean_ci", "simultaneous": "simultaneous_ci"}


def view(*fits: "L1KDEResults") -> Interval:
    """The stretch worth drawing: the bulk, each substantial mode, and the atoms of every fit."""
    lows, highs = zip(*map(_stretch, fits), strict=True)
    return min(lows), max(highs)


def _stretch(res: "L1KDEResults") -> Interval:
    places = res.distribution.places
    if (estimate := res.distribution.continuous) is None:
        return float(places[0]), float(places[-1])
    with np.errstate(all="ignore"):
        levels = estimate.ppf(np.linspace(0, 1, 2001)[1:-1])
        mass_per_width = 0.02 / (levels[40:] - levels[:-40])
    q1, q3 = levels[499], levels[1499]
    crowded = np.flatnonzero(mass_per_width * (q3 - q1) > 0.02)
    low = min(q1 - 5 * (q3 - q1), levels[crowded[0]] - (q3 - q1))
    high = max(q3 + 5 * (q3 - q1), levels[crowded[-1] + 40] + (q3 - q1))
    # A tail that is cut off anyway need not leave an empty stretch before the cut.
    inside = levels[(levels >= low) & (levels <= high)]
    return float(np.append(places, inside[0]).min()), float(np.append(places, inside[-1]).max())


def curve_points(res: "L1KDEResults", limits: Interval) -> Floats:
    """Where to evaluate the density for a smooth line. Discrete data have no such points."""
    if res.distribution.continuous is None:
        return np.empty(0)
    return np.union1d(res.support, np.clip(np.linspace(*limits, 400), *res.support[[0, -1]]))


def rug_marks(res: "L1KDEResults") -> tuple[Floats, float]:
    """At most 1000 of the data, and an opacity at which their crowding shows."""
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


def atom_ceiling(fits: "Sequence[L1KDEResults]") -> float:
    """The top of the axis on which atoms are drawn."""
    return 1.15 * max(max(res.atoms.values(), default=0) for res in fits)


@dataclass(frozen=True)
class Frame:
    """Limits, scale and labels under which the bulk of every fit can be seen."""

    xlim: Interval
    xlabel: str
    ylim: Interval
    ylabel: str
    log: bool = False

    @classmethod
    def around(cls, fits: "Sequence[L1KDEResults]", name: str, tallest: float) -> "Frame":
        """`tallest` is the top of what is drawn, which gets room unless it dwarfs the bulk."""
        low, high = view(*fits)
        margin = 0.04 * (high - low)
        xlim = low - margin, high + margin
        hidden = max(res.cdf(xlim[0]) + res.sf(xlim[1]) for res in fits)
        xlabel = name + (f" ({hidden:.1%} lies off the axis)" if hidden >= 0.005 else "")

        heights = np.concatenate([_bulk_heights(res) for res in fits])
        if not len(heights):
            return cls(xlim, xlabel, (0.0, atom_ceiling(fits)), "Probability")
        peak, typical = float(heights.max()), float(np.quantile(heights, 0.3))
        # Under a spike, most of the mass would lie flat along the axis.
        if typical < 0.02 * peak:
            floor = max(float(np.quantile(heights, 0.08)), 1e-3 * typical) / 10
            return cls(xlim, xlabel, (floor, 2 * peak), "Density (log scale)", log=True)
        return cls(xlim, xlabel, (0.0, max(1.06 * peak, min(tallest, 1.5 * peak))), "Density")


@np.errstate(all="ignore")
def _bulk_heights(res: "L1KDEResults") -> Floats:
    if (estimate := res.distribution.continuous) is None:
        return np.empty(0)
    return np.asarray(res.pdf(estimate.ppf(np.linspace(0.002, 0.998, 499))))
