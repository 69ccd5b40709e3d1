"""Joint fits beside ``ks::kde``, and their growth with n."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from time import perf_counter

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.joint import PLANE, in_r
from validation.joint_densities import JointDensity, beyond_two
from validation.report import Bar, show
from validation.speed.timing import peak_megabytes, race

#: A quarter of the times of commit b2a80be, on the machine that docs/speed.md describes.
SECONDS_IN_EIGHT = {"correlated": 8.6, "lognormal": 6.8, "three clusters": 7.8}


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


def seconds(run: Callable[..., object], argument: object) -> float:
    start = perf_counter()
    run(argument)
    return perf_counter() - start


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    def draws(density: JointDensity, n: int) -> tuple[Floats]:
        return (density.rvs(n, rng),)

    cases = list(product((1000, 10**5), ("normal", "trimodal", "kurtotic", "lognormal")))
    times = pd.DataFrame(
        {
            (n, name): race(RUNNERS, partial(draws, PLANE[name], n), 3).median()
            for n, name in progress(cases, "Joint fits")
        }
    ).T
    show("Milliseconds to fit two variables and evaluate on 151 by 151", times, 0)
    for (n, name), row in times.iterrows():
        yield Bar(f"joint default over ks, {name}, n = {n:.0e}", row.default / row.ks, 0.5)
    lognormal = times.loc[10**5, "lognormal"]
    yield Bar("joint plain over ks, lognormal, n = 1e+05", lognormal.plain / lognormal.ks, 0.5)

    eight = {name: density for kind in beyond_two(8).values() for name, density in kind.items()}
    for name, most in progress(SECONDS_IN_EIGHT.items(), "Eight variables"):
        taken = seconds(fit, eight[name].rvs(10**5, rng))
        yield Bar(f"seconds to fit 1e5 rows of eight variables, {name}", taken, most)
    peak = peak_megabytes(fit, eight["correlated"].rvs(10**5, rng))
    yield Bar("gigabytes that such a fit allocates at the peak", peak / 1000, 2)

    def with_atoms(n: int) -> Floats:
        return np.column_stack([rng.lognormal(size=n), rng.binomial(2, 0.3, (n, 5))])

    def conditional(x: Floats) -> object:
        return L1KDE(x).fit().conditional({0: 0.0}).ppf(0.5)

    def clustered(n: int) -> Floats:
        return PLANE["trimodal"].rvs(n, rng)

    jobs: dict[str, tuple[Callable[..., object], Callable[[int], object]]] = {
        "clusters": (fit, clustered),
        "atoms": (fit, with_atoms),
        "a conditional": (conditional, clustered),
        "a grid": (L1KDE(clustered(1000)).fit().grid, lambda n: int(n**0.5)),
    }
    for name, (run, make) in progress(jobs.items(), "Growth"):
        for cost, of in (("time", seconds), ("memory", peak_megabytes)):
            growth = np.log10(of(run, make(10**6)) / of(run, make(10**5)))
            yield Bar(f"power of the size in the {cost} of {name}, from 1e5 to 1e6", growth, 1.2)
