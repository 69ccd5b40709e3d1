"""Contours of a joint density, and a pairs plot for more than two variables."""

from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from pyl1kde._typing import Floats, Interval
from pyl1kde.inputs import as_floats, as_share
from pyl1kde.joint.estimate.mapped import JointEstimate
from pyl1kde.joint.fitting import carry_out_joint
from pyl1kde.joint.kernels import get_joint_kernel, is_gaussian
from pyl1kde.presentation.plots import curve_points, literal, new_axes, view

if TYPE_CHECKING:
    from pyl1kde.joint.results import JointResults
    from pyl1kde.results import L1KDEResults

_MOST_POINTS = 2000


@np.errstate(all="ignore")
def plot_joint(
    res: "JointResults", ax: Axes | None, levels: Any, points: bool, style: dict[str, Any]
) -> Any:
    shares = sorted({as_share(p, "levels") for p in as_floats(levels, "levels").ravel().tolist()})
    names = res.model.endog_names
    if ax is not None and len(names) > 2:
        raise ValueError(f"ax is for two variables; a pairs plot of {len(names)} makes its own")
    margins = [res.marginal(axis) for axis in range(len(names))]
    limits = [_limits(margin) for margin in margins]
    ticks = [_ticks(margin, ends) for margin, ends in zip(margins, limits, strict=True)]
    cloud = res.model.cloud
    shown = cloud.points[:, np.unique(cloud.pick((np.arange(_MOST_POINTS) + 0.5) / _MOST_POINTS))]

    def draw_pair(ax: Axes, estimate: JointEstimate, across: int, up: int) -> Any:
        if points:
            alpha = min(0.6, 12 / shown.shape[1] ** 0.5)
            ax.scatter(shown[across], shown[up], s=6, color="0.45", alpha=alpha, linewidths=0)
        contours = _draw_contours(ax, estimate, ticks[across], ticks[up], shares, style)
        ax.set(xlim=limits[across], ylim=limits[up])
        return contours

    if len(names) == 2:
        ax = new_axes(ax)
        _legend(ax, draw_pair(ax, res.estimate, 0, 1), shares)
        ax.set(xlabel=literal(names[0]), ylabel=literal(names[1]))
        return ax

    figure, axes = _pairs_grid(names)
    whole = _with_gaussian_kernel(res)
    for across, up in combinations(range(len(names)), 2):
        contours = draw_pair(axes[up, across], whole.marginal([across, up]), across, up)
    for margin, ends, cell in zip(margins, limits, axes.diagonal(), strict=True):
        x = curve_points(margin, ends)
        cell.plot(x, margin.pdf(x), color="C0")
        cell.set(xlim=ends, ylim=(0, None), yticks=[])
    _legend(figure, contours, shares, loc="upper right")
    return axes


def _limits(margin: "L1KDEResults") -> Interval:
    low, high = view(margin)
    return low - 0.03 * (high - low), high + 0.03 * (high - low)


def _ticks(margin: "L1KDEResults", limits: Interval) -> Floats:
    """Grid lines that are even in length and also in mass, so that narrow peaks are resolved."""
    x = np.union1d(np.linspace(*limits, 90), margin.ppf(np.linspace(0.002, 0.998, 90)))
    return np.asarray(x[(x >= limits[0]) & (x <= limits[1])])


def _draw_contours(
    ax: Axes,
    estimate: JointEstimate,
    x: Floats,
    y: Floats,
    shares: list[float],
    style: dict[str, Any],
) -> Any:
    grid = np.array(np.meshgrid(x, y))
    heights = np.exp(estimate.logpdf(grid.reshape(2, -1))).reshape(grid.shape[1:])
    # Flat tops can give two shares one height, which Matplotlib refuses.
    levels = [estimate.hdr_level(p) * (1 + 1e-9 * k) for k, p in enumerate(reversed(shares))]
    if not {"colors", "cmap"} & set(style):
        style = {"colors": plt.colormaps["viridis"](np.linspace(0.75, 0, len(shares))), **style}
    return ax.contour(x, y, heights, levels=levels, **style)


def _legend(owner: Any, contours: Any, shares: list[float], **options: Any) -> None:
    lines, labels = contours.legend_elements()[0][::-1], [f"{100 * p:g}%" for p in shares]
    owner.legend(lines, labels, title="Mass enclosed", frameon=False, **options)


def _pairs_grid(names: list[str]) -> tuple[Any, Any]:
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


def _with_gaussian_kernel(res: "JointResults") -> JointEstimate:
    """Only the Gaussian kernel's pairs have a closed form. Another's are close, at the same H."""
    if is_gaussian(res.plan.kernel):
        return res.estimate
    plan = replace(res.plan, kernel=get_joint_kernel("gaussian", len(res.bw)))
    return carry_out_joint(plan, res.model)
