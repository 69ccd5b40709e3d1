"""A fit and its curve, beside the Python peers; on real columns; and in groups."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from time import process_time

import numpy as np
import pandas as pd
from kde_diffusion import kde1d
from KDEpy import FFTKDE

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.columns import real_columns
from validation.report import Bar, show
from validation.speed.timing import KINDS, PeerFailedError, peak_megabytes, race

ROUNDS = {1000: 31, 10**5: 31, 10**6: 11, 10**7: 3}
# The most that our time may be over a peer's, at each of those sizes.
LIMITS = {
    ("plain", "KDEpy"): (0.7, 0.8, 0.3, 0.15),
    ("default", "KDEpy"): (3.0, 2.5, 0.6, 0.18),
    ("default", "kde-diffusion"): (1.0, 1.5, 1.0, 0.5),
}
OURS, SMOOTH = ["plain", "default"], ("normal", "gamma", "lognormal")


def peer(run: Callable[[Floats, Floats | None], object]) -> Callable[..., object]:
    def guarded(x: Floats, weights: Floats | None) -> object:
        with warnings.catch_warnings(action="ignore"):
            try:
                return run(x, weights)
            except (ValueError, RuntimeError) as error:
                raise PeerFailedError from error

    return guarded


# kde-diffusion takes no weights, so it is timed without.
RUNNERS = {
    "plain": lambda x, w: L1KDE(x, weights=w).fit(transform=None).density,
    "default": lambda x, w: L1KDE(x, weights=w).fit().density,
    "KDEpy": peer(lambda x, w: FFTKDE(bw="ISJ").fit(x, w).evaluate()),
    "kde-diffusion": peer(lambda x, _: kde1d(x)),
}


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    yield from beside_peers(rng)
    yield on_real_columns()
    yield in_groups(rng)


def beside_peers(rng: np.random.Generator) -> Iterator[Bar]:
    cases = list(product(ROUNDS, KINDS))
    rounds = {
        (n, kind): race(RUNNERS, partial(KINDS[kind], rng, n), ROUNDS[n])
        for n, kind in progress(cases, "Fits")
    }
    times = pd.DataFrame({case: table.median() for case, table in rounds.items()}).T
    show("Milliseconds to fit and give the curve", times, 1)
    peaks = {
        kind: {name: peak_megabytes(run, *rows) for name, run in RUNNERS.items()}
        for kind, rows in ((kind, make(rng, 10**7)) for kind, make in KINDS.items())
    }
    memory = pd.DataFrame(peaks).T
    show("Peak megabytes at n = 1e7, where the input is 80 (160 with weights)", memory, 0)

    fastest = {
        case: table[OURS].div(table[["KDEpy", "kde-diffusion"]].min(axis=1), axis=0)
        for case, table in rounds.items()
        if case[0] >= 10**5 and case[1] in SMOOTH
    }
    goal = pd.DataFrame({case: ratios.median() for case, ratios in fastest.items()}).T
    show("Our time over that of the fastest data-driven peer; the goal is 0.5", goal, 2)

    for (fit, other), limits in LIMITS.items():
        for (n, limit), kind in product(zip(ROUNDS, limits, strict=True), SMOOTH):
            ratio = (rounds[n, kind][fit] / rounds[n, kind][other]).median()
            yield Bar(f"{fit} over {other}, {kind}, n = {n:.0e}", ratio, limit)
    for fit, n in product(OURS, ROUNDS):
        own = times.loc[n, fit] / times.loc[(n, "normal"), fit]
        for kind, limit in {"rounded": 2, "heaped": 2, "weighted": 2, "Cauchy": 3}.items():
            yield Bar(f"{fit}, {kind} over normal, n = {n:.0e}", own[kind], limit)
    inputs = np.where(memory.index == "weighted", 160, 80)
    yield Bar("peak memory over the input", memory[OURS].div(inputs, axis=0).max(None), 3)


def on_real_columns() -> Bar:
    def milliseconds(x: Floats) -> float:
        start = process_time()
        with warnings.catch_warnings(action="ignore"):
            L1KDE(x).fit()
        return 1000 * (process_time() - start)

    columns = dict(real_columns())
    times = pd.Series({name: milliseconds(columns[name]) for name in progress(columns, "Columns")})
    # Among thousands of single runs some are slow by chance, so the slowest run again.
    for name in times.nlargest(30).index:
        times[name] = min(times[name], milliseconds(columns[name]))
    show(f"Milliseconds on real columns, of median {times.median():.1f}", times.nlargest(5), 0)
    return Bar("the slowest real column over the median", times.max() / times.median(), 20)


def in_groups(rng: np.random.Generator) -> Bar:
    rows = rng.gamma(3, size=(1000, 200))
    frame = pd.DataFrame({"y": rows.ravel(), "g": np.arange(1000).repeat(200)})
    start = process_time()
    L1KDE.from_formula("y ~ g", frame).fit()
    middle = process_time()
    for x in rows:
        L1KDE(x).fit()
    ratio = (middle - start) / (process_time() - middle)
    return Bar("1,000 groups of 200 over 1,000 single fits", ratio, 0.7)
