"""How well the default's high quantiles are calibrated, beside the sample's own."""

import sys
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from validation.report import Bar, judge, show

LAWS = {
    "normal": stats.norm(),
    "exponential": stats.expon(),
    "lognormal": stats.lognorm(1),
    "Pareto 3": stats.pareto(3),
    "Pareto 1.5": stats.pareto(1.5),
    "Student 3": stats.t(3),
}
REPLICATES = {100: 300, 1000: 200, 10_000: 100}
LEVELS = np.array([0.99, 0.999])


def over_empirical(name: str, n: int, rng: np.random.Generator) -> pd.Series:
    """An error is the log of the true chance of passing a quantile over the claimed chance."""
    samples = LAWS[name].rvs((REPLICATES[n], n), random_state=rng)
    fitted = [L1KDE(x).fit().ppf(LEVELS) for x in samples]
    errors = np.log(LAWS[name].sf([fitted, np.quantile(samples, LEVELS, axis=1).T]) / (1 - LEVELS))
    ours, theirs = np.sqrt((errors**2).mean(axis=1))
    return pd.Series(ours / theirs, LEVELS)


def main() -> int:
    rng, cells = np.random.default_rng(99), list(product(LAWS, REPLICATES))
    table = pd.DataFrame({key: over_empirical(*key, rng) for key in progress(cells, "Tails")}).T
    show("Root mean square error of the fit's quantile over the sample's", table.unstack(), 2)
    return judge([Bar(name, table.loc[name].max().max(), 1.0) for name in LAWS])


if __name__ == "__main__":
    sys.exit(main())
