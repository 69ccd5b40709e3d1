"""Redraw the four figures of Wand and Devroye (1993), and test its formula by simulation."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from scipy import optimize, stats

from pyl1kde import L1KDE
from pyl1kde._typing import Floats
from pyl1kde.theory.best_transform import best_transform
from pyl1kde.theory.difficulty import difficulty
from pyl1kde.transforms import Identity, RuppertWand, Transform

OUTPUT = Path("build/validation")
TRUTH = {"color": "k", "linestyle": "--", "linewidth": 1}


def normals(*parts: tuple[float, float, float]) -> stats.Mixture:
    """A mixture of Marron and Wand (1992), from (weight, mean, sd) triples."""
    components = [stats.Normal(mu=mean, sigma=sd) for _, mean, sd in parts]
    return stats.Mixture(components, weights=[weight for weight, _, _ in parts])


# Each density, with the range to draw and the paper's Q where we have it.
DENSITIES: dict[str, tuple[Any, tuple[float, float], str | None]] = {
    "Beta(5.3, 5.3)": (stats.beta(5.3, 5.3), (0, 1), "1.92"),
    "Normal": (stats.Normal(), (-3.5, 3.5), "1.99"),
    "Skewed": (normals((0.2, 0, 1), (0.2, 0.5, 2 / 3), (0.6, 13 / 12, 5 / 9)), (-3, 3), None),
    "Extreme value": (stats.gumbel_l(), (-6, 3), None),
    "Isosceles triangle": (stats.triang(0.5, -1, 2), (-1.2, 1.2), None),
    "Bimodal": (normals((0.5, -1, 2 / 3), (0.5, 1, 2 / 3)), (-3.5, 3.5), None),
    "Separated bimodal": (normals((0.5, -1.5, 0.5), (0.5, 1.5, 0.5)), (-3.5, 3.5), "2.59"),
    "Laplace": (stats.laplace(), (-5, 5), None),
    "Claw": (normals((0.5, 0, 1), *[(0.1, k / 2 - 1, 0.1) for k in range(5)]), (-3, 3), None),
    "Kurtotic": (normals((2 / 3, 0, 1), (1 / 3, 0, 0.1)), (-3, 3), "4.20"),
    "Strongly skewed": (
        normals(*[(1 / 8, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8)]),
        (-3.3, 3),
        "4.35",
    ),
    "Lognormal": (stats.lognorm(1), (0, 6), "4.60"),
}
SIMULATED = ("Normal", "Kurtotic", "Strongly skewed", "Bimodal")


class Target:
    """One of the densities, on a grid fine and wide enough for the L1 error."""

    def __init__(self, name: str) -> None:
        self.law, self.limits, _ = DENSITIES[name]
        self.x, self.step = np.linspace(-5, 5, 1001, retstep=True)
        self.f = self.law.pdf(self.x)
        self.theory = difficulty(self.law)

    def estimate(self, model: L1KDE, bandwidth: float) -> Floats:
        return model.fit(bw=bandwidth).pdf(self.x)

    def error(self, model: L1KDE, bandwidth: float) -> float:
        """Twice the mass that the estimate lacks, which is its L1 error."""
        return float(2 * self.step * np.maximum(self.f - self.estimate(model, bandwidth), 0).sum())

    def best_fit(self, model: L1KDE) -> tuple[float, float]:
        """The least error for this sample of 1000, and its bandwidth."""
        guess = self.theory.bandwidth(1000)
        result = optimize.minimize_scalar(
            lambda power: self.error(model, guess * 2**power),
            bounds=(-1.5, 1.5),
            options={"xatol": 0.1},
        )
        return result.fun, guess * 2**result.x


def one_bandwidth_fails(rng: np.random.Generator) -> Figure:
    target = Target("Strongly skewed")
    model = L1KDE(target.law.sample(1000, rng=rng))
    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for bandwidth in (0.05, 0.15, 0.45):
        label = f"h = {bandwidth}, L1 error {target.error(model, bandwidth):.3f}"
        axes.plot(target.x, target.estimate(model, bandwidth), label=label)
    axes.plot(target.x, target.f, label="True density", **TRUTH)
    axes.set(xlim=(-4, 3), xlabel="x", title="The strongly skewed density, from 1000 points")
    axes.legend(frameon=False)
    return figure


def typical_estimates(rng: np.random.Generator, samples: int = 500) -> Figure:
    figure, grid = plt.subplots(2, 2, figsize=(9, 6), layout="constrained")
    for axes, name in zip(grid.flat, SIMULATED, strict=True):
        target = Target(name)
        models = [L1KDE(data) for data in target.law.sample((samples, 1000), rng=rng)]
        errors, bandwidths = np.transpose([target.best_fit(model) for model in models])
        median = np.argsort(errors)[samples // 2]
        axes.plot(target.x, target.estimate(models[median], bandwidths[median]), label="Estimate")
        axes.plot(target.x, target.f, label="True density", **TRUTH)
        title = f"{name}: h = {bandwidths[median]:.3f}, L1 error {errors[median]:.3f}"
        axes.set(xlim=target.limits, title=title)
    grid[0, 0].legend(frameon=False)
    figure.suptitle(f"The median of {samples} samples of 1000, each at its best bandwidth")
    return figure


def gallery() -> Figure:
    figure, grid = plt.subplots(3, 4, figsize=(11, 7), layout="constrained")
    easiest = difficulty(DENSITIES["Beta(5.3, 5.3)"][0])
    print(f"{'density':20}{'Q':>8}{'paper':>7}{'ARE':>6}{'B*':>7}{'sigma G':>9}")
    for axes, (name, (law, limits, paper)) in zip(grid.flat, DENSITIES.items(), strict=True):
        found, x = difficulty(law), np.linspace(*limits, 1201)
        are = easiest.are(found)
        print(
            f"{name:20}{found.q:8.4f}{paper or '':>7}{are:6.2f}"
            f"{found.b_star:7.3f}{found.sigma_g:9.3f}"
        )
        axes.plot(x, law.pdf(x))
        beside = f" (paper {paper})" if paper else ""
        axes.set_title(f"{name}\nQ {found.q:.3f}{beside}, ARE {are:.2f}", fontsize="medium")
        axes.set(yticks=[], ylim=0)
    figure.suptitle("Q, and the share of a sample that gives Beta(5.3, 5.3) the same error (ARE)")
    return figure


def unit_variance(law: Any, transform: Transform) -> tuple[Floats, Floats]:
    """The curve of the mapped density, scaled to variance 1."""
    whole_line = law.support()[0] < 0
    x = np.linspace(-7, 7, 5601) if whole_line else np.geomspace(1e-4, 1e4, 5601)
    y, f = transform.forward(x), law.pdf(x)
    mean = np.trapezoid(y * f, x)
    sd = np.sqrt(np.trapezoid((y - mean) ** 2 * f, x))
    return y / sd, sd * f * np.exp(-transform.log_slope(x))


def transformed() -> Figure:
    figure, pair = plt.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
    examples = [
        ("Lognormal", "box-cox", "Q 1.99, ARE 0.12"),
        ("Kurtotic", "ruppert-wand", "Q 2.05, ARE 0.17"),
    ]
    for axes, (name, family, paper) in zip(pair, examples, strict=True):
        law = DENSITIES[name][0]
        best = best_transform(law, family)
        print(f"{name}: {best}; the paper has {paper}")
        after = f"After: Q {best.after.q:.2f}, ARE {best.are:.2f}\n(paper: {paper})"
        axes.plot(*unit_variance(law, Identity()), label=f"Before: Q {best.before.q:.2f}", **TRUTH)
        axes.plot(*unit_variance(law, best.transform), label=after)
        axes.set_title(f"{name} and {best.transform.formula()}", fontsize="medium")
        axes.set(xlim=(-4, 4), xlabel="Scaled to variance 1")
        axes.legend(frameon=False, loc="upper left", fontsize="small")
    kurtotic = DENSITIES["Kurtotic"][0]
    on_grid = difficulty(kurtotic, transform=RuppertWand(0.17, 0.10))
    print(f"At the paper's (0.17, 0.10): Q {on_grid.q:.3f}, ARE {on_grid.are(kurtotic):.3f}")
    return figure


def compare_with_simulation(rng: np.random.Generator) -> None:
    print("\nMean L1 error at the asymptotically best bandwidth, Gaussian kernel")
    print(f"{'density':20}{'n':>7}{'formula':>9}{'simulated':>11}{'ratio':>7}{'its s.e.':>10}")
    for name in SIMULATED:
        target = Target(name)
        for n, samples in ((100, 400), (1000, 400), (10_000, 200), (100_000, 200)):
            bandwidth, formula = target.theory.bandwidth(n), target.theory.error(n)
            models = (L1KDE(target.law.sample(n, rng=rng)) for _ in range(samples))
            errors = [target.error(model, bandwidth) for model in models]
            print(
                f"{name:20}{n:7}{formula:9.4f}{np.mean(errors):11.4f}"
                f"{np.mean(errors) / formula:7.2f}{stats.sem(errors) / formula:10.2f}"
            )


def main() -> None:
    rng = np.random.default_rng(0)
    OUTPUT.mkdir(parents=True, exist_ok=True)
    figures = one_bandwidth_fails(rng), typical_estimates(rng), gallery(), transformed()
    for number, figure in enumerate(figures, 1):
        figure.savefig(OUTPUT / f"wand-devroye-{number}.png", dpi=100)
    compare_with_simulation(rng)


if __name__ == "__main__":
    main()
