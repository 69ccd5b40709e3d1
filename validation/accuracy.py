"""The L1 error of the plain and default fits, beside Sheather-Jones and the best bandwidth."""

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from validation.densities import BERLINET_DEVROYE, DENSITIES, Density, l1_error
from validation.report import OUTPUT, geometric_mean, show

REPLICATES = {100: 16, 1000: 8, 10_000: 3}
FITS = {"SJ": {"bw": "SJ"}, "plain": {"transform": None}, "default": {}}


def best_fixed_error(models: list[L1KDE], density: Density, start: float) -> float:
    """Walk downhill in the mean error from `start`, by factors of 1.3."""

    def error(step: int) -> float:
        return np.mean([l1_error(m.fit(bw=start * 1.3**step).pdf, density) for m in models])

    errors = {step: error(step) for step in (-1, 0, 1)}
    while (best := min(errors, key=errors.get)) in (min(errors), max(errors)) and abs(best) < 30:
        errors[best + np.sign(best)] = error(best + np.sign(best))
    return errors[best]


def errors(density: Density, n: int, rng: np.random.Generator) -> dict[str, float]:
    models = [L1KDE(density.sample(n, rng)) for _ in range(REPLICATES[n])]
    fits = {name: [model.fit(**options) for model in models] for name, options in FITS.items()}
    row = {name: np.mean([l1_error(res.pdf, density) for res in fits[name]]) for name in fits}
    start = np.median([res.bw for res in fits["plain"]])
    return {"best fixed": best_fixed_error(models, density, start), **row}


def share_with_one_mode(n: int, rng: np.random.Generator) -> float:
    """Of normal samples, ignoring modes under 5% of the peak."""
    single = 0
    for _ in range(400):
        heights = L1KDE(rng.normal(size=n)).fit().density
        middle = heights[1:-1]
        modes = (middle > heights[:-2]) & (middle >= heights[2:]) & (middle > 0.05 * middle.max())
        single += np.count_nonzero(modes) == 1
    return single / 400


def by_set_and_size(table: pd.DataFrame) -> pd.api.typing.DataFrameGroupBy:
    known = table.index.get_level_values("density").isin(BERLINET_DEVROYE)
    return table.groupby([np.where(known, "Berlinet-Devroye", "further"), "n"])


def main() -> None:
    rng = np.random.default_rng(2027)
    cases = [(n, name) for n in REPLICATES for name in DENSITIES]
    rows = {(n, name): errors(DENSITIES[name], n, rng) for n, name in progress(cases, "Accuracy")}
    table = pd.DataFrame(rows).T.rename_axis(["n", "density"])
    OUTPUT.mkdir(parents=True, exist_ok=True)
    table.to_csv(OUTPUT / "accuracy.csv")
    show("Mean L1 error at n = 1000", table.loc[1000])

    show("Geometric mean of the L1 error", by_set_and_size(table).agg(geometric_mean))
    worst = pd.DataFrame(
        {
            "plain / best fixed": table.plain / table["best fixed"],
            "default / SJ": table.default / table.SJ,
        }
    )
    show("Worst ratio on any density", by_set_and_size(worst).max(), 2)
    for n in (200, 1000):
        print(f"One mode on normal samples of {n}: {share_with_one_mode(n, rng):.1%}")


if __name__ == "__main__":
    main()
