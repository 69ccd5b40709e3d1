"""Matplotlib's drawing of groups: on one pair of axes with a legend, in rows, or in facets."""

from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.records import GroupedFit
from pyl1kde._report import axes, legends, polar, view
from pyl1kde._report.choices import Choices
from pyl1kde._report.layouts import Layout, facet_grid
from pyl1kde._report.plots import draw, layout_for, name_axes
from pyl1kde._report.wording import group_name
from pyl1kde._typing import Interval

_LOCATIONS: dict[str, Any] = {
    height + side: f"{upright} {side or 'center'}"
    for height, upright in (("top", "upper"), ("bottom", "lower"))
    for side in ("left", "right", "")
}


def plot_groups(
    record: GroupedFit[Fit], ax: Any, choices: Choices, style: dict[str, Any]
) -> Axes | NDArray[Any]:
    fits, groups = list(record.members.values()), list(map(group_name, record.members))
    if choices.arrangement == "facet":
        return _plot_facets(record.name, fits, groups, ax, choices, style)
    if not (ax is None or isinstance(ax, Axes)):
        raise TypeError(f'ax must be one Axes, unless kind="facet"; got {type(ax).__name__}')
    layout = layout_for(ax, fits, groups, choices)
    if ax is None and choices.has_rows:
        width, height = plt.rcParams["figure.figsize"]
        size = width, max(height, min(1 + 0.35 * len(fits), 40))
        ax = plt.subplots(figsize=size, layout="constrained")[1]
    is_polar = polar.is_polar(ax, fits[0].data, choices)
    panel = polar.new_axes() if is_polar and ax is None else axes.new_axes(ax)
    lines = draw(panel, fits, layout, choices, style)
    name_axes(panel, record.name, layout)
    if choices.has_rows:
        panel.set_ylabel(panel.get_ylabel() or axes.literal(record.by))
    elif is_polar:
        title, labels = legends.entries(layout, record.by)
        look: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.05, 1), "frameon": False}
        names = list(map(axes.literal, labels))
        panel.legend(lines[: len(names)], names, title=axes.literal(title), **look)
    else:
        _add_legend(panel, lines, record.by, layout)
    return panel


def _add_legend(ax: Axes, lines: list[Line2D], by: str, layout: Layout) -> None:
    title, labels = legends.entries(layout, by)
    names, lines = list(map(axes.literal, labels)), lines[: len(labels)]
    look: dict[str, Any] = {"title": axes.literal(title), "frameon": False, "columnspacing": 1}
    if len(names) > 6:
        look |= {"fontsize": "small", "labelspacing": 0.3}

    def sizes() -> Iterator[Interval]:
        for columns in range(1, min(legends.MOST_COLUMNS, len(names)) + 1):
            box = Legend(ax, lines, names, loc="center", ncols=columns, **look).get_window_extent()
            yield box.width / ax.bbox.width, box.height / ax.bbox.height

    log = "x" * (ax.get_xscale() == "log") + "y" * (ax.get_yscale() == "log")
    marks = legends.envelope(layout, ax.get_xlim(), ax.get_ylim(), log)
    position, columns, stretch = legends.place(marks, sizes())
    ax.legend(lines, names, loc=_LOCATIONS[position], ncols=columns, **look)
    if stretch > 1 and ax.get_autoscaley_on():
        if not layout.is_density and "y" not in log:
            ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= 1])
        axes.make_room(ax, "y", [_height_at(ax, stretch)])
        for other in axes.twins(ax):
            other.set_ylim(top=_height_at(other, stretch))


def _height_at(ax: Axes, fraction: float) -> float:
    return float((ax.transAxes + ax.transData.inverted()).transform((0, fraction))[1])


def _plot_facets(
    name: str,
    fits: Sequence[Fit],
    groups: Sequence[str],
    given: Any,
    choices: Choices,
    style: dict[str, Any],
) -> NDArray[Any]:
    cells = [] if given is None else list(np.ravel(given))
    if given is not None and (len(cells) < len(fits) or not isinstance(cells[0], Axes)):
        raise ValueError(
            f'ax must hold an Axes for each of the {len(fits)} groups with kind="facet", or be '
            f"None; got {len(cells)} {type(cells[0]).__name__ if cells else 'Axes'}"
        )
    layout = layout_for(cells[0] if cells else None, fits, groups, choices)
    cells = cells[: len(fits)] or _new_facets(len(fits), layout, bool(fits[0].data.circle))
    for place, (cell, fit, layer) in enumerate(zip(cells, fits, layout.layers, strict=True)):
        own = layout._replace(layers=[layer])
        draw(cell, [fit], own, choices, {"color": f"C{place}"} | normalize_kwargs(style, Line2D))
        cell.set_title(axes.literal(layer.label), size="medium")
    if given is None:
        _name_facets(cells, name, fits, layout)
    else:
        for place, cell in enumerate(cells):
            name_axes(cell, name, layout._replace(caption=""))
            if place == 0 and layout.caption:
                cell.set_title(f"{layout.caption}\n{cell.get_title()}", size="small")
    return np.array(cells)


def _new_facets(count: int, layout: Layout, is_polar: bool) -> list[Axes]:
    rows, columns = facet_grid(count)
    size = 1.2 + 2.3 * columns, 1 + 1.8 * rows
    kind: dict[str, Any] = {"sharex": True, "sharey": True}
    if is_polar:
        size, kind = (1 + 2.8 * columns, 0.5 + 2.8 * rows), {"subplot_kw": {"projection": "polar"}}
    grid = plt.subplots(rows, columns, figsize=size, layout="constrained", **kind)
    cells = list(np.ravel(grid[1]))
    for spare in cells[count:]:
        spare.remove()
    for lowest in cells[count - columns : count]:
        lowest.tick_params(labelbottom=True)
    if layout.heights.log and not is_polar:
        cells[0].set_yscale("log")
    return cells[:count]


def _name_facets(cells: list[Axes], name: str, fits: Sequence[Fit], layout: Layout) -> None:
    """Name each axis once, at the figure's edge."""
    figure, (_, columns) = cells[0].figure, facet_grid(len(cells))
    label = axes.full_label(cells[0], fits, name, cells[0].get_xlim())
    figure.supxlabel(axes.literal(label), size="medium")
    figure.supylabel(
        view.height_label(layout.height_label, cells[0].get_yscale() == "log"), size="medium"
    )
    if layout.caption:
        figure.suptitle(layout.caption, x=0.99, ha="right", size="small")
    for start in range(0, len(cells), columns):
        of_atoms = [other for cell in cells[start : start + columns] for other in axes.twins(cell)]
        for other in of_atoms:
            is_last = other is of_atoms[-1]
            other.set_ylabel("Atom's probability" * is_last)
            other.tick_params(labelright=is_last)
