"""Plots of fitted densities."""

from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from pyl1kde._typing import Interval
from pyl1kde.presentation.view import (
    ATOM_LABEL,
    Frame,
    atom_ceiling,
    band_caption,
    band_limits,
    curve_points,
    rug_marks,
    view,
)
from pyl1kde.presentation.wording import group_name

if TYPE_CHECKING:
    from pyl1kde.groups import GroupedResults
    from pyl1kde.results import L1KDEResults


def literal(text: object) -> str:
    """Keep Matplotlib from reading a name as mathematics."""
    return str(text).replace("$", r"\$")


def new_axes(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def frame_view(ax: Axes, fits: "list[L1KDEResults]", name: str) -> None:
    frame = Frame.around(fits, name, ax.get_ylim()[1])
    if frame.log:
        ax.set_yscale("log")
    ax.set(xlim=frame.xlim, ylim=frame.ylim, xlabel=literal(frame.xlabel), ylabel=frame.ylabel)


def draw_fit(
    ax: Axes,
    atom_ax: Axes | None,
    res: "L1KDEResults",
    limits: Interval,
    band: str | None,
    style: dict[str, Any],
) -> Any:
    """Draw the curve and the atoms in one colour, and return the line that stands for them."""
    x = curve_points(res, limits)
    (line,) = ax.plot(x, res.pdf(x), **style)
    if band is not None and len(x):
        lower, upper = band_limits(res, x, band)
        ax.fill_between(x, lower, upper, color=line.get_color(), alpha=0.2, linewidth=0)
        ax.set_title(band_caption(band), loc="right", size="small")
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
    twin.set_ylabel(ATOM_LABEL)
    twin.set_ylim(0, atom_ceiling(fits))
    return twin


def plot_density(
    res: "L1KDEResults", ax: Axes | None, band: str | None, rug: bool, style: dict[str, Any]
) -> Axes:
    ax = new_axes(ax)
    earlier = ax.viewLim.frozen() if ax.has_data() else None
    line = draw_fit(ax, atom_axes(ax, [res]), res, view(res), band, style)
    if rug and res.distribution.continuous is not None:
        marks, opacity = rug_marks(res)
        ax.vlines(
            marks,
            0,
            0.025,
            transform=ax.get_xaxis_transform(),
            color=line.get_color(),
            linewidth=0.6,
            alpha=opacity,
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
    atom_ax, limits = atom_axes(ax, members), view(*members)
    lines = [draw_fit(ax, atom_ax, res, limits, band, style) for res in members]
    frame_view(ax, members, fits.endog_names)
    names = [literal(group_name(group)) for group in fits]
    ax.legend(lines, names, title=literal(fits.group_names), frameon=False)
    return ax
