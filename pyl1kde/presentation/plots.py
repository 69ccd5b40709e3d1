"""Plots of fitted densities."""

from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from pyl1kde._typing import Floats, Interval
from pyl1kde.presentation.wording import group_name

if TYPE_CHECKING:
    from pyl1kde.groups import GroupedResults
    from pyl1kde.results import L1KDEResults

_BANDS = {"pointwise": "mean_ci", "simultaneous": "simultaneous_ci"}


def literal(text: object) -> str:
    """Keep Matplotlib from reading a name as mathematics."""
    return str(text).replace("$", r"\$")


def new_axes(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def view(res: "L1KDEResults") -> Interval:
    """The stretch worth drawing: the bulk, each substantial mode, and the atoms."""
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
    return np.union1d(res.support, np.clip(np.linspace(*limits, 400), *res.support[[0, -1]]))


def frame_view(ax: Axes, fits: "list[L1KDEResults]", name: str) -> None:
    """Set limits, scales and labels so that the bulk of every fit can be seen."""
    lows, highs = zip(*map(view, fits), strict=True)
    margin = 0.04 * (max(highs) - min(lows))
    low, high = min(lows) - margin, max(highs) + margin
    ax.set_xlim(low, high)
    hidden = max(res.cdf(low) + res.sf(high) for res in fits)
    remark = f" ({hidden:.1%} lies off the axis)" if hidden >= 0.005 else ""
    ax.set_xlabel(literal(name) + remark)

    curves = [res.distribution.continuous for res in fits if res.distribution.continuous]
    if not curves:
        ax.set_ylabel("Probability")
        ax.set_ylim(bottom=0)
        return
    ax.set_ylabel("Density")
    heights = np.array(
        [res.pdf(_bulk(res)) for res in fits if res.distribution.continuous is not None]
    )
    peak, typical = heights.max(), np.quantile(heights, 0.3)
    # Under a spike, most of the mass would lie flat along the axis.
    if typical < 0.02 * peak:
        ax.set_yscale("log")
        ax.set_ylim(max(np.quantile(heights, 0.08), 1e-3 * typical) / 10, 2 * peak)
        ax.set_ylabel("Density (log scale)")
    else:
        ax.set_ylim(0, max(1.06 * peak, min(ax.get_ylim()[1], 1.5 * peak)))


@np.errstate(all="ignore")
def _bulk(res: "L1KDEResults") -> Floats:
    assert res.distribution.continuous is not None
    return res.distribution.continuous.ppf(np.linspace(0.002, 0.998, 499))


def draw_fit(
    ax: Axes,
    atom_ax: Axes | None,
    res: "L1KDEResults",
    limits: Interval,
    band: str | None,
    style: dict[str, Any],
) -> Any:
    """Draw the curve and the atoms in one colour, and return the line that stands for them."""
    x = np.empty(0) if res.distribution.continuous is None else curve_points(res, limits)
    (line,) = ax.plot(x, res.pdf(x), **style)
    if band is not None and len(x):
        _draw_band(ax, res, x, band, line.get_color())
    if res.atoms and atom_ax is not None:
        places, masses = res.distribution.places, res.distribution.masses
        atom_ax.vlines(places, 0, masses, color=line.get_color(), linewidth=1.5)
        atom_ax.plot(places, masses, "o", color=line.get_color(), markersize=5)
    return line


def atom_axes(ax: Axes, fits: "list[L1KDEResults]") -> Axes | None:
    """Atoms have probabilities and not densities, so beside a curve they need their own axis."""
    if not any(res.atoms for res in fits):
        return None
    if all(res.distribution.continuous is None for res in fits):
        return ax
    twin = ax.twinx()
    assert isinstance(twin, Axes)
    twin.set_ylabel("Probability of an atom (dots)")
    twin.set_ylim(0, 1.15 * max(max(res.atoms.values(), default=0) for res in fits))
    return twin


def plot_density(
    res: "L1KDEResults", ax: Axes | None, band: str | None, rug: bool, style: dict[str, Any]
) -> Axes:
    ax = new_axes(ax)
    earlier = ax.viewLim.frozen() if ax.has_data() else None
    line = draw_fit(ax, atom_axes(ax, [res]), res, view(res), band, style)
    if rug and res.distribution.continuous is not None:
        sample = res.model.sample
        marks = sample.quantile((np.arange(min(len(sample), 1000)) + 0.5) / min(len(sample), 1000))
        ax.vlines(
            np.unique(marks),
            0,
            0.025,
            transform=ax.get_xaxis_transform(),
            color=line.get_color(),
            linewidth=0.6,
            alpha=min(1, 8 / len(np.unique(marks)) ** 0.5),
        )
    frame_view(ax, [res], res.model.endog_names)
    if earlier is not None:
        ax.set_xlim(min(earlier.x0, ax.get_xlim()[0]), max(earlier.x1, ax.get_xlim()[1]))
        ax.set_ylim(top=max(earlier.y1, ax.get_ylim()[1]))
    return ax


def plot_groups(
    fits: "GroupedResults", ax: Axes | None, band: str | None, style: dict[str, Any]
) -> Axes:
    ax, members = new_axes(ax), list(fits.values())
    atom_ax = atom_axes(ax, members)
    lows, highs = zip(*map(view, members), strict=True)
    lines = [draw_fit(ax, atom_ax, res, (min(lows), max(highs)), band, style) for res in members]
    frame_view(ax, members, fits.endog_names)
    names = [literal(group_name(group)) for group in fits]
    ax.legend(lines, names, title=literal(fits.group_names), frameon=False)
    return ax


def _draw_band(ax: Axes, res: "L1KDEResults", x: Floats, band: str, color: Any) -> None:
    if band not in _BANDS:
        raise ValueError(f'band must be None, "pointwise" or "simultaneous"; got {band!r}')
    frame = res.get_prediction(x).summary_frame()
    lower, upper = (frame[f"{_BANDS[band]}_{side}"] for side in ("lower", "upper"))
    ax.fill_between(x, lower, upper, color=color, alpha=0.2, linewidth=0)
    ax.set_title(f"Shaded: 95% {band} band, smoothing bias not included", loc="right", size="small")
