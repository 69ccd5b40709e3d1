"""Fits that adapt, beside mclust's `densityMclust`. It needs rpy2, and R with mclust."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde.r._check import session
from validation.densities import DENSITIES
from validation.report import Bar, show
from validation.speed.timing import race

NAMES = (
    *("uniform_scale_mixture", "trimodal_uniform", "caliper", "matterhorn", "marronite"),
    *("skewed_bimodal", "claw", "smooth_comb", "three_scales", "two_lognormals"),
)
ROUNDS = {1000: 5, 10_000: 1}
MCLUST = """function(x) {
    suppressPackageStartupMessages(library(mclust))
    mclust::densityMclust(x, plot = FALSE, verbose = FALSE)$G
}"""
RUNNERS = {"ours": lambda x: L1KDE(x).fit().density, "mclust": lambda x: session.call(MCLUST, x)}


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    def ratio(name: str, n: int) -> float:
        table = race(RUNNERS, lambda: (DENSITIES[name].sample(n, rng),), ROUNDS[n])
        return (table.ours / table.mclust).median()

    ratios = {name: {n: ratio(name, n) for n in ROUNDS} for name in progress(NAMES, "Adapting")}
    table = pd.DataFrame(ratios).T
    show("A fit that adapts, over densityMclust", table, 2)
    for n, column in table.items():
        yield Bar(f"adapting over mclust, n = {n}, on {column.idxmax()}", column.max(), 0.25)
