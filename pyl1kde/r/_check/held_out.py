"""Held-out Yatracos distances of the plain estimates, and of the fit whose data they share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import nan

import numpy as np

from pyl1kde._estimate.distribution import Distribution
from pyl1kde._fit import fitting
from pyl1kde._fit.plan import Plan
from pyl1kde._fit.planning import Options
from pyl1kde._infer.distance import yatracos_of_fits
from pyl1kde._sample.data import read_data
from pyl1kde._select.selectors import Given, Yatracos
from pyl1kde._typing import Floats
from pyl1kde.transforms import Identity

SPLITS = 8


def plain(bandwidth: float) -> Options:
    return Options(Given(bandwidth), transform=Identity(), degrees=(0,), atoms=None)


def like(plan: Plan) -> Options:
    """Options that make again whichever of a plan's choices the data made."""
    is_chosen = plan.family is not None or len(plan.selection.candidates) > 0
    return Options(
        Yatracos() if is_chosen else Given(plan.selection.bandwidth),
        plan.kernel,
        plan.family or plan.transform,
        (0, 2) if plan.family == "auto" and not plan.kernel.compact else (plan.degree,),
        plan.adjust,
        None if plan.habits is None else plan.atoms,
        plan.bounds,
    )


def held_out(
    x: Floats,
    steps: Floats,
    rivals: Sequence[Callable[[Floats], Options]],
    rng: np.random.Generator,
) -> Floats:
    """Each rival's distance from one half, when it has seen only the other. Rows are splits.

    `steps` is the width over which each value is rounded. A rival that fails scores NaN.
    """

    def estimate(rival: Callable[[Floats], Options], seen: Floats) -> Distribution | None:
        try:
            options = rival(seen)
            data = replace(read_data(seen), bounds=(options.bounds,))
            return fitting.fit(data, options, rng)[1]
        except ValueError:
            return None

    distances = np.full((SPLITS, len(rivals)), nan)
    for split in distances:
        held = rng.permutation(len(x)) < len(x) // 2
        fits = [estimate(rival, x[~held]) for rival in rivals]
        # Left as they are, rounded values would favour the rule with the least bandwidth.
        holdout = np.sort(x[held] + steps[held] * rng.uniform(-0.5, 0.5, len(x) // 2))
        if found := [fit for fit in fits if fit is not None]:
            split[[fit is not None for fit in fits]] = yatracos_of_fits(found, holdout)
    return distances


def standard_error(by_split: Floats) -> Floats:
    """That of the mean over splits, which share their rows (Nadeau and Bengio, 2003)."""
    return np.asarray(by_split.std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(by_split)))


def verdict_on_fit(ours: Floats, others: Floats, names: Sequence[str]) -> str:
    """How the fit's distances, by split, compare with those of the best plain estimate."""
    means = np.nan_to_num(others.mean(axis=0), nan=np.inf)
    if np.isnan(ours).any() or np.isinf(means).all():
        return "the fit could not be scored on half of the rows"
    best = int(means.argmin())
    gaps = ours - others[:, best]
    word = "as good as"
    if abs(gaps.mean()) > 2 * standard_error(gaps):
        word = "better than" if gaps.mean() < 0 else "worse than"
    return f"on held-out rows the fit is {word} the best plain estimate ({names[best]})"
