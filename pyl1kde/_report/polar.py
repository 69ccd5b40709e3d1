"""Matplotlib's drawing of a layout round a circle."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.projections.polar import PolarAxes
from matplotlib.ticker import MaxNLocator

from pyl1kde._report import scales
from pyl1kde._report.choices import Choices
from pyl1kde._report.layouts import Layout
from pyl1kde._sample.data import Data


def is_polar(ax: Axes | None, data: Data, choices: Choices) -> bool:
    """A periodic density goes round, unless it is given plain axes."""
    is_density = choices.curve == "density" and not choices.has_rows
    if ax is not None and ax.name == "polar" and not (data.circle and is_density):
        raise ValueError("ax is polar, which suits only the density of a fit with a period")
    return bool(data.circle and is_density and (ax is None or ax.name == "polar"))


def new_axes() -> Axes:
    return plt.subplots(subplot_kw={"projection": "polar"}, layout="constrained")[1]


def mark(ax: Axes, data: Data, layout: Layout) -> None:
    """Radians run anticlockwise from the right; anything else runs as a compass or a clock does."""
    assert data.circle is not None
    assert isinstance(ax, PolarAxes)
    if not scales.is_in_radians(data):
        ax.set_theta_zero_location("N")
        ax.set_theta_direction(-1)
    places = scales.ticks(data, data.circle)[:-1]
    angles = data.circle.radians(places) % (2 * np.pi)
    ax.set_xticks(angles, [scales.tick_label(data, at) for at in places])
    earlier = 0 if ax.get_autoscaley_on() else ax.get_ylim()[1]
    ax.set_ylim(0, max(1.08 * layout.heights.top, earlier))
    ax.yaxis.set_major_locator(MaxNLocator(3, prune="lower"))
    ax.yaxis.set_major_formatter("{x:.3g}")
    ax.tick_params(axis="y", labelsize="x-small", labelcolor="0.4")
    ax.grid(color="0.88")
    ax.set_axisbelow(True)
