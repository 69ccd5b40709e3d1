"""The diagnostic plot: the fit over its data on both scales, and the Yatracos criterion."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from pyl1kde._fit.plan import goes_round
from pyl1kde._infer.fit import Fit
from pyl1kde._report.axes import literal
from pyl1kde._report.choices import Choices
from pyl1kde._report.layers import bin_count
from pyl1kde._report.plots import plot_fit
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Function, Interval
from pyl1kde.transforms import Identity
from pyl1kde.transforms.base import family_of


def plot_diagnostics(fit: Fit) -> Figure:
    estimate, transform = fit.distribution.continuous, fit.plan.transform
    if estimate is None:
        raise ValueError("the data are discrete, so there is no smoothing to diagnose; use plot()")
    rest = fit.plan.read(fit.data.sample).spread
    is_mapped = family_of(transform) != Identity() and (
        goes_round(transform) or not fit.data.circle
    )
    has_criterion = len(fit.plan.selection.candidates) > 0
    count = 1 + is_mapped + has_criterion
    figure, axes = plt.subplots(
        1, count, figsize=(4.4 * count, 3.6), layout="constrained", squeeze=False
    )
    first, last = axes[0, 0], axes[0, -1]

    plot_fit(fit, first, Choices(hist=True), {})
    first.set_title("On the data's scale")
    if is_mapped:
        with np.errstate(all="ignore"):
            low, high = transform.forward(estimate.ppf(np.array([0.0005, 0.9995])))
            _histogram(axes[0, 1], rest, transform.forward, (low, high))
            x, heights, *_ = estimate.profile
            axes[0, 1].plot(transform.forward(x), heights / np.exp(transform.log_slope(x)))
        axes[0, 1].set(xlim=(low, high), ylabel="Density", title="On the mapped scale")
        axes[0, 1].set_xlabel(literal(transform.formula()))
    if has_criterion:
        _criterion(last, fit)
    return figure


def _histogram(ax: Axes, sample: Sample, increasing: Function, limits: Interval) -> None:
    edges = np.linspace(*limits, bin_count(sample) + 1)
    mass, _ = np.histogram(increasing(sample.values), edges, weights=sample.mass)
    ax.stairs(mass / np.diff(edges), edges, fill=True, fc="0.9", ec="0.5", lw=0.6, zorder=0)


def _criterion(ax: Axes, fit: Fit) -> None:
    selection = fit.plan.selection
    ax.loglog(selection.candidates, selection.distances, ".-", label="Yatracos distance")
    ax.axhline(selection.noise, color="0.5", linestyle=":", label="Sampling noise")
    ax.axvline(selection.bandwidth, color="C3", label=f"Chosen: {selection.bandwidth:.3g}")
    ax.set(xlabel="Bandwidth", ylabel="Distance", title="Choice of bandwidth")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_minor_formatter(NullFormatter())
    ax.legend(framealpha=1)
