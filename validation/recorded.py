"""The L1 error on known densities whose draws were written down as people write them."""

import sys
from itertools import product

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from validation.habits import HABITS, TRUTHS, TUNED, l1_error, record
from validation.report import Bar, geometric_mean, judge, show

REPLICATES = {300: 8, 3000: 3, 30_000: 1}


def over_rule_of_thumb(name: str, n: int, shape: str, rng: np.random.Generator) -> float:
    habit, truth = HABITS[name], TRUTHS[shape]
    models = [L1KDE(record(habit, truth, n, rng)) for _ in range(REPLICATES[n])]
    ours, theirs = (
        np.mean([l1_error(model.fit(bw=bw), habit, truth) for model in models])
        for bw in ("yatracos", "nrd0")
    )
    return ours / theirs


def main() -> int:
    rng, cells = np.random.default_rng(10), list(product(HABITS, REPLICATES, TRUTHS))
    ratios = pd.Series({key: over_rule_of_thumb(*key, rng) for key in progress(cells, "Habits")})
    table = ratios.groupby(level=[0, 1], sort=False).agg(geometric_mean).unstack(sort=False)
    table["all"] = table.agg(geometric_mean, axis=1)
    show("The default's L1 error over that of R's default rule", table, 2)
    is_tuned = table.index.isin(TUNED)
    print(f"\nHabits that played no part in tuning: {geometric_mean(table['all'][~is_tuned]):.2f}")
    return judge(
        [
            Bar("Habits in view", geometric_mean(table["all"][is_tuned]), 0.5),
            Bar("Worst habit", table["all"].max(), 0.72),
            Bar("Worst habit at one size", table.max().max(), 1.0),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
