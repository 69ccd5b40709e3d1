"""The theorem's preset against the best fixed bandwidth: ``python -m validation.theorem``."""

import numpy as np
from tqdm import tqdm

from pyl1kde import L1KDE, MinimumDistance
from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.heights import heights
from pyl1kde._typing import Floats
from validation.densities import DENSITIES, Density, l1_error

NAMES = ("normal", "bimodal", "cauchy", "exponential")
KERNEL = "epanechnikov"
# Samples at each size. One fit of the preset takes about a minute at the largest.
REPLICATES = {100: 24, 1_000: 12, 10_000: 3, 100_000: 1}
# Fixed bandwidths, in units of the interquartile range times n^(-1/5).
FIXED = np.geomspace(1 / 64, 4, 41)
BOUND = 3


def plain_error(sample: Sample, bandwidth: float, density: Density) -> float:
    """The L1 error of a kernel estimate, summed directly: far quicker than a whole fit."""
    kernel, bandwidths = get_kernel(KERNEL), np.array([bandwidth])
    return l1_error(lambda points: heights(sample, kernel, bandwidths, points)[0], density)


def best_bandwidth(draws: list[Floats], density: Density) -> float:
    """The fixed bandwidth with the least mean L1 error on these samples."""
    grid = FIXED * np.ptp(density.ppf(np.array([0.25, 0.75]))) * len(draws[0]) ** -0.2
    samples = [Sample.from_data(x) for x in draws]
    best = np.argmin([sum(plain_error(sample, h, density) for sample in samples) for h in grid])
    if best in (0, len(grid) - 1):
        raise RuntimeError("the best fixed bandwidth is at an end of FIXED; widen it")
    return float(grid[best])


def ratio(density: Density, n: int, count: int) -> tuple[float, float]:
    """The preset's mean L1 error over the best fixed bandwidth's, and its standard error."""
    draws = [density.sample(n, np.random.default_rng([n, seed])) for seed in range(count)]
    preset, fixed = (
        np.array([l1_error(L1KDE(x).fit(bw=rule, kernel=KERNEL).pdf, density) for x in draws])
        for rule in (MinimumDistance.theorem(), best_bandwidth(draws, density))
    )
    value = preset.mean() / fixed.mean()
    if count == 1:
        return value, np.nan
    return value, np.std(preset - value * fixed, ddof=1) / fixed.mean() / np.sqrt(count)


def main() -> None:
    """Print the ratios as a Markdown table."""
    print("| n | Samples | " + " | ".join(NAMES) + " |\n" + "|---" * (len(NAMES) + 2) + "|")
    worst = 0.0
    points = len(NAMES) * sum(n * count for n, count in REPLICATES.items())
    with tqdm(total=points, unit="point", unit_scale=True) as bar:
        for n, count in REPLICATES.items():
            cells = []
            for name in NAMES:
                value, error = ratio(DENSITIES[name], n, count)
                cells.append(f"{value:.2f} ± {error:.2f}" if count > 1 else f"{value:.2f}")
                worst = max(worst, value)
                bar.update(n * count)
            bar.write(f"| {n:,} | {count} | " + " | ".join(cells) + " |")
    print(f"\nThe largest ratio is {worst:.2f}; the theorem bounds its limit by {BOUND}.")


if __name__ == "__main__":
    main()
