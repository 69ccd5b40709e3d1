"""Drawing on Matplotlib axes that may be shared, in use, or rescaled afterwards."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from pyl1kde._infer.fit import Fit
from pyl1kde._report import time_axes
from pyl1kde._report.view import axis_label, view
from pyl1kde._typing import Interval


def literal(text: object) -> str:
    """Keep Matplotlib from reading a name as mathematics."""
    return str(text).replace("$", r"\$")


def new_axes(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def make_log(ax: Axes, limits: Interval) -> None:
    """Give x a log scale, with plain numbers where it spans too few powers of ten to name them."""
    if ax.get_xscale() != "log":
        ax.set_xscale("log")
        if limits[1] < 1e3 * limits[0]:
            subs = range(1, 10) if limits[1] < 10 * limits[0] else (1, 2, 5)
            ax.xaxis.set_major_locator(LogLocator(subs=subs))
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_formatter(NullFormatter())


@contextmanager
def outside_autoscaling(*axes: Axes) -> Iterator[None]:
    """What is drawn here does not move the limits, however far its tails run."""
    before = {ax: ax.dataLim.frozen() for ax in axes}
    yield
    for ax, limits in before.items():
        ax.dataLim = limits


def make_room(ax: Axes, side: Literal["x", "y"], values: Sequence[float]) -> None:
    """Ask the autoscaling for room, which leaves limits that the user has set alone."""
    ax.update_datalim([(value, value) for value in values], side == "x", side == "y")
    ax.autoscale_view()


def extent(fits: Sequence[Fit], scale: str) -> list[float]:
    """The ends of the view, and a positive lower end in case the user then makes the axis log."""
    low, high = view(*fits, log=scale == "log")
    positive = [fit for fit in fits if fit.at(fit.distribution.sf, 0.0) > 0.5]
    return (
        [low, high, view(*positive, log=True)[0]]
        if low <= 0 and positive and fits[0].data.has_zero
        else [low, high]
    )


def full_label(ax: Axes, fits: Sequence[Fit], name: str, limits: Interval) -> str:
    offsets = [time_axes.placed(ax, fit.data) for fit in fits]
    return axis_label(fits, time_axes.axis_name(ax, fits[0].data, name), limits, offsets)


def label(ax: Axes, side: Literal["x", "y"], name: str, fits: Callable[[], list[Fit]]) -> None:
    """Label an axis that has no label, and keep its note of hidden mass true as the limits move."""
    axis, written = ax.xaxis if side == "x" else ax.yaxis, ""

    def update(ax: Axes) -> None:
        nonlocal written
        if axis.get_label_text() == written and (drawn := fits()):
            low, high = axis.get_view_interval()
            written = literal(full_label(ax, drawn, name, (low, high)))
            axis.set_label_text(written)

    update(ax)
    ax.callbacks.connect(f"{side}lim_changed", update)


def twins(ax: Axes) -> list[Axes]:
    """The other axes that lie over `ax`."""
    siblings: list[Axes] = ax.get_shared_x_axes().get_siblings(ax)
    return [other for other in siblings if other is not ax and other.bbox.bounds == ax.bbox.bounds]


def twin(ax: Axes, ylabel: str) -> Axes:
    """The second vertical axis of `ax`, which is made only once."""
    for other in twins(ax):
        if other.get_label() == ylabel:
            return other
    current, other = ax.figure.gca(), ax.twinx()
    ax.figure.sca(current)
    other.set(label=ylabel, ylabel=ylabel)
    return other
