"""How often bands and intervals cover the truth, the test rejects, and false atoms appear."""

import argparse
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from validation.densities import DENSITIES, Density
from validation.report import Bar, geometric_mean, judge, show

NAMES = ("normal", "lognormal", "bimodal")
SMOOTH = (
    *("normal", "logistic", "extreme_value", "lognormal", "gamma_3", "t_3", "cauchy"),
    *("log_logistic", "bimodal", "skewed_bimodal", "marronite", "two_lognormals"),
)
ROUGH = "uniform", "exponential", "laplace", "triangle", "pareto", "uniform_scale_mixture"
NO_MEAN = "cauchy", "pareto"
BAND_SAMPLES, INTERVAL_SAMPLES = {100: 100, 500: 60, 5000: 40}, {500: 100, 5000: 100}
QUANTILES = np.array([0.25, 0.9, 0.99])


def band_coverage(density: Density, n: int, rng: np.random.Generator) -> dict[str, float]:
    """Widths and errors are integrated over the line, as the L1 error is."""
    x = density.ppf((np.arange(100) + 0.5) / 100)
    truth, rows = density.pdf(x), []
    for _ in range(BAND_SAMPLES[n]):
        res = L1KDE(density.large_sample(n, rng)).fit()
        frame = res.get_prediction(x, rng=rng).summary_frame().div(truth, axis=0)
        fitted, _, lower, upper, all_lower, all_upper = frame.to_numpy().T
        covered, missed = (lower <= 1) & (upper >= 1), (all_lower > 1) | (all_upper < 1)
        rows.append(
            [covered.mean(), not missed.any(), np.mean(upper - lower), np.abs(fitted - 1).mean()]
        )
    pointwise, simultaneous, width, error = np.mean(rows, axis=0)
    return {"pointwise": pointwise, "simultaneous": simultaneous, "width": width, "error": error}


def bands(rng: np.random.Generator) -> Iterator[Bar]:
    cases = [(name, n) for name in (*SMOOTH, *ROUGH) for n in BAND_SAMPLES]
    rows = {
        (name, n): band_coverage(DENSITIES[name], n, rng) for name, n in progress(cases, "Bands")
    }
    table = pd.DataFrame(rows).T
    table["ratio"] = table.width / table.error
    shown = table.drop(columns=["width", "error"]).unstack()
    show("95% bands: coverage, and the ratio of width to mean absolute error", shown, 2)
    show("That ratio's geometric mean", table.ratio.groupby(level=1).agg(geometric_mean), 2)
    for n, each in table.groupby(level=1):
        worst = each.pointwise.idxmin()[0]
        yield Bar(f"pointwise misses, n = {n}", 1 - each.pointwise.mean(), 0.07)
        yield Bar(f"  on {worst}", 1 - each.pointwise.min(), 0.13)
        yield Bar("  mean width over mean error", each.width.mean() / each.error.mean(), 6.5)
        yield Bar(
            "  simultaneous misses, if smooth", 1 - each.simultaneous[list(SMOOTH)].mean(), 0.1
        )


def interval_coverage(name: str, n: int, rng: np.random.Generator) -> dict[str, float]:
    density, levels = DENSITIES[name], np.sin(np.linspace(0, np.pi / 2, 20_001)) ** 2
    mean = density.ppf((levels[1:] + levels[:-1]) / 2) @ np.diff(levels)
    truth = np.append(np.nan if name in NO_MEAN else mean, density.ppf(QUANTILES))
    ranks = stats.binom.ppf([[0.025], [0.975]], n, QUANTILES).astype(int) + np.array([[-1], [0]])
    rows = []
    for _ in range(INTERVAL_SAMPLES[n]):
        x = np.sort(density.large_sample(n, rng))
        frame = L1KDE(x).fit().describe(QUANTILES, resamples=400, rng=rng).drop("std")
        lower, upper = frame.ci_lower.to_numpy(), frame.ci_upper.to_numpy()
        covered = np.where(np.isnan(truth), np.nan, (lower <= truth) & (truth <= upper))
        rows.append([*covered, *((upper - lower)[1:] / np.ptp(x[ranks], axis=0))])
    labels = [*frame.index, *(f"width {label}" for label in frame.index[1:])]
    return dict(zip(labels, np.mean(rows, axis=0), strict=True))


def intervals(rng: np.random.Generator) -> Iterator[Bar]:
    cases = [(n, name) for n in INTERVAL_SAMPLES for name in (*SMOOTH, *ROUGH)]
    rows = {(n, name): interval_coverage(name, n, rng) for n, name in progress(cases, "Intervals")}
    table = pd.DataFrame(rows).T
    show("95% intervals: coverage, and width over that from order statistics", table, 2)
    for (n, label), value in table.groupby(level=0).mean().stack().items():
        is_width = label.startswith("width")
        yield (
            Bar(f"{label}, n = {n}", value, 1)
            if is_width
            else Bar(f"{label} misses, n = {n}", 1 - value, 0.08)
        )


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


def tests(rng: np.random.Generator) -> Iterator[Bar]:
    for name in NAMES:
        yield Bar(f"equal {name} pairs rejected at 5%", rejection_rate(DENSITIES[name], rng), 0.08)
    for kind in ("continuous", "rounded", "resampled"):
        yield Bar(f"{kind} samples with a false atom", false_atom_rate(kind, rng), 0.02)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (bands, intervals, tests)}
    parser = argparse.ArgumentParser("python -m validation.coverage", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; all by default")
    chosen = parser.parse_args().parts or parts
    sys.exit(judge([bar for name in chosen for bar in parts[name](np.random.default_rng(95))]))
