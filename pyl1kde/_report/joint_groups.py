"""The summary and the plot of joint fits by group."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.records import GroupedFit
from pyl1kde._report.joint_view import JointView, read_levels
from pyl1kde._report.rows import count_row, place
from pyl1kde._report.tables import TextSummary
from pyl1kde._report.wording import group_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def of_joint_groups(groups: GroupedFit[JointFit], name: str, title: str) -> TextSummary:
    notes = ["Each group has its own maps and bandwidths, and its own summary says more."]
    notes += [f"{group_name(g)} was not fitted: {why}." for g, why in groups.failures.items()]
    summary, fits = TextSummary(title, notes), groups.members
    total = sum(fit.data.nobs for fit in fits.values())
    summary.add_table([("Variables:", name), count_row(total, groups.dropped)])
    rows = [
        [
            group_name(group),
            f"{fit.data.nobs:,}",
            *(place(sample, float(sample.quantile(0.5))) for sample in fit.data.samples),
        ]
        for group, fit in fits.items()
    ]
    summary.add_table(rows, [groups.by, "n", *(f"Median {each}" for each in groups.data.names)])
    return summary


def plot_joint_groups(
    groups: GroupedFit[JointFit],
    ax: "Axes | None",
    levels: Any,
    points: bool,
    style: dict[str, Any],
) -> "Axes":
    from pyl1kde._report.axes import literal, make_room, new_axes, outside_autoscaling
    from pyl1kde._report.contours import draw_pair

    if len(names := groups.data.names) != 2:
        raise ValueError(f"groups are drawn together for 2 variables, not {len(names)}; plot each")
    ax, shares = new_axes(ax), read_levels(levels)
    logs = tuple(
        axis for axis, scale in enumerate((ax.get_xscale(), ax.get_yscale())) if scale == "log"
    )
    views = {group: JointView(fit, logs) for group, fit in groups.members.items()}
    with outside_autoscaling(ax):
        for group, seen in views.items():
            text = literal(f"{group_name(group)} (n = {groups.members[group].data.nobs:,})")
            colour = ax.plot([], [], label=text)[0].get_color()
            draw_pair(ax, seen, (0, 1), shares, points, {"colors": [colour], **style}, colour)
    across, up = np.hstack([seen.limits for seen in views.values()]).tolist()
    make_room(ax, "x", across)
    make_room(ax, "y", up)
    ax.set(xlabel=literal(names[0]), ylabel=literal(names[1]))
    enclosed = " and ".join(f"{100 * share:g}%" for share in shares)
    ax.legend(title=literal(f"{groups.by}, {enclosed}"), edgecolor="none")
    return ax
