"""The default's error on samples from large real columns, each of which stands for its density."""

import warnings

import numpy as np
import pandas as pd

from pyl1kde import L1KDE, FitWarning
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.columns import real_columns
from validation.report import geometric_mean, show

REPLICATES = {100: 16, 1000: 8}


def has_few_ties(x: Floats) -> bool:
    counts = np.unique(x, return_counts=True)[1]
    return len(counts) >= 1000 and counts.max() < len(x) / 100


def over_sheather_jones(column: Floats, n: int, rng: np.random.Generator) -> float:
    """The L1 error is taken on 24 cells of equal mass, against the whole sorted column."""
    cuts = np.quantile(column, np.arange(1, 24) / 24)
    truth = column.searchsorted(cuts, "right") / len(column)
    models = [L1KDE(rng.choice(column, n, replace=False)) for _ in range(REPLICATES[n])]
    misses = [[model.fit(bw=bw).cdf(cuts) - truth for model in models] for bw in ("yatracos", "SJ")]
    ours, theirs = np.abs(np.diff(misses, prepend=0, append=0)).sum(axis=(1, 2))
    return ours / theirs


def main() -> None:
    warnings.simplefilter("ignore", FitWarning)
    rng = np.random.default_rng(24)
    columns = {name: x for name, x in real_columns() if len(x) >= 6000 and has_few_ties(x)}
    ratios = pd.DataFrame(
        {n: over_sheather_jones(columns[name], n, rng) for n in REPLICATES}
        for name in progress(columns, "Columns")
    )
    title = f"The default's error over Sheather-Jones's, on {len(columns)} columns"
    show(title, ratios.agg([geometric_mean, "max"]))


if __name__ == "__main__":
    main()
