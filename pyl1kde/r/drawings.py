"""Operations for R that lay out a plot, so that R has only to draw it."""

from itertools import combinations

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.exchange import Plain, read_pair
from pyl1kde.joint.view import JointView, read_levels
from pyl1kde.presentation import view
from pyl1kde.r.fits import restore
from pyl1kde.r.wire import whole
from pyl1kde.results import L1KDEResults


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
    layers = [_layer(res, limits, log_x, band, whole(rng)) for res in fits]
    drawn = np.concatenate([layer.get("upper", layer["y"]) for layer in layers])
    heights = view.Heights.around(fits, np.nanmax(drawn, initial=0))
    log = "y" * heights.log if log is None else log
    is_density = any(map(view.has_curve, fits))
    return {
        "xlim": limits,
        "xlabel": view.axis_label(fits, name, limits),
        "ylim": (heights.floor, 2 * heights.top) if "y" in log else (0, 1.06 * heights.top),
        "ylabel": view.height_label(is_density, "y" in log),
        "log": log,
        "layers": layers,
        "caption": view.band_caption(band) if band and is_density else None,
        "atom_label": view.ATOM_LABEL if is_density and any(res.atoms for res in fits) else None,
        "atom_ceiling": view.ATOM_CEILING,
    }


def _padded(limits: Interval, log: bool) -> Interval:
    ends = np.log(limits) if log else np.array(limits)
    ends += 0.04 * (np.ptp(ends) or 1) * np.array([-1, 1])
    return read_pair(np.exp(ends) if log else ends)


def _layer(res: L1KDEResults, limits: Interval, log_x: bool, band: str | None, rng: int) -> Plain:
    least, places = 0 if log_x else -np.inf, res.distribution.places
    x = view.curve_points(res, limits)
    x, atoms = x[x > least], places[places > least]
    layer = {"x": x, "y": res.pdf(x), "atoms": atoms, "masses": res.pmf(atoms)}
    if len(x):
        marks, layer["opacity"] = view.rug_marks(res)
        layer["marks"] = marks[marks > least]
        if band is not None:
            layer["lower"], layer["upper"] = view.band_limits(res, x, band, rng)
    return layer


def tabulate(state: Plain) -> Plain:
    """The curve over a plot's view and the central 99% that the data reach, and every atom."""
    res = restore(state)
    central = res.ppf([0.005, 0.995])
    if res.model.has_rows:
        central = central.clip(*res.model.sample.values[[0, -1]])
    low, *_, high = sorted([*central, *view.view(res)])
    x = view.curve_points(res, (low, high))
    x = np.union1d(x[(low <= x) & (x <= high)], res.distribution.places)
    return {"x": x, "density": res.pdf(x), "probability": res.pmf(x)}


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
