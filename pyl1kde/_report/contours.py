"""Contours of a joint density, and a pairs plot for more than two variables."""

from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import QuadContourSet
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._report.axes import extent, label, literal, make_room, new_axes, outside_autoscaling
from pyl1kde._report.joint_view import JointView, read_levels


def plot_joint(
    fit: JointFit, ax: Axes | None, levels: Any, points: bool, style: dict[str, Any]
) -> Axes | NDArray[np.object_]:
    scales = () if ax is None else (ax.get_xscale(), ax.get_yscale())
    seen = JointView(fit, tuple(axis for axis, scale in enumerate(scales) if scale == "log"))
    shares, count = read_levels(levels), len(fit.data.names)
    if not {"colors", "cmap"} & set(style):
        style = {"colors": plt.colormaps["viridis"](np.linspace(0.75, 0, len(shares))), **style}

    if count == 2:
        ax = new_axes(ax)
        with outside_autoscaling(ax):
            _legend(ax, draw_pair(ax, seen, (0, 1), shares, points, style), shares)
        make_room(ax, "x", [*extent(seen.margins[:1], ax.get_xscale()), *seen.limits[0]])
        make_room(ax, "y", [*extent(seen.margins[1:], ax.get_yscale()), *seen.limits[1]])
        label(ax, "x", fit.data.names[0], lambda: seen.margins[:1])
        label(ax, "y", fit.data.names[1], lambda: seen.margins[1:])
        return ax
    if ax is not None:
        raise ValueError(f"ax is for two variables; the pairs plot of {count} makes its own figure")

    figure, axes = _pairs_grid(fit.data.names)
    contours = None
    for across, up in combinations(range(count), 2):
        drawn = draw_pair(axes[up, across], seen, (across, up), shares, points, style)
        contours = drawn or contours
        axes[up, across].set(xlim=seen.limits[across], ylim=seen.limits[up])
    for axis, cell in enumerate(axes.diagonal()):
        cell.plot(*seen.curve(axis), color="C0")
        margin = seen.margins[axis].distribution
        # An atom's stick is its probability, as a share of the panel's height.
        cell.vlines(margin.places, 0, margin.masses, transform=cell.get_xaxis_transform(), lw=2)
        cell.set(xlim=seen.limits[axis], ylim=(0, None), yticks=[])
    _legend(figure, contours, shares, loc="upper right")
    return axes


def draw_pair(
    ax: Axes,
    seen: JointView,
    pair: tuple[int, int],
    shares: list[float],
    points: bool,
    style: dict[str, Any],
    colour: Any = None,
) -> QuadContourSet | None:
    """A group's `colour` is for its points and atoms."""
    if points:
        x, y = seen.points[list(pair)]
        ax.scatter(x, y, s=6, color=colour or "0.45", alpha=seen.opacity, lw=0)
    for outline in seen.violins(*pair):
        ax.fill(*outline, color=colour or "C0", alpha=0.4, lw=0)
    x, y, masses = seen.discs(*pair)
    if len(masses):
        ax.scatter(x, y, s=600 * masses, color=colour or "C0", lw=0)
    x, y, heights, cuts = seen.contours(*pair, shares)
    return ax.contour(x, y, heights, levels=cuts[::-1], **style) if cuts else None


def _legend(owner: Any, contours: Any, shares: list[float], **options: Any) -> None:
    if contours is None:
        return
    lines, labels = contours.legend_elements()[0][::-1], [f"{100 * p:g}%" for p in shares]
    owner.legend(lines, labels, title="Mass enclosed", edgecolor="none", **options)


def _pairs_grid(names: tuple[str, ...]) -> tuple[Figure, NDArray[Any]]:
    count = len(names)
    side = min(2.3 * count, 13)
    figure, axes = plt.subplots(count, count, figsize=(side, side), layout="constrained")
    for (row, column), ax in np.ndenumerate(axes):
        ax.set_visible(column <= row)
        ax.tick_params(labelbottom=row == count - 1, labelleft=column == 0)
    for name, bottom, left in zip(names, axes[-1], axes[:, 0], strict=True):
        bottom.set_xlabel(literal(name))
        left.set_ylabel(literal(name))
    axes[0, 0].set_ylabel("Density")
    return figure, axes
