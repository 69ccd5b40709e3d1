"""Held-out Yatracos distances of plain joint estimates, and of the fit whose data they share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product
from math import nan
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.quasi_random import quasi_uniforms
from pyl1kde._estimate.joint.strata import by_key
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.options import read_joint_options
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._sample.columns import read_column
from pyl1kde._sample.data import Data, read_data
from pyl1kde._typing import WHOLE_LINE, Floats
from pyl1kde.r._check.held_out import SPLITS

# Beyond two variables Hpi takes seconds, so there are half as many splits of half as many rows.
_MOST_ROWS = 4000
_DRAWS = 4096


def plain_fit(rows: Floats, matrix: Floats, rng: np.random.Generator) -> JointFit:
    data = read_data(rows, joint=True)
    options = read_joint_options(data, matrix, "gaussian", None, degree=0, adjust=1)
    return JointFit.of(data, *options, rng)


def fit_like(rows: Floats, plan: JointPlan, rng: np.random.Generator) -> JointFit:
    """A fit of other rows that makes again whichever of a plan's choices the data made."""
    data = replace(read_data(rows, joint=True), bounds=plan.bounds)
    is_chosen = "auto" in plan.families or len(plan.selection.candidates) or any(plan.atoms)
    bw = "yatracos" if is_chosen or plan.parts else plan.selection.bandwidth
    maps = [family or each for family, each in zip(plan.families, plan.transforms, strict=True)]
    degree = "auto" if "auto" in plan.families else plan.degree
    atoms: dict[int, Any] = {
        axis: np.intersect1d(each, rows[:, axis]).tolist() or None
        for axis, each in enumerate(plan.atoms)
    }
    options = read_joint_options(data, bw, plan.kernel.name, maps, degree, plan.adjust, atoms)
    return JointFit.of(data, *options, rng)


def held_out(
    data: Data,
    matrices: Callable[[Floats], Iterable[Floats]],
    plan: JointPlan | None,
    rng: np.random.Generator,
) -> tuple[Floats, int]:
    """Each estimate's distance from the half that it has not seen, and that half's size.

    Rows are splits. There is a column for each of the `matrices` that a half is given, and then
    one for the `plan`. An estimate that fails scores NaN.
    """

    def attempt(fit: Callable[..., JointFit], rows: Floats, how: object) -> JointFit | None:
        try:
            return fit(rows, how, rng)
        except ValueError:
            return None

    rows, saving = data.cloud.points.T, 1 if len(data.names) == 2 else 2
    steps = np.tile(
        [read_column(x, WHOLE_LINE)[0].habits.step for x in data.samples], (len(rows), 1)
    )
    for axis, atoms in enumerate(plan.atoms if plan else ()):
        steps[np.isin(rows[:, axis], atoms), axis] = 0
    distances = []
    for _ in range(SPLITS // saving):
        seen, held = np.array_split(rng.permutation(len(rows))[: _MOST_ROWS // saving], 2)
        fits = [attempt(plain_fit, rows[seen], matrix) for matrix in matrices(rows[seen])]
        fits += [attempt(fit_like, rows[seen], plan)] if plan else []
        # Left as they are, rounded values would favour the rule with the least bandwidth.
        holdout = rows[held] + steps[held] * rng.uniform(-0.5, 0.5, steps[held].shape)
        distances.append(split := np.full(len(fits), nan))
        if found := [fit for fit in fits if fit is not None]:
            split[[fit is not None for fit in fits]] = yatracos_of_fits(found, holdout.T, rng)
    return np.array(distances), len(held)


@np.errstate(all="ignore")
def yatracos_of_fits(fits: Sequence[JointFit], points: Floats, rng: np.random.Generator) -> Floats:
    """Each fit's greatest miss of the share of `points` in a set where one exceeds another."""

    def shares(some: Floats) -> Floats:
        heights = [_log_heights(fit, some) for fit in fits]
        return np.array([np.mean(one > other) for one, other in product(heights, repeat=2)])

    estimates = [fit.distribution for fit in fits]
    masses = [shares(each.draw(quasi_uniforms(each.uniforms, _DRAWS, rng))) for each in estimates]
    return np.asarray(np.abs(masses - shares(points)).max(axis=1))


def _log_heights(fit: JointFit, points: Floats) -> Floats:
    """Beside a density, an atom is infinitely high."""
    logs = fit.distribution.logpdf(points)
    for key, index in by_key(points, fit.plan.atoms):
        if not np.isnan(key).all():
            logs[index] = np.where(logs[index] > -np.inf, np.inf, -np.inf)
    return logs
