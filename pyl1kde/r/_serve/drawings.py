"""Operations for R that lay out a plot, so that R has only to draw it."""

from itertools import combinations

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._report import view
from pyl1kde._report.joint_view import JointView, read_levels
from pyl1kde._store.plans import Plain, read_pair
from pyl1kde._typing import Floats, Interval
from pyl1kde.r._serve.fits import restore
from pyl1kde.r._serve.wire import whole


def lay_out(
    states: list[Plain],
    name: str,
    xlim: Interval | None,
    log: str | None,
    band: str | None,
    rng: float,
) -> Plain:
    """`log` names the log axes, as in R. With None, a spike gets a log axis of heights."""
    fits, log_x = [restore(state) for state in states], "x" in (log or "")
    limits = _padded(view.view(*fits, log=log_x), log_x) if xlim is None else xlim
    layers = [_layer(fit, limits, log_x, band, whole(rng)) for fit in fits]
    drawn = np.concatenate([layer.get("upper", layer["y"]) for layer in layers])
    heights = view.Heights.around(fits, np.nanmax(drawn, initial=0))
    log = "y" * heights.log if log is None else log
    is_density = any(map(view.has_curve, fits))
    has_atoms = any(fit.distribution.atoms for fit in fits)
    return {
        "xlim": limits,
        "xlabel": view.axis_label(fits, name, limits),
        "ylim": (heights.floor, 2 * heights.top) if "y" in log else (0, 1.06 * heights.top),
        "ylabel": view.height_label(is_density, "y" in log),
        "log": log,
        "layers": layers,
        "caption": view.band_caption(band) if band and is_density else None,
        "atom_label": view.ATOM_LABEL if is_density and has_atoms else None,
        "atom_ceiling": view.ATOM_CEILING,
    }


def _padded(limits: Interval, log: bool) -> Interval:
    ends = np.log(limits) if log else np.array(limits)
    ends += 0.04 * (np.ptp(ends) or 1) * np.array([-1, 1])
    return read_pair(np.exp(ends) if log else ends)


def _layer(fit: Fit, limits: Interval, log_x: bool, band: str | None, rng: int) -> Plain:
    least, places = 0 if log_x else -np.inf, fit.distribution.places
    x = view.curve_points(fit, limits)
    x, atoms = x[x > least], places[places > least]
    layer: Plain = {
        "x": x,
        "y": fit.pdf(x),
        "atoms": atoms,
        "masses": fit.distribution.masses[places > least],
    }
    if len(x):
        marks, layer["opacity"] = view.rug_marks(fit)
        layer["marks"] = marks[marks > least]
        if band is not None:
            layer["lower"], layer["upper"] = view.band_limits(fit, x, band, rng)
    return layer


@np.errstate(all="ignore")
def tabulate(state: Plain) -> Plain:
    """The curve over a plot's view and the central 99% that the data reach, and every atom."""
    fit = restore(state)
    central = fit.distribution.ppf(np.array([0.005, 0.995]))
    if not fit.data.is_removed:
        central = central.clip(*fit.data.sample.ends)
    low, *_, high = sorted([*central, *view.view(fit)])
    x = view.curve_points(fit, (low, high))
    x = np.union1d(x[(low <= x) & (x <= high)], fit.distribution.places)
    return {"x": x, "density": fit.pdf(x), "probability": fit.distribution.pmf(x)}


def lay_out_joint(state: Plain, levels: Floats, log: str) -> Plain:
    seen = JointView(restore(state), tuple(axis for axis in (0, 1) if "xy"[axis] in log))
    shares = read_levels(levels)

    def side(axis: int) -> Plain:
        x, density = seen.curve(axis)
        return {"limits": seen.limits[axis], "points": seen.points[axis], "x": x, "y": density}

    def pair(across: int, up: int) -> Plain:
        x, y, heights, cuts = seen.contours(across, up, shares)
        return {"across": across, "up": up, "x": x, "y": y, "heights": heights, "levels": cuts}

    axes = range(len(seen.limits))
    return {
        "shares": shares,
        "opacity": seen.opacity,
        "sides": list(map(side, axes)),
        "pairs": [pair(*two) for two in combinations(axes, 2)],
    }


OPERATIONS = lay_out, tabulate, lay_out_joint
