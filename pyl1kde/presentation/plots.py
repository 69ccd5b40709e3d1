"""Plots of one fit."""

from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from pyl1kde._typing import Floats, Function, Interval
from pyl1kde.presentation.wording import family_of
from pyl1kde.sample import Sample
from pyl1kde.transforms import Identity

if TYPE_CHECKING:
    from pyl1kde.results import L1KDEResults

_GREY = "0.8"


def literal(text: object) -> str:
    """Keep Matplotlib from reading a name as mathematics."""
    return str(text).replace("$", r"\$")


def new_axes(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def view(res: "L1KDEResults") -> Interval:
    """The stretch worth drawing: the bulk, each substantial mode, and the atoms."""
    places = res.distribution.places
    if (estimate := res.distribution.continuous) is None:
        return float(places[0]), float(places[-1])
    with np.errstate(all="ignore"):
        levels = estimate.ppf(np.linspace(0, 1, 2001)[1:-1])
        mass_per_width = 0.02 / (levels[40:] - levels[:-40])
    q1, q3 = levels[499], levels[1499]
    crowded = np.flatnonzero(mass_per_width * (q3 - q1) > 0.02)
    low = min(q1 - 5 * (q3 - q1), levels[crowded[0]] - (q3 - q1))
    high = max(q3 + 5 * (q3 - q1), levels[crowded[-1] + 40] + (q3 - q1))
    # A tail that is cut off anyway need not leave an empty stretch before the cut.
    inside = levels[(levels >= low) & (levels <= high)]
    return float(np.append(places, inside[0]).min()), float(np.append(places, inside[-1]).max())


def curve_points(res: "L1KDEResults", limits: Interval) -> Floats:
    return np.union1d(res.support, np.clip(np.linspace(*limits, 400), *res.support[[0, -1]]))


def frame_view(ax: Axes, fits: "list[L1KDEResults]", name: str) -> None:
    """Set limits, scales and labels so that the bulk of every fit can be seen."""
    lows, highs = zip(*map(view, fits), strict=True)
    margin = 0.04 * (max(highs) - min(lows))
    low, high = min(lows) - margin, max(highs) + margin
    ax.set_xlim(low, high)
    hidden = max(res.cdf(low) + res.sf(high) for res in fits)
    remark = f"  ({hidden:.1%} of the mass lies beyond the axis)" if hidden >= 0.001 else ""
    ax.set_xlabel(literal(name) + remark)

    curves = [res.distribution.continuous for res in fits if res.distribution.continuous]
    if not curves:
        ax.set_ylabel("Probability")
        ax.set_ylim(bottom=0)
        return
    ax.set_ylabel("Density")
    heights = np.array(
        [res.pdf(_bulk(res)) for res in fits if res.distribution.continuous is not None]
    )
    peak, typical = heights.max(), np.quantile(heights, 0.3)
    # Under a spike, most of the mass would lie flat along the axis.
    if typical < 0.02 * peak:
        ax.set_yscale("log")
        ax.set_ylim(max(np.quantile(heights, 0.08), 1e-3 * typical) / 10, 2 * peak)
        ax.set_ylabel("Density (log scale)")
    else:
        ax.set_ylim(0, max(1.06 * peak, min(ax.get_ylim()[1], 1.5 * peak)))


@np.errstate(all="ignore")
def _bulk(res: "L1KDEResults") -> Floats:
    assert res.distribution.continuous is not None
    return res.distribution.continuous.ppf(np.linspace(0.002, 0.998, 499))


def draw_fit(ax: Axes, atom_ax: Axes | None, res: "L1KDEResults", style: dict[str, Any]) -> Any:
    """Draw the curve and the atoms in one colour, and return the line that stands for them."""
    x = np.empty(0) if res.distribution.continuous is None else curve_points(res, view(res))
    (line,) = ax.plot(x, res.pdf(x), **style)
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
    twin.set_ylabel("Probability of an atom (dots)")
    twin.set_ylim(0, 1.15 * max(max(res.atoms.values(), default=0) for res in fits))
    return twin


def plot_density(res: "L1KDEResults", ax: Axes | None, rug: bool, style: dict[str, Any]) -> Axes:
    ax = new_axes(ax)
    earlier = ax.viewLim.frozen() if ax.has_data() else None
    line = draw_fit(ax, atom_axes(ax, [res]), res, style)
    if rug and res.distribution.continuous is not None:
        sample = res.model.sample
        marks = sample.quantile((np.arange(min(len(sample), 1000)) + 0.5) / min(len(sample), 1000))
        ax.vlines(
            np.unique(marks),
            0,
            0.025,
            transform=ax.get_xaxis_transform(),
            color=line.get_color(),
            linewidth=0.6,
            alpha=0.4,
        )
    frame_view(ax, [res], res.model.endog_names)
    if earlier is not None:
        ax.set_xlim(min(earlier.x0, ax.get_xlim()[0]), max(earlier.x1, ax.get_xlim()[1]))
        ax.set_ylim(top=max(earlier.y1, ax.get_ylim()[1]))
    return ax


def plot_diagnostics(res: "L1KDEResults") -> Figure:
    estimate = res.distribution.continuous
    if estimate is None:
        raise ValueError("the data are discrete, so there is no smoothing to diagnose; use plot()")
    is_mapped = family_of(estimate.transform) != Identity()
    has_criterion = len(res.selection.candidates) > 0
    count = 1 + is_mapped + has_criterion
    figure, axes = plt.subplots(
        1, count, figsize=(4.4 * count, 3.6), layout="constrained", squeeze=False
    )
    first, last = axes[0, 0], axes[0, -1]
    sample = res.model.sample
    rest = sample.subset(~np.isin(sample.values, res.distribution.places))

    plot_density(res, first, False, {})
    _histogram(first, rest, lambda x: x, view(res), res.distribution.share)
    first.set_title("On the data's scale")
    if is_mapped:
        with np.errstate(all="ignore"):
            low, high = estimate.curve.ppf(np.array([0.0005, 0.9995]))
            _histogram(axes[0, 1], rest, estimate.transform.forward, (low, high), 1.0)
        axes[0, 1].plot(estimate.curve.knots, estimate.curve.heights)
        axes[0, 1].set(xlim=(low, high), ylabel="Density", title="On the mapped scale")
        axes[0, 1].set_xlabel(literal(estimate.transform.formula()))
    if has_criterion:
        _criterion(last, res)
    return figure


def _histogram(
    ax: Axes, sample: Sample, increasing: Function, limits: Interval, share: float
) -> None:
    edges = np.linspace(*limits, int(np.clip(3 * sample.size ** (1 / 3), 8, 80)) + 1)
    mass, _ = np.histogram(increasing(sample.values), edges, weights=sample.mass)
    ax.stairs(share * mass / np.diff(edges), edges, fill=True, color=_GREY, zorder=0)


def _criterion(ax: Axes, res: "L1KDEResults") -> None:
    selection = res.selection
    ax.loglog(selection.candidates, selection.distances, ".-", label="Yatracos distance")
    ax.axhline(selection.noise, color="0.5", linestyle=":", label="Sampling noise")
    ax.axvline(selection.bandwidth, color="C3", label=f"Chosen: {selection.bandwidth:.3g}")
    ax.set(xlabel="Bandwidth", ylabel="Distance", title="Choice of bandwidth")
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.legend(frameon=False)
