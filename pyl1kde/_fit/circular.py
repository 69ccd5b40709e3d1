"""The fit of periodic data. Every choice is made on the circle cut open, so it turns with them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pyl1kde._fit.plan import Plan, goes_round
from pyl1kde._fit.planning import Options, plan_for
from pyl1kde._fit.review import Fitted
from pyl1kde._sample.circular import CompassPoints, Wound
from pyl1kde._select.bandwidth.averaged import can_split
from pyl1kde._select.circular import choose_scores
from pyl1kde._select.maps.choose import Choice
from pyl1kde._typing import WHOLE_LINE
from pyl1kde.transforms import Identity, Reflected

# No component is narrower than this share of the finest detail that rounding leaves.
_FINEST = 0.8
# The data fill an arc if they leave this share of the turn empty, and this many of their mean gaps.
_EMPTY_SHARE, _EMPTY_GAPS = 0.1, 25


def fit_round(
    data: Wound, options: Options, rng: np.random.Generator, on_line: Callable[[], Plan]
) -> Fitted:
    """`on_line` makes the ordinary plan of the opened rows, for an arc that ends abruptly."""
    is_default = options.transform == "auto" and len(options.degrees) > 1
    if is_default and _is_an_arc(data) and _has_edges(plan := on_line()):
        plan = replace(plan, atoms=tuple(data.atoms), circle=data.circle)
        return plan, plan.apply(data)
    return all_round(data, options, rng)


@np.errstate(all="ignore")
def all_round(data: Wound, options: Options, rng: np.random.Generator) -> Fitted:
    """One smooth curve, under a mixture's map unless the options name another."""
    line, transform, choice = data.line, options.transform, None
    if transform == "auto" and len(line.rows):
        choice = Choice(Identity(), min(options.degrees))
        if can_split(line.draws):
            finest = _FINEST * line.resolution.least_bandwidth(Identity(), 2)
            choice = choice._replace(transform=choose_scores(line.draws, data.turn, finest))
    # The candidates are compared with the turn's ends as mirrors, which differs from going round
    # only near the cut, where the data are sparsest.
    is_round = isinstance(transform, str) or goes_round(transform)
    plan = plan_for(line, options, data.turn if is_round else WHOLE_LINE, rng, choice)
    plan = replace(plan, atoms=tuple(data.atoms), circle=data.circle)
    return plan, plan.apply(data)


def _is_an_arc(data: Wound) -> bool:
    if isinstance(data.line, CompassPoints) or not (len(data.rows) and can_split(data.line.draws)):
        return False
    filled = np.ptp(data.line.ends) / data.circle.period
    return bool(1 - filled > max(_EMPTY_SHARE, _EMPTY_GAPS * filled / data.line.draws.size))


def _has_edges(plan: Plan) -> bool:
    maps = (piece.transform for piece in plan.pieces)
    return any(isinstance(each, Reflected) and any(each.fades) for each in maps)
