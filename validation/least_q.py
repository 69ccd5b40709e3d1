"""Search for the density of least Q, which Wand and Devroye (1993) guess to be about 1.9.

A candidate is a sum of evenly spaced cubic B-splines with non-negative weights. Nothing makes it
symmetric or unimodal, and it may use any part of the interval. The search finds an upper bound on
the least Q, not a proof.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize, special, stats
from scipy.interpolate import BSpline

from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._typing import Floats, Function
from pyl1kde.theory.difficulty import difficulty
from pyl1kde.theory.functional import least_error, minimise_q

OUTPUT = Path("build/validation")
SIZES, STARTS = (8, 16, 32, 64, 128), 4


def splines(weights: Floats) -> BSpline:
    """The weighted sum of B-splines on [0, 1], each of integral 1 and 0 at both ends."""
    cells = len(weights) + 3
    padded = np.pad(weights, [(3, 3)] + [(0, 0)] * (weights.ndim - 1))
    return BSpline(np.arange(-3, cells + 4) / cells, cells * padded, 3, extrapolate=False)


def descend(start: Floats) -> tuple[float, Floats]:
    """The least Q that BFGS reaches from these weights, and the weights that give it."""
    nodes = 24 * (len(start) + 3)
    x, basis = (np.arange(nodes) + 0.5) / nodes, splines(np.eye(len(start)))
    values, bends = basis(x), basis(x, 2)

    def q_and_gradient(roots: Floats) -> tuple[float, Floats]:
        weights = roots**2  # Squares keep the weights non-negative.
        root_f, second = np.sqrt(values @ weights + 1e-300), bends @ weights
        q, u = minimise_q(root_f / nodes, second / nodes)
        # u is a minimiser, so its own change does not enter the gradient.
        t = np.clip(u**5 * second / root_f, -30, 30)
        slope = (stats.norm.pdf(t) / (u * root_f)) @ values + u**4 * special.erf(t / 2**0.5) @ bends
        mass = weights.sum()  # Multiplying f by c multiplies the formula for Q by c**0.6.
        return q / mass**0.6, 2 * roots * (slope / nodes - 0.6 * q / mass) / mass**0.6

    result = optimize.minimize(q_and_gradient, np.sqrt(start / start.sum()), jac=True)
    return result.fun, result.x**2 / (result.x @ result.x)


def standardised(weights: Floats) -> Function:
    """The density of these weights, moved and scaled to mean 0 and variance 1."""
    spline, x = splines(weights), np.linspace(0, 1, 20_001)
    mean = np.average(x, weights=spline(x))
    sd = np.sqrt(np.average((x - mean) ** 2, weights=spline(x)))
    return lambda z: sd * np.nan_to_num(spline(mean + sd * z))


def draw(best: Function, q: float, shape: float) -> None:
    z = np.linspace(-3.8, 3.8, 761)
    half = np.sqrt(2 * shape + 1)
    rivals = {
        f"Beta({shape:.2f}, {shape:.2f})": (stats.beta(shape, shape, -half, 2 * half), "--"),
        "Normal": (stats.norm(), ":"),
    }
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    left.plot(z, best(z), "k", label=f"Least found, Q = {q:.4f}")
    right.axhline(0, color="k", linewidth=0.8)
    for name, (law, style) in rivals.items():
        left.plot(z, law.pdf(z), style, label=f"{name}, Q = {difficulty(law).q:.4f}")
        right.plot(z, law.pdf(z) - best(z), style)
    left.set(title="Densities of mean 0 and variance 1", xlabel="x", ylim=(0, 0.55))
    right.set(title="Difference from the density found", xlabel="x")
    left.legend(frameon=False, loc="upper left", fontsize="small")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    figure.savefig(OUTPUT / "wand-devroye-least-q.png", dpi=100)


def main() -> None:
    rng = np.random.default_rng(0)
    print(f"{'splines':>7}  {'difficulty()':>12}  Q reached from each random start")
    found = []
    for size in SIZES:
        places = (np.arange(size) + 1) / (size + 1)
        starts = [stats.beta.pdf(places, *rng.uniform(2, 8, 2)) for _ in range(STARTS)]
        results = [descend(start) for start in starts]
        density = standardised(min(results, key=lambda pair: pair[0])[1])
        found.append((difficulty(density).q, density))
        print(f"{size:7}  {found[-1][0]:12.5f} ", *(f"{q:.5f}" for q, _ in results))
    q, best = min(found, key=lambda pair: pair[0])
    beta = optimize.minimize_scalar(lambda a: difficulty(stats.beta(a, a)).q, bounds=(3, 9))
    z = np.linspace(-6, 6, 12_001)
    skewness, kurtosis = (np.average(z**power, weights=best(z)) for power in (3, 4))
    print(f"Least Q found: {q:.4f} (skewness {skewness:.3f}, kurtosis {kurtosis:.3f})")
    print(f"Best symmetric Beta: shape {beta.x:.2f}, Q {beta.fun:.4f}")
    print(f"Its least L1 error: {least_error(q, get_kernel('epanechnikov'), 1):.4f} n^(-2/5)")
    draw(best, q, beta.x)


if __name__ == "__main__":
    main()
