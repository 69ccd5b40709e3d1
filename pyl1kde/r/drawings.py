"""Operations for R that lay out a plot, so that R has only to draw it."""

from itertools import combinations

import numpy as np

from pyl1kde._typing import Floats, Interval
from pyl1kde.exchange import Plain
from pyl1kde.joint.view import JointView, read_levels
from pyl1kde.presentation import view
from pyl1kde.r.fits import restore
from pyl1kde.r.wire import whole
from pyl1kde.results import L1KDEResults


def lay_out(
    states: list[Plain], name: str, xlim: Interval | None, band: str | None, rng: float
) -> Plain:
    fits = [restore(state) for state in states]
    limits = view.view(*fits) if xlim is None else xlim
    layers = [_layer(res, limits, band, whole(rng)) for res in fits]
    drawn = np.concatenate([layer.get("upper", layer["y"]) for layer in layers])
    frame = view.Frame.around(fits, name, 1.05 * np.nanmax(drawn, initial=0))
    return {
        **vars(frame),
        "layers": layers,
        "caption": band and view.band_caption(band),
        "atom_label": view.ATOM_LABEL,
        "atom_ceiling": view.atom_ceiling(fits),
    }


def _layer(res: L1KDEResults, limits: Interval, band: str | None, rng: int) -> Plain:
    x = view.curve_points(res, limits)
    layer = {"x": x, "y": res.pdf(x)}
    if len(x):
        layer["marks"], layer["opacity"] = view.rug_marks(res)
        if band is not None:
            layer["lower"], layer["upper"] = view.band_limits(res, x, band, rng)
    return layer


def lay_out_joint(state: Plain, levels: Floats) -> Plain:
    seen, shares = JointView(restore(state)), read_levels(levels)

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


OPERATIONS = lay_out, lay_out_joint
