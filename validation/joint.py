"""Measure the joint estimator against ks: accuracy, agreement, speed and memory.

    python -m validation.joint

It needs R, ks and rpy2, and exits with status 1 if a target is missed.
"""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd

from pyl1kde import L1KDE, yatracos_distances
from pyl1kde._typing import Floats
from pyl1kde.progress import progress
from pyl1kde.r import RUnavailableError, session
from tests.joint.direct import criterion
from validation.joint_densities import TUNED, UNSEEN, l1_error
from validation.report import Bar, geometric_mean, judge, show

TARGETS = {(2, "normal mixtures"): 1.05, (2, "skewed or heavy-tailed"): 0.50}
PLANE = {name: f for kind in TUNED[2].values() for name, f in kind.items()}


def in_r(source: str, x: Floats, *others: Floats) -> Floats:
    """Evaluate R's `source`, in which x is the matrix of the data and a and b are `others`."""
    function = f"function(x, d, a, b) {{ x <- matrix(x, ncol = d); {source} }}"
    reply = session.call(function, x.T.ravel(), x.shape[1], *(a.T.ravel() for a in others))
    if reply.error:
        raise RuntimeError(reply.error)
    return reply.values


def errors(samples: int) -> pd.DataFrame:
    """Mean L1 errors at n = 1000: that of ks, and ours as a ratio to it."""
    cases = [
        (d, kind, name, density, seed)
        for table in (TUNED, UNSEEN)
        for d, kinds in table.items()
        for kind, densities in kinds.items()
        for name, density in densities.items()
        # Hpi takes seconds beyond two dimensions.
        for seed in range(samples if d == 2 else max(samples // (d - 1), 1))
    ]
    rows = []
    for d, kind, name, density, seed in progress(cases, "Accuracy"):
        x = density.rvs(1000, np.random.default_rng(seed))
        model, plug_in = L1KDE(x), in_r("ks::Hpi(x)", x).reshape(d, d)
        fits = model.fit(bw=plug_in), model.fit(), model.fit(transform=None)
        rows.append((d, kind, name, *(l1_error(res.logpdf, density, 5000) for res in fits)))
    table = pd.DataFrame(rows, columns=["d", "kind", "density", "ks", "default", "plain"])
    means = table.groupby(["d", "kind", "density"], sort=False).mean()
    return means.assign(default=means.default / means.ks, plain=means.plain / means.ks)


def agreement() -> Iterator[Bar]:
    rng, gaps, density, rescaled = np.random.default_rng(0), [], [], []
    for name in progress(("correlated", "trimodal", "exponential"), "Agreement"):
        train, holdout = PLANE[name].rvs(100, rng), PLANE[name].rvs(200, rng)
        matrices = [
            h * h * shape for h in (0.2, 0.4, 0.9) for shape in (np.eye(2), np.cov(train.T))
        ]
        ours = yatracos_distances(train, holdout, matrices)
        gaps.append(np.abs(ours - criterion(train, holdout, matrices)).max())
        for n in (1000, 20_000):
            x, points = PLANE[name].rvs(n, rng), PLANE[name].rvs(400, rng)
            res = L1KDE(x).fit(transform=None)
            source = "ks::kde(x, matrix(a, d), eval.points = matrix(b, ncol = d), binned = FALSE)"
            theirs = in_r(source + "$estimate", x, res.H, points)
            density.append(np.abs(res.pdf(points) - theirs).max() / theirs.max())
            factors = np.array([1, 1e6 / 7])
            stretched = L1KDE(x * factors).fit().pdf(points * factors) * factors.prod()
            rescaled.append(np.abs(stretched / L1KDE(x).fit().pdf(points) - 1).max())
    yield Bar("criterion less brute force", max(gaps), 0.01)
    yield Bar("pdf less ks::kde(binned = FALSE), over the peak", max(density), 1e-3)
    yield Bar("relative change in pdf when a column is rescaled", max(rescaled), 1e-3)


def seconds(work: Callable[..., object], *arguments: object, repeats: int = 2) -> float:
    """The least processor time of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def fit_and_evaluate(x: Floats, transform: str | None) -> Floats:
    axes = np.linspace(x.min(axis=0), x.max(axis=0), 151).T
    return L1KDE(x).fit(transform=transform).pdf(np.stack(np.meshgrid(*axes), axis=-1))


def timings() -> pd.DataFrame:
    """Seconds to fit and evaluate on a 151 by 151 grid, which is what ``ks::kde(x)`` does."""
    rows = {}
    cases = list(product((1000, 100_000), ("normal", "trimodal", "kurtotic", "lognormal")))
    for n, name in progress(cases, "Speed"):
        x = PLANE[name].rvs(n, np.random.default_rng(0))
        rows[n, name] = {
            "ks": seconds(in_r, "ks::kde(x)$estimate[1]", x),
            "default": seconds(fit_and_evaluate, x, "auto"),
            "plain": seconds(fit_and_evaluate, x, None),
        }
    return pd.DataFrame(rows).T


def scaling() -> Iterator[Bar]:
    def fit(x: Floats) -> object:
        return L1KDE(x).fit()

    rng, times, peaks = np.random.default_rng(0), [], []
    for kind in progress(TUNED[5].values(), "Five dimensions"):
        x = list(kind.values())[-1].rvs(100_000, rng)
        tracemalloc.start()
        times.append(seconds(fit, x, repeats=1))
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e9)
        tracemalloc.stop()
    yield Bar("seconds to fit n = 100,000, d = 5", max(times), 30)
    yield Bar("gigabytes that it allocates at the peak", max(peaks), 2)
    for d, density in ((2, PLANE["trimodal"]), (5, TUNED[5]["normal mixtures"]["three clusters"])):
        small, large = (seconds(fit, density.rvs(n, rng), repeats=1) for n in (10**5, 10**6))
        yield Bar(f"power of n in the time, from 1e5 to 1e6, d = {d}", np.log10(large / small), 1.2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=4, help="samples of each density at d = 2")
    samples = parser.parse_args().samples
    try:
        print(session.versions())
    except RUnavailableError as error:
        sys.exit(str(error))

    table, times = errors(samples), timings()
    means = table.groupby(["d", "kind"], sort=False).agg(geometric_mean)
    bars = [Bar(f"L1 error over ks, {k}", means.default[d, k], t) for (d, k), t in TARGETS.items()]
    for n, ratio in (times.default / times.ks).groupby(level=0).max().items():
        bars.append(Bar(f"time over ks, n = {n:,}, at worst", ratio, 0.5))

    show("L1 error of ks (Hpi) at n = 1000, and ours over it", table, 2)
    show("Geometric means", means, 2)
    show("Seconds to fit and evaluate on 151 by 151", times)
    return judge([*bars, *agreement(), *scaling()])


if __name__ == "__main__":
    sys.exit(main())
