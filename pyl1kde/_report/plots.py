"""Plots of fitted densities."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.records import GroupedFit
from pyl1kde._report import axes, view
from pyl1kde._report.wording import group_name

# The fit behind each line that we drew, and whether its axes measure density or probability.
_DRAWN: WeakKeyDictionary[Line2D, tuple[Fit, bool]] = WeakKeyDictionary()


def plot_density(
    fit: Fit, ax: Axes | None, band: str | None, rug: bool, style: dict[str, Any]
) -> Axes:
    ax = axes.new_axes(ax)
    (line,) = _plot_fits(ax, [fit], fit.data.names[0], band, style)
    if rug and view.has_curve(fit):
        marks, opacity = view.rug_marks(fit)
        look: dict[str, Any] = {"color": line.get_color(), "linewidth": 0.6, "alpha": opacity}
        with axes.outside_autoscaling(ax):
            ax.vlines(marks, 0, 0.025, transform=ax.get_xaxis_transform(), **look)
    return ax


def plot_groups(fits: GroupedFit, ax: Axes | None, band: str | None, style: dict[str, Any]) -> Axes:
    ax = axes.new_axes(ax)
    lines = _plot_fits(ax, list(fits.members.values()), fits.name, band, style)
    names = [axes.literal(group_name(group)) for group in fits.members]
    ax.legend(lines, names, title=axes.literal(fits.by), frameon=False)
    return ax


def _drawn(ax: Axes) -> list[tuple[Fit, bool]]:
    return [_DRAWN[line] for line in ax.lines if line in _DRAWN]


def _plot_fits(
    ax: Axes, fits: list[Fit], name: str, band: str | None, style: dict[str, Any]
) -> list[Line2D]:
    """Densities and probabilities need an axis each. Whichever is drawn first has the left one."""
    earlier, any_curve = _drawn(ax), any(map(view.has_curve, fits))
    is_density = earlier[0][1] if earlier else any_curve
    curve_ax = axes.twin(ax, "Density") if any_curve and not is_density else ax
    any_atoms = any(fit.distribution.atoms for fit in fits)
    atom_ax = axes.twin(ax, view.ATOM_LABEL) if any_atoms and is_density else ax
    is_unused = not ax.has_data() and len(ax.get_shared_y_axes().get_siblings(ax)) == 1
    limits = view.view(*fits, log=ax.get_xscale() == "log")

    lines, tallest = [], 0.0
    with axes.outside_autoscaling(ax, curve_ax, atom_ax):
        for fit in fits:
            x = view.curve_points(fit, limits)
            # A curve on the second axis still needs a line on `ax`, for its colour and legend.
            on_ax = x if is_density else x[:0]
            (line,) = ax.plot(on_ax, fit.pdf(on_ax), **style)
            _DRAWN[line] = fit, is_density
            if len(on_ax) < len(x):
                curve_ax.plot(x, fit.pdf(x), **style)[0].set_color(line.get_color())
            tallest = max(tallest, _draw_band(curve_ax, fit, x, band, line.get_color()))
            _draw_atoms(atom_ax, fit, line.get_color())
            lines.append(line)

    heights = view.Heights.around(fits, tallest)
    if heights.log and is_unused and ax.get_autoscaley_on():
        ax.set_yscale("log")
    axes.make_room(ax, "x", axes.extent(fits, ax.get_xscale()))
    _stand_on_zero(curve_ax if any_curve else atom_ax, [heights.floor, heights.top])
    if atom_ax is not ax:
        atom_ax.set_ylim(0, view.ATOM_CEILING)
    elif not is_density:
        _stand_on_zero(ax, [mass for fit in fits for mass in fit.distribution.atoms.values()])
    axes.label(ax, "x", name, lambda: [fit for fit, _ in _drawn(ax)])
    ax.set_ylabel(ax.get_ylabel() or view.height_label(is_density, ax.get_yscale() == "log"))
    return lines


def _stand_on_zero(ax: Axes, heights: list[float]) -> None:
    ax.lines[-1].sticky_edges.y.append(0)
    axes.make_room(ax, "y", [0, *heights])


def _draw_band(ax: Axes, fit: Fit, x: Any, band: str | None, color: Any) -> float:
    """Shade any band, and return its height."""
    if band is None or not len(x):
        return 0.0
    lower, upper = view.band_limits(fit, x, band)
    ax.fill_between(x, lower, upper, color=color, alpha=0.2, linewidth=0)
    ax.set_title(view.band_caption(band), loc="right", size="small")
    return float(np.nanmax(upper, initial=0))


def _draw_atoms(ax: Axes, fit: Fit, color: Any) -> None:
    if fit.distribution.atoms:
        places, masses = fit.distribution.places, fit.distribution.masses
        ax.vlines(places, 0, masses, color=color, linewidth=1.5)
        ax.plot(places, masses, "o", color=color, markersize=5)
