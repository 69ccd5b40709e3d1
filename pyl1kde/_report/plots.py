"""Matplotlib's drawing of a layout on one pair of axes."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from pyl1kde._infer.fit import Fit
from pyl1kde._report import axes, polar, time_axes, view
from pyl1kde._report.choices import Choices
from pyl1kde._report.layers import Layer
from pyl1kde._report.layouts import Layout, lay_out, moved, round_a_circle
from pyl1kde._report.scales import is_timed
from pyl1kde._sample.data import Data
from pyl1kde._typing import Interval

# The fit behind each line that we drew, and whether its axes measure density or probability.
_DRAWN: WeakKeyDictionary[Line2D, tuple[Fit, bool]] = WeakKeyDictionary()
_DASHES: list[dict[str, Any]] = [{}, {"linestyle": "--"}, {"linestyle": ":"}]


def plot_fit(fit: Fit, ax: Axes | None, choices: Choices, style: dict[str, Any]) -> Axes:
    layout = layout_for(ax, [fit], [], choices)
    ax = (
        polar.new_axes()
        if polar.is_polar(ax, fit.data, choices) and ax is None
        else axes.new_axes(ax)
    )
    draw(ax, [fit], layout, choices, style)
    name_axes(ax, fit.data.names[0], layout)
    return ax


def layout_for(
    ax: Axes | None, fits: Sequence[Fit], groups: Sequence[str], choices: Choices
) -> Layout:
    """It comes before any figure is made, so that a refusal leaves no empty one behind."""
    log_x = choices.log or (ax is not None and ax.get_xscale() == "log")
    offset = time_axes.placed(ax, fits[0].data, _width(fits))
    limits = None
    if (
        ax is not None
        and ax.name != "polar"
        and not ax.get_autoscalex_on()
        and (min(ax.get_xlim()) > 0 or not log_x)
    ):
        limits = ax.get_xlim()[0] - offset, ax.get_xlim()[1] - offset
    return moved(lay_out(fits, groups, choices, log_x, limits), offset)


def _width(fits: Sequence[Fit]) -> float:
    return float(np.ptp(view.view(*fits))) if is_timed(fits[0].data) else np.inf


def _drawn(ax: Axes) -> list[tuple[Fit, bool]]:
    return [_DRAWN[line] for line in ax.lines if line in _DRAWN]


def draw(
    ax: Axes, fits: Sequence[Fit], layout: Layout, choices: Choices, style: dict[str, Any]
) -> list[Line2D]:
    """Densities and probabilities need an axis each. Whichever is drawn first has the left one."""
    if polar.is_polar(ax, fits[0].data, choices):
        return _draw_round(ax, fits[0].data, layout, style)
    earlier, layers, heights = _drawn(ax), layout.layers, layout.heights
    is_density = earlier[0][1] if earlier else layout.is_density
    any_curve, any_atoms = any(len(one.x) for one in layers), any(len(one.atoms) for one in layers)
    is_other = any_curve and is_density != layout.is_density
    curve_ax = axes.twin(ax, layout.height_label) if is_other else ax
    atom_ax = axes.twin(ax, view.ATOM_LABEL) if any_atoms and is_density else ax
    is_unused = not ax.has_data() and len(ax.get_shared_y_axes().get_siblings(ax)) == 1
    if choices.log:
        axes.make_log(ax, layout.limits)
    time_axes.mark(ax, fits[0].data, layout.offset)

    lines, is_shared = [], len(layers) > 1 and not choices.has_rows
    with axes.outside_autoscaling(ax, curve_ax, atom_ax):
        for fit, layer in zip(fits, layers, strict=True):
            look = _look(layer, style)
            # A curve on the second axis still needs a line on `ax`, for its colour and legend.
            on_ax = slice(0 if is_other else None)
            (line,) = ax.plot(layer.x[on_ax], layer.y[on_ax], **look)
            _DRAWN[line], color = (fit, is_density), line.get_color()
            if is_other:
                curve_ax.plot(layer.x, layer.y, **look)[0].set_color(color)
            _draw_areas(curve_ax, layer, color, color if is_shared else "0.35")
            _draw_atoms(atom_ax, layer, color)
            _draw_along_the_base(ax, layer, color)
            lines.append(line)

    axes.make_room(ax, "x", [x + layout.offset for x in axes.extent(fits, ax.get_xscale())])
    if choices.has_rows:
        ax.set_yticks([one.base for one in layers], [axes.literal(one.label) for one in layers])
        ax.set(ylim=(heights.floor, heights.top), axisbelow=True)
        ax.grid(axis="y", color="0.88", linewidth=0.6)
        return lines
    if heights.log and is_unused and ax.get_autoscaley_on():
        ax.set_yscale("log")
    _stand_on_zero(curve_ax if any_curve else atom_ax, [heights.floor, heights.top])
    if atom_ax is not ax:
        atom_ax.set(yticks=np.linspace(0, 1, 6), ylim=(0, view.ATOM_CEILING))
    elif not is_density:
        _stand_on_zero(ax, [mass for layer in layers for mass in layer.masses])
    return lines


def _look(layer: Layer, style: dict[str, Any]) -> dict[str, Any]:
    named = {"label": axes.literal(layer.label)} if layer.label else {}
    return _DASHES[layer.dash] | named | normalize_kwargs(style, Line2D)


def _draw_round(ax: Axes, data: Data, layout: Layout, style: dict[str, Any]) -> list[Line2D]:
    assert data.circle is not None
    lines = []
    for layer in round_a_circle(layout, data.circle).layers:
        lines += ax.plot(layer.x, layer.y, **_look(layer, style))
        color = lines[-1].get_color()
        _draw_areas(ax, layer, color, color if len(layout.layers) > 1 else "0.35")
        _draw_atoms(ax, layer, color)
        _draw_along_the_base(ax, layer, color, (0.96, 1))
    polar.mark(ax, data, layout)
    return lines


def name_axes(ax: Axes, name: str, layout: Layout) -> None:
    if ax.name == "polar":
        label = f"{name} (radius: {layout.height_label.lower()})"
        ax.set_xlabel(ax.get_xlabel() or axes.literal(label))
        ax.set_title(layout.caption or ax.get_title("right"), loc="right", size="small")
        return
    time_axes.keep_to_the_calendar(ax)
    axes.label(ax, "x", name, lambda: [fit for fit, _ in _drawn(ax)])
    label = view.height_label(layout.height_label, ax.get_yscale() == "log")
    ax.set_ylabel(ax.get_ylabel() or label)
    if layout.caption:
        ax.set_title(layout.caption, loc="right", size="small")


def _stand_on_zero(ax: Axes, heights: list[float]) -> None:
    ax.lines[-1].sticky_edges.y.append(0)
    axes.make_room(ax, "y", [0, *heights])


def _draw_areas(ax: Axes, layer: Layer, color: Any, data_color: Any) -> None:
    for x, lower, upper, opacity, is_data in layer.areas:
        face = to_rgba(data_color if is_data else color, opacity)
        edge = to_rgba(data_color, 0.8)
        ax.fill_between(x, lower, upper, facecolor=face, edgecolor=edge, linewidth=0.6 * is_data)


def _draw_atoms(ax: Axes, layer: Layer, color: Any) -> None:
    if len(layer.atoms):
        ax.vlines(layer.atoms, layer.base, layer.masses, color=color, linewidth=1.5)
        ax.plot(layer.atoms, layer.masses, "o", color=color, markersize=5)
    for note, x, y in zip(layer.notes, layer.atoms, layer.masses, strict=False):
        ax.annotate(note, (x, y), (5, 1), textcoords="offset points", size="small")


def _draw_along_the_base(ax: Axes, layer: Layer, color: Any, rug: Interval = (0, 0.025)) -> None:
    if len(layer.marks):
        look: dict[str, Any] = {"color": color, "linewidth": 0.6, "alpha": layer.opacity}
        ax.vlines(layer.marks, *rug, transform=ax.get_xaxis_transform(), **look)
    if len(layer.quartiles):
        low, median, high = layer.quartiles
        ax.hlines(layer.base, low, high, color="0.15", linewidth=2.5, zorder=3)
        ax.scatter(median, layer.base, 20, "white", edgecolors="0.15", zorder=4)
