"""Two choices of design, each measured against the alternative that was not kept.

1. Choosing a map by the log score, or by the least estimated Q as Wand and Devroye suggest.
2. Reducing bias by a local log-quadratic fit, or by a fourth-order kernel that is clipped at zero
   and rescaled.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

from pyl1kde import L1KDE, L1KDEResults
from pyl1kde._infer.progress import progress
from pyl1kde._select.maps.candidates import OPEN, Landmarks, automatic
from pyl1kde._select.maps.scores import Grids
from pyl1kde._typing import WHOLE_LINE, Function
from pyl1kde.transforms import Transform
from validation.densities import DENSITIES, Density, l1_error
from validation.report import geometric_mean, show

N, REPLICATES = 1000, 3


def chosen_maps(model: L1KDE) -> dict[tuple[str, int], Transform]:
    """Each criterion's pick for each degree, among the default's open maps, without prices."""
    candidates = automatic(Landmarks(model._data.sample, WHOLE_LINE))
    maps = [candidate.transform for candidate in candidates if OPEN in candidate.closings]
    least_q = maps[np.nanargmin([model.fit(transform=each, bw=1e3).q[1] for each in maps])]
    picks = {}
    with np.errstate(all="ignore"):
        grids = Grids.under(maps, model._data.sample, cells=128)
        for degree in (0, 2):
            scores = grids.log_scores(np.arange(len(maps)), OPEN, degree)
            picks["log score", degree] = maps[np.nanargmax(scores.max(axis=0))]
            picks["least Q", degree] = least_q
    return picks


def fourth_order(res: L1KDEResults, bw: float) -> Function:
    """Twicing: twice the plain estimate, less that estimate smoothed again."""
    transform = res._fit.plan.transform
    once, twice = (res.model.fit(transform=transform, bw=h) for h in (bw, bw * np.sqrt(2)))
    x = np.union1d(once.support, twice.support)
    mass = np.maximum(np.diff(2 * once.cdf(x) - twice.cdf(x)), 0).sum()
    return lambda points: np.maximum(2 * once.pdf(points) - twice.pdf(points), 0) / mass


def log_quadratic(res: L1KDEResults, bw: float) -> Function:
    return res.model.fit(transform=res._fit.plan.transform, bw=bw, degree=2).pdf


def at_best_bandwidth(
    estimator: Callable[[L1KDEResults, float], Function], fits: list[L1KDEResults], density: Density
) -> float:
    """The least mean error over multiples of the plain bandwidth, so that no rule interferes."""
    return min(
        np.mean([l1_error(estimator(res, factor * res.bw), density) for res in fits])
        for factor in 1.4 ** np.arange(-1, 8)
    )


def errors(density: Density, rng: np.random.Generator) -> dict[str, float]:
    models = [L1KDE(density.sample(N, rng)) for _ in range(REPLICATES)]
    row = defaultdict(float)
    for model in models:
        for (criterion, degree), transform in chosen_maps(model).items():
            pdf = model.fit(transform=transform, degree=degree).pdf
            row[f"{criterion}, degree {degree}"] += l1_error(pdf, density) / REPLICATES
    fits = [model.fit(degree=0) for model in models]
    for name, estimator in (("log-quadratic", log_quadratic), ("fourth order", fourth_order)):
        row[name] = at_best_bandwidth(estimator, fits, density)
    return row


def main() -> None:
    rng = np.random.default_rng(1993)
    table = pd.DataFrame(
        {name: errors(DENSITIES[name], rng) for name in progress(DENSITIES, "Designs")}
    ).T
    table.loc["geometric mean"] = table.agg(geometric_mean)
    show(f"Mean L1 error at n = {N}", table)


if __name__ == "__main__":
    main()
