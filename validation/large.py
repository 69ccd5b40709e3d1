"""The default's L1 error on large samples, where bins stand for the rows."""

import sys

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from validation.densities import DENSITIES, Density, l1_error
from validation.report import Bar, geometric_mean, judge, show

SIZES = 10**4, 10**5, 10**6


def errors(density: Density, rng: np.random.Generator) -> dict[int, float]:
    x = rng.permutation(density.large_sample(SIZES[-1], rng))
    return {n: l1_error(L1KDE(x[:n]).fit().pdf, density) for n in SIZES}


def main() -> int:
    rng = np.random.default_rng(6)
    table = pd.DataFrame({k: errors(DENSITIES[k], rng) for k in progress(DENSITIES, "Large")}).T
    show("L1 error, from one sample of each size", table, 4)
    show("Geometric mean", table.agg(geometric_mean), 4)
    ratios = table[SIZES[-1]] / table[SIZES[0]]
    return judge([Bar(f"error at 1e6 over that at 1e4, on {ratios.idxmax()}", ratios.max(), 1)])


if __name__ == "__main__":
    sys.exit(main())
