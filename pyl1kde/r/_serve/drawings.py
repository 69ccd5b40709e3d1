"""Operations for R that lay out a plot, so that R has only to draw it."""

from itertools import combinations
from typing import Any

import numpy as np

from pyl1kde._report import layouts, legends, scales, view
from pyl1kde._report.choices import read_choices
from pyl1kde._report.joint_view import JointView, read_levels
from pyl1kde._store.plans import Plain, read_pair, read_texts
from pyl1kde._typing import Floats
from pyl1kde.r._serve.fits import restore
from pyl1kde.r._serve.wire import whole


def lay_out(
    states: list[Plain],
    name: str,
    groups: Any,
    by: str | None,
    options: Plain,
    xlim: Floats | None,
    ylim: Floats | None,
    log: str | None,
    polar: bool = False,
) -> Plain:
    """`log` names the log axes, as in R. With None, a spike gets a log axis of heights."""
    fits, labels = (
        [restore(state) for state in states],
        [] if groups is None else read_texts(groups),
    )
    choices = read_choices(is_grouped=bool(labels), **options | {"rng": whole(options["rng"])})
    if choices.has_rows and "y" in (log or ""):
        raise ValueError(f"ridges and violins have no axis of heights to make log; got log={log!r}")
    log_x = choices.log or "x" in (log or "")
    if log_x and xlim is not None and min(xlim) <= 0:
        raise ValueError(f"xlim must be positive on a log axis; got {xlim!r}")
    layout = layouts.lay_out(
        fits, labels, choices, log_x, None if xlim is None else read_pair(xlim)
    )
    floor, top, is_spike = layout.heights
    data = fits[0].data
    dial: Plain | None = None
    if polar and data.circle and choices.curve == "density" and choices.arrangement == "overlay":
        layout, log = layouts.round_a_circle(layout, data.circle), ""
        places = scales.ticks(data, data.circle)[:-1]
        dial = {"angles": data.circle.radians(places), "in_radians": scales.is_in_radians(data)}
        # R's PDF device has no Greek.
        dial["labels"] = [scales.tick_label(data, at).replace("π", " pi") for at in places]
    log = "x" * log_x + "y" * (is_spike if log is None else "y" in log)
    if not choices.has_rows:
        floor, top = (floor, 2 * top) if "y" in log else (0, 1.06 * top)
    heights = (floor, top) if ylim is None else read_pair(ylim)
    has_atoms = any(len(layer.atoms) for layer in layout.layers)
    return {
        "xlim": np.array(layout.limits),
        "xlabel": view.axis_label(fits, name, layout.limits),
        "ylim": heights,
        "ylabel": view.height_label(layout.height_label, "y" in log),
        "log": log,
        "round": dial,
        "layers": layout.layers,
        "has_rows": choices.has_rows,
        "is_density": layout.is_density,
        "grid": layouts.facet_grid(len(fits)),
        "legend": dict(zip(("title", "labels"), legends.entries(layout, by or ""), strict=True)),
        "most_columns": legends.MOST_COLUMNS,
        "envelope": legends.envelope(layout, layout.limits, heights, log) if labels else None,
        "caption": layout.caption,
        "atom_label": view.ATOM_LABEL if layout.is_density and has_atoms else None,
        "atom_ceiling": view.ATOM_CEILING,
    }


def place_legend(envelope: Floats, sizes: Floats) -> legends.Place:
    """`sizes` has a row with the legend's width and height for each number of columns."""
    return legends.place(envelope, map(read_pair, sizes))


@np.errstate(all="ignore")
def tabulate(state: Plain) -> Plain:
    """The curve over a plot's view and the central 99% that the data reach, and every atom."""
    fit = restore(state)
    low, high = fit.data.circle or view.reach(fit)
    x = view.curve_points(fit, (low, high))
    x = np.union1d(x[(low <= x) & (x <= high)], fit.distribution.places)
    return {"x": x, "density": fit.pdf(x), "probability": fit.distribution.pmf(x)}


def lay_out_joint(state: Plain, levels: Floats, log: str) -> Plain:
    seen = JointView(restore(state), tuple(axis for axis in (0, 1) if "xy"[axis] in log))
    shares = read_levels(levels)

    def side(axis: int) -> Plain:
        x, density = seen.curve(axis)
        margin = seen.margins[axis].distribution
        drawn = {"x": x, "y": density, "atoms": margin.places, "masses": margin.masses}
        return drawn | {"limits": seen.limits[axis], "points": seen.points[axis]}

    def pair(across: int, up: int) -> Plain:
        x, y, heights, cuts = seen.contours(across, up, shares)
        drawn: Plain = {"x": x, "y": y, "heights": heights, "levels": cuts}
        drawn["violins"] = [dict(zip("xy", each, strict=True)) for each in seen.violins(across, up)]
        drawn["discs"] = dict(zip(("x", "y", "mass"), seen.discs(across, up), strict=True))
        return drawn | {"across": across, "up": up}

    axes = range(len(seen.limits))
    return {
        "shares": shares,
        "opacity": seen.opacity,
        "sides": list(map(side, axes)),
        "pairs": [pair(*two) for two in combinations(axes, 2)],
    }


OPERATIONS = lay_out, place_legend, tabulate, lay_out_joint
