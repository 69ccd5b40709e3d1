"""Operations for R that give intervals, or that call a user's R function."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pyl1kde._input.scalars import as_share
from pyl1kde._store.plans import Plain
from pyl1kde._typing import Floats, Function
from pyl1kde.r._serve.fits import LENT, results_of
from pyl1kde.r._serve.wire import whole


def _alpha(level: float) -> float:
    return 1 - as_share(level, "level")


def bands(state: Plain, x: Floats | None, level: float, resamples: float, rng: float) -> object:
    alpha = _alpha(level)
    found = results_of(state).get_prediction(x, resamples=whole(resamples), rng=whole(rng))
    return found.summary_frame(alpha).assign(x=found.points)


def describe(state: Plain, probs: Floats, level: float, resamples: float, rng: float) -> object:
    """The numbers of each variable of each group, one after another."""
    res = results_of(state)
    table = res.describe(probs, _alpha(level), resamples=whole(resamples), rng=whole(rng))
    return table[["estimate", "ci_lower", "ci_upper", "sample"]]


def test_modes(state: Plain, least_excess: float, level: float, rng: float) -> object:
    alpha = _alpha(level)
    return results_of(state).modes(
        test=True, alpha=alpha, least_excess=least_excess, rng=whole(rng)
    )


def bootstrap(
    states: list[Plain], statistic: Function, level: float, resamples: float, rng: float
) -> list[Plain]:
    """`statistic` gets the place of one of the `states`, and the key of a resample in `LENT`."""
    alpha, generator, tables = _alpha(level), np.random.default_rng(whole(rng)), []
    for place, state in enumerate(states):
        in_r = partial(_while_lent, statistic, place)
        found = results_of(state).bootstrap(in_r, resamples=whole(resamples), rng=generator)
        tables.append({"table": found.summary_frame(alpha), "replicates": found.replicates})
    return tables


def _while_lent(statistic: Function, place: int, res: Any) -> Floats:
    key = id(res._fit)
    LENT[key] = res._fit
    try:
        return np.atleast_1d(statistic(np.array([place + 1, key], float)))
    finally:
        del LENT[key]


def expect(state: Plain, f: Function, lower: float, upper: float) -> float:
    """``expect`` asks for one point at a time, so a first pass gathers them for one call to R."""
    mean_of: Callable[..., float] = partial(results_of(state).expect, lb=lower, ub=upper)
    values: dict[float, float] = {}
    mean_of(lambda x: values.setdefault(x, 0.0))
    found = np.atleast_1d(f(np.array(list(values)))) if values else ()
    if len(found) != len(values):
        raise ValueError(
            f"f must give a value for each of {len(values)} points; got {len(found)}. "
            "Wrap it in Vectorize"
        )
    return mean_of(dict(zip(values, found, strict=True)).get)


OPERATIONS = bands, describe, test_modes, bootstrap, expect
