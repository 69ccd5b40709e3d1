"""Joint fits beside ``ks::kde``, and their growth with n."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.joint import PLANE, in_r
from validation.joint_densities import TUNED, JointDensity
from validation.report import Bar, show
from validation.speed.timing import peak_megabytes, race


def fit_and_evaluate(x: Floats, transform: str | None) -> Floats:
    """What ``ks::kde(x)`` does: a fit, and its values on a grid of 151 by 151."""
    axes = np.linspace(x.min(axis=0), x.max(axis=0), 151).T
    return L1KDE(x).fit(transform=transform).pdf(np.stack(np.meshgrid(*axes), axis=-1))


RUNNERS = {
    "plain": partial(fit_and_evaluate, transform=None),
    "default": partial(fit_and_evaluate, transform="auto"),
    "ks": partial(in_r, "ks::kde(x)$estimate[1]"),
}


def fit(x: Floats) -> object:
    return L1KDE(x).fit()


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    def draws(density: JointDensity, n: int) -> tuple[Floats]:
        return (density.rvs(n, rng),)

    def seconds(density: JointDensity, n: int) -> float:
        return race({"fit": fit}, partial(draws, density, n), 1).fit[0] / 1000

    cases = list(product((1000, 10**5), ("normal", "trimodal", "kurtotic", "lognormal")))
    times = pd.DataFrame(
        {
            (n, name): race(RUNNERS, partial(draws, PLANE[name], n), 3).median()
            for n, name in progress(cases, "Joint fits")
        }
    ).T
    show("Milliseconds to fit two variables and evaluate on 151 by 151", times, 0)
    for n, ratio in (times.default / times.ks).groupby(level=0).max().items():
        yield Bar(f"joint default over ks at worst, n = {n:.0e}", ratio, 0.5)

    five = {name: density for kind in TUNED[5].values() for name, density in kind.items()}
    slowest = max(seconds(density, 10**5) for density in progress(five.values(), "Five variables"))
    yield Bar("seconds to fit five variables at worst, n = 1e5", slowest, 30)
    peak = peak_megabytes(fit, *draws(five["Student t3"], 10**5))
    yield Bar("gigabytes that it allocates at the peak", peak / 1000, 2)
    for d, density in ((2, PLANE["trimodal"]), (5, five["three clusters"])):
        growth = np.log10(seconds(density, 10**6) / seconds(density, 10**5))
        yield Bar(f"power of n in the time from 1e5 to 1e6, d = {d}", growth, 1.2)
