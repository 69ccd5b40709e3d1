"""How often the bands cover, the permutation test rejects, and false atoms appear."""

import numpy as np
import pandas as pd

from pyl1kde import L1KDE, L1KDEResults
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.densities import DENSITIES, Density
from validation.report import show

NAMES = ("normal", "lognormal", "bimodal")


def smoothed_density(res: L1KDEResults, population: Floats, x: Floats) -> Floats:
    """What the fit's map, degree and bandwidth make of the whole population."""
    if res.transform is not None:
        population = population.clip(*res.transform.edges)
    return L1KDE(population).fit(bw=res.bw, transform=res.transform, degree=res.degree).pdf(x)


def band_coverage(density: Density, n: int, rng: np.random.Generator) -> dict[str, float]:
    population = density.ppf((np.arange(20_000) + 0.5) / 20_000)
    x = density.ppf(np.linspace(0.005, 0.995, 199))
    pointwise, simultaneous, of_truth = [], [], []
    for _ in progress(range(600), "Bands"):
        res = L1KDE(density.sample(n, rng)).fit()
        frame, target = (
            res.get_prediction(x, rng=rng).summary_frame(),
            smoothed_density(res, population, x),
        )
        for covered, curve in ((pointwise, target), (of_truth, density.pdf(x))):
            covered.append((frame.mean_ci_lower <= curve) & (curve <= frame.mean_ci_upper))
        missed = (target < frame.simultaneous_ci_lower) | (frame.simultaneous_ci_upper < target)
        simultaneous.append(not missed.any())
    return {
        "pointwise": np.mean(pointwise),
        "simultaneous": np.mean(simultaneous),
        "pointwise, of the true density (not claimed)": np.mean(of_truth),
    }


def rejection_rate(density: Density, rng: np.random.Generator) -> float:
    rejected = 0
    for _ in progress(range(600), "Tests"):
        one, other = (L1KDE(density.sample(n, rng)).fit(bw="nrd0") for n in (100, 200))
        rejected += one.compare(other, permutations=99, rng=rng).pvalue <= 0.05
    return rejected / 600


def false_atom_rate(kind: str, rng: np.random.Generator) -> float:
    false = 0
    for index in range(200):
        x = DENSITIES[NAMES[index % 3]].sample(int(10 ** rng.uniform(1.7, 3.7)), rng)
        step = np.ptp(np.quantile(x, [0.25, 0.75])) / rng.uniform(4, 40)
        tied = {
            "continuous": x,
            "rounded": np.round(x / step) * step,
            "resampled": rng.choice(x, len(x)),
        }
        false += bool(L1KDE(tied[kind]).fit().atoms)
    return false / 200


def main() -> None:
    rng = np.random.default_rng(95)
    bands = {name: band_coverage(DENSITIES[name], 500, rng) for name in NAMES}
    show("Coverage of 95% bands around the default fit, n = 500", pd.DataFrame(bands).T)
    tests = {name: rejection_rate(DENSITIES[name], rng) for name in NAMES}
    show("Equal pairs rejected by the 5% test, n = 100 and 200", pd.DataFrame(tests, ["share"]))
    atoms = {kind: false_atom_rate(kind, rng) for kind in ("continuous", "rounded", "resampled")}
    show("Samples with a false atom, n = 50 to 5000", pd.DataFrame(atoms, ["share"]))


if __name__ == "__main__":
    main()
