"""The default fit's L1 error beside that of R's estimators, each with its defaults.

It needs rpy2, and R with ks, kde1d and mclust.
"""

import argparse

import numpy as np
import pandas as pd

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from pyl1kde.r._check import session
from pyl1kde.r._check.references import SELECTORS
from validation.accuracy import by_set_and_size
from validation.densities import DENSITIES, UNSEEN, Density, l1_error
from validation.report import geometric_mean, show

REPLICATES = {100: 10, 1000: 4, 10_000: 2}
# These are scored as exact sums, which spares them the error of their even grids.
BANDWIDTHS = {"SJ": SELECTORS["SJ-ste"].default, "ks": SELECTORS["hpi"].default}
ESTIMATORS = {
    "kde1d": "function(x, at) kde1d::dkde1d(at, kde1d::kde1d(x))",
    "mclust": """function(x, at) {
        suppressPackageStartupMessages(library(mclust))
        stats::predict(mclust::densityMclust(x, plot = FALSE, verbose = FALSE), at)
    }""",
}


def errors(x: Floats, density: Density) -> dict[str, float]:
    """Each estimator's error, which is NaN if it gives no answer."""
    model, row = L1KDE(x), dict.fromkeys([*BANDWIDTHS, *ESTIMATORS], np.nan)
    for name, source in BANDWIDTHS.items():
        if not (reply := session.call(source, x)).error:
            row[name] = l1_error(model.fit(bw=reply.values[0]).pdf, density)
    for name, source in ESTIMATORS.items():
        if not (reply := session.call(source, x, density.at_quantiles[0])).error:
            row[name] = l1_error(lambda _, reply=reply: reply.values, density)
    return row | {"pyl1kde": l1_error(model.fit().pdf, density)}


def main() -> None:
    for package in ("ks", *ESTIMATORS):
        if error := session.call("function(name) length(loadNamespace(name))", package).error:
            raise SystemExit(error)
    parser = argparse.ArgumentParser("python -m validation.peers", description=__doc__)
    parser.add_argument("--unseen", action="store_true", help="use the densities kept from tuning")
    rng, laws = np.random.default_rng(2027), UNSEEN if parser.parse_args().unseen else DENSITIES
    cases = [(n, name, i) for n in REPLICATES for name in laws for i in range(REPLICATES[n])]
    rows = {
        (n, name, i): errors(laws[name].sample(n, rng), laws[name])
        for n, name, i in progress(cases, "Peers")
    }
    table = pd.DataFrame(rows).T.rename_axis(["n", "density", "sample"])
    show(
        "Share of samples with no answer, scored as the best peer that has one", table.isna().mean()
    )
    best = table.drop(columns="pyl1kde").min(axis=1)
    each = table.T.fillna(best).T.groupby(["n", "density"]).mean()
    ratios = each.pyl1kde / each.drop(columns="pyl1kde").min(axis=1)
    show("Over the best peer on each density", ratios.unstack("n"), 2)
    means = by_set_and_size(each).agg(geometric_mean)
    means["over the best peer"] = means.pyl1kde / means.drop(columns="pyl1kde").min(axis=1)
    show("Geometric mean of the L1 error", means)


if __name__ == "__main__":
    main()
