"""Measure conditional densities against statsmodels' KDEMultivariateConditional.

    python -m validation.conditional

Each side fits, and then gives the density of y on a grid at nine deciles of x. It exits with
status 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.nonparametric.kernel_density import KDEMultivariateConditional

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.report import Bar, judge, show

#: The distribution of x, and that of y given x.
EXAMPLES: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "linear": (stats.norm(), lambda x: stats.norm(1 + 2 * x, 1)),
    "curved": (stats.uniform(-3, 6), lambda x: stats.norm(2 * np.sin(x), 0.5)),
    "heteroscedastic": (stats.uniform(0, 4), lambda x: stats.norm(x, 0.2 + 0.4 * x)),
}
#: The peer's rules at each size. Its cross-validation takes time in proportion to n squared.
RULES = {
    200: ("normal_reference", "cv_ml"),
    500: ("normal_reference", "cv_ml"),
    1000: ("normal_reference",),
    10_000: ("normal_reference",),
}
_LEVELS = (np.arange(200) + 0.5) / 200


def ours(x: Floats, y: Floats, at: Floats, grids: Floats) -> Floats:
    joint = L1KDE(np.column_stack([x, y])).fit()
    return np.array([joint.conditional({0: a}).pdf(g) for a, g in zip(at, grids, strict=True)])


def theirs(rule: str, x: Floats, y: Floats, at: Floats, grids: Floats) -> Floats:
    fit = KDEMultivariateConditional(y, x, "c", "c", bw=rule, rng=0)
    return np.reshape(fit.pdf(grids.ravel(), at.repeat(grids.shape[1])), grids.shape)


def trial(n: int, name: str, seed: int) -> Iterator[tuple[int, str, str, float, float]]:
    """Each side's mean L1 error, which is twice the mass that it lacks, and its seconds."""
    (first, second), rng = EXAMPLES[name], np.random.default_rng(seed)
    x, at = first.rvs(n, random_state=rng), first.ppf(np.arange(1, 10) / 10)
    y, truth = second(x).rvs(random_state=rng), second(at[:, None])
    grids = truth.ppf(_LEVELS)
    for side, run in ({"ours": ours} | {rule: partial(theirs, rule) for rule in RULES[n]}).items():
        start = process_time()
        heights = run(x, y, at, grids)
        seconds = process_time() - start
        yield n, name, side, 2 * np.maximum(1 - heights / truth.pdf(grids), 0).mean(), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=5, help="samples of each example")
    seeds = range(parser.parse_args().samples)
    cases = [(n, name, seed) for n in RULES for name in EXAMPLES for seed in seeds]
    rows = [row for case in progress(cases, "Conditionals") for row in trial(*case)]
    table = pd.DataFrame(rows, columns=["n", "example", "side", "error", "seconds"])
    means = table.groupby(["side", "n", "example"]).mean()
    show("Mean L1 error and seconds", means)
    ratios = pd.concat({rule: means.loc["ours"] / means.loc[rule] for rule in RULES[200]}).dropna()
    show("Ours over statsmodels", ratios)
    worst = ratios.groupby(level=[0, 1]).max()
    return judge(
        [
            Bar(f"{column} over {rule} at worst, n = {n}", row[column], most)
            for (rule, n), row in worst.iterrows()
            for column, most in (("error", 0.8), ("seconds", 0.1))
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
