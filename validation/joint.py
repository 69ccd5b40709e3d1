"""Measure the joint estimator against ks and mclust: accuracy and agreement.

    python -m validation.joint

It needs R, ks, mclust and rpy2, and exits with status 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from pyl1kde import L1KDE, yatracos_distances
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from pyl1kde.r import RUnavailableError
from pyl1kde.r._check import session
from tests.estimate.direct import criterion
from validation.joint_densities import FURTHER, TUNED, UNSEEN, l1_error
from validation.report import Bar, geometric_mean, judge, show

TARGETS = {(2, "normal mixtures"): 1.05, (2, "skewed or heavy-tailed"): 0.50}
MCLUST = """suppressPackageStartupMessages(library(mclust))
    fit <- mclust::densityMclust(x, plot = FALSE, verbose = FALSE)
    stats::predict(fit, matrix(a, ncol = d), logarithm = TRUE)"""
PLANE = {name: f for kind in TUNED[2].values() for name, f in kind.items()}


def in_r(source: str, x: Floats, *others: Floats) -> Floats:
    """Evaluate R's `source`, in which x is the matrix of the data and a and b are `others`."""
    function = f"function(x, d, a, b) {{ x <- matrix(x, ncol = d); {source} }}"
    reply = session.call(function, x.T.ravel(), x.shape[1], *(a.T.ravel() for a in others))
    if reply.error:
        raise RuntimeError(reply.error)
    return reply.values


def errors(samples: int) -> pd.DataFrame:
    """Mean L1 errors at n = 1000: that of ks, and the others as ratios to it."""
    cases = [
        (d, kind, name, density, seed)
        for table in (TUNED, FURTHER, UNSEEN)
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
        logs = *(res.logpdf for res in fits), partial(in_r, MCLUST, x)
        rows.append((d, kind, name, *(l1_error(logpdf, density, 5000) for logpdf in logs)))
    table = pd.DataFrame(rows, columns=["d", "kind", "density", "ks", "default", "plain", "mclust"])
    means = table.groupby(["d", "kind", "density"], sort=False).mean()
    ratios = means.div(means.ks, axis=0).assign(ks=means.ks)
    return ratios.assign(default_over_mclust=means.default / means.mclust)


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=4, help="samples of each density at d = 2")
    samples = parser.parse_args().samples
    try:
        print(session.versions())
    except RUnavailableError as error:
        sys.exit(str(error))

    table = errors(samples)
    means = table.groupby(["d", "kind"], sort=False).agg(geometric_mean)
    bars = [Bar(f"L1 error over ks, {k}", means.default[d, k], t) for (d, k), t in TARGETS.items()]

    show("L1 error of ks (Hpi) at n = 1000, and the others over it", table, 2)
    show("Geometric means", means, 2)
    return judge([*bars, *agreement()])


if __name__ == "__main__":
    sys.exit(main())
