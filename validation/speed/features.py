"""Everything but the fit itself: queries, answers, rules, theory, files and start-up."""

import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import stats

import pyl1kde
from pyl1kde import L1KDE, L1KDEResults, MinimumDistance
from pyl1kde._infer.progress import progress
from validation.report import Bar, show
from validation.speed.timing import race

SIZES = {1000: 9, 10**6: 3}
# The most that a feature may take, in fits.
IN_FITS = {
    **{("bands, 200 resamples", n): 10 for n in SIZES},
    **{("describe", n): 100 for n in SIZES},
    ("save and load", 10**6): 10,
}
RULES = ("yatracos", "nrd0", "ucv", "bcv", "sj", "hpi", "hscv", "l1")
START_UP = """
from time import perf_counter
start = perf_counter()
import numpy, pyl1kde
pyl1kde.L1KDE(numpy.random.default_rng(0).lognormal(size=1000)).fit().density
print(perf_counter() - start)
"""


def _plot(res: L1KDEResults, _: L1KDEResults) -> None:
    from matplotlib.figure import Figure

    res.plot(Figure().subplots())


def _save_and_load(res: L1KDEResults, _: L1KDEResults) -> None:
    with TemporaryDirectory() as folder:
        res.save(Path(folder, "fit.json"))
        pyl1kde.load(Path(folder, "fit.json"))


def _five_groups(res: L1KDEResults, _: L1KDEResults) -> object:
    columns = {"x": res.model.endog, "group": np.arange(res.model.nobs) % 5}
    return L1KDE.from_formula("x ~ group", columns).fit()


def _rule(name: str) -> Callable[..., object]:
    return lambda res, _: getattr(pyl1kde, f"bw_{name}")(res.model.endog)


FEATURES = {
    "fit": lambda res, _: L1KDE(res.model.endog).fit().density,
    "fit of five groups": _five_groups,
    "bands, 200 resamples": lambda res, _: res.get_prediction(res.support).summary_frame(),
    "describe": lambda res, _: res.describe(),
    "modes, tested": lambda res, _: res.modes(test=True),
    "summary": lambda res, _: str(res),
    "plot": _plot,
    "moments": lambda res, _: (res.mean, res.var, res.entropy),
    "modes": lambda res, _: res.modes(),
    "hdr": lambda res, _: res.hdr(),
    "distance": lambda res, other: res.distance(other),
    "compare, 999 permutations": lambda res, other: res.compare(other),
    "save and load": _save_and_load,
    **{f"bw_{name}": _rule(name) for name in RULES},
}


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    warnings.simplefilter("ignore", pyl1kde.BandwidthWarning)

    def fitted(n: int) -> L1KDEResults:
        return L1KDE(rng.lognormal(size=n)).fit()

    features = {
        n: race(FEATURES, lambda n=n: (fitted(n), fitted(n)), SIZES[n])
        for n in progress(SIZES, "Features")
    }
    medians = pd.DataFrame({n: table.median() for n, table in features.items()})
    show("Milliseconds for each feature, on lognormal data of size n", medians, 1)
    for (name, n), most in IN_FITS.items():
        yield Bar(
            f"{name}, in fits, n = {n:.0e}", (features[n][name] / features[n].fit).median(), most
        )

    others = {
        "difficulty": lambda _: pyl1kde.difficulty(stats.lognorm(1)),
        "best_transform": lambda _: pyl1kde.best_transform(stats.gamma(3), "box-cox"),
        "yatracos_distances, 20 bandwidths": lambda x: pyl1kde.yatracos_distances(
            x[:500], x[500:], np.geomspace(0.02, 2, 20)
        ),
        "the paper's rule": lambda x: L1KDE(x).fit(bw=MinimumDistance()),
    }
    once = race(others, lambda: (rng.lognormal(size=1000),), 3).median()
    show("Milliseconds for known densities, and for the paper's rule at n = 1000", once, 1)

    res, calls = fitted(10**6), 2000
    for name in ("pdf", "cdf", "ppf", "rvs"):
        method = getattr(res, name)
        make = {"ppf": rng.random, "rvs": lambda size: size}.get(name, lambda n: res.rvs(n, rng))
        many = race({name: method}, lambda make=make: (make(10**6),), 5)[name].median()
        yield Bar(f"ms for {name} at 1e6 points", many, 100)
        if name != "rvs":
            each = {name: lambda points, method=method: list(map(method, points))}
            scalar = race(each, lambda make=make: (make(calls).tolist(),), 5)[name].median()
            yield Bar(f"microseconds for {name} at one point", 1000 * scalar / calls, 50)

    starts = [float(subprocess.check_output([sys.executable, "-c", START_UP])) for _ in range(5)]
    yield Bar("seconds to import and fit in a new process", float(np.median(starts)), 0.7)
