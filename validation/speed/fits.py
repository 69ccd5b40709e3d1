"""A fit and its curve, by size and kind of data, beside the Python peers."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from kde_diffusion import kde1d
from KDEpy import FFTKDE
from statsmodels.nonparametric.kde import KDEUnivariate

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.report import Bar, show
from validation.speed.timing import KINDS, PeerFailedError, peak_megabytes, race

ROUNDS = {100: 51, 1000: 51, 10**4: 51, 10**5: 51, 10**6: 21, 10**7: 5}
# The most that our time may be, over KDEpy's.
LIMITS = {
    "plain": {1000: 1.0, 10**5: 1.0, 10**6: 0.5, 10**7: 0.4},
    "default": {1000: 5.0, 10**5: 4.0, 10**6: 1.0, 10**7: 0.5},
}


def peer(run: Callable[[Floats, Floats | None], object]) -> Callable[..., object]:
    def guarded(x: Floats, weights: Floats | None) -> object:
        with warnings.catch_warnings(action="ignore"):
            try:
                return run(x, weights)
            except (ValueError, RuntimeError) as error:
                raise PeerFailedError from error

    return guarded


# kde-diffusion takes no weights, nor does statsmodels' fast path, so they are timed without.
RUNNERS = {
    "plain": lambda x, w: L1KDE(x, weights=w).fit(transform=None).density,
    "default": lambda x, w: L1KDE(x, weights=w).fit().density,
    "KDEpy": peer(lambda x, w: FFTKDE(bw="ISJ").fit(x, w).evaluate()),
    "kde-diffusion": peer(lambda x, _: kde1d(x)),
    "statsmodels": peer(lambda x, _: KDEUnivariate(x).fit().density),
    "sort": lambda x, w: np.sort(x) if w is None else np.argsort(x),
}


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    cases = list(product(ROUNDS, KINDS))
    rounds = {
        (n, kind): race(RUNNERS, partial(KINDS[kind], rng, n), ROUNDS[n])
        for n, kind in progress(cases, "Fits")
    }
    times = pd.DataFrame({case: table.median() for case, table in rounds.items()}).T
    show("Milliseconds to fit and give the curve", times, 1)
    peaks = {
        kind: {name: peak_megabytes(run, *rows) for name, run in RUNNERS.items() if name != "sort"}
        for kind, rows in ((kind, make(rng, 10**7)) for kind, make in KINDS.items())
    }
    memory = pd.DataFrame(peaks).T
    show("Peak megabytes at n = 1e7, where the input is 80 (160 with weights)", memory, 0)

    smooth = ("normal", "lognormal")
    fastest = {
        case: table[list(LIMITS)].div(table[["KDEpy", "kde-diffusion"]].min(axis=1), axis=0)
        for case, table in rounds.items()
        if case[0] >= 10**5 and case[1] in smooth
    }
    goal = pd.DataFrame({case: ratios.median() for case, ratios in fastest.items()}).T
    show("Our time over that of the fastest data-driven peer; the goal is 0.5", goal, 2)

    for fit, limits in LIMITS.items():
        for (n, limit), kind in product(limits.items(), smooth):
            ratio = (rounds[n, kind][fit] / rounds[n, kind].KDEpy).median()
            yield Bar(f"{fit} over KDEpy, {kind}, n = {n:.0e}", ratio, limit)
    for fit, n in product(LIMITS, ROUNDS):
        own = times.loc[n, fit].copy()
        own["weighted"] -= times.loc[(n, "weighted"), "sort"]
        yield Bar(f"{fit}, {own.idxmax()} over normal, n = {n:.0e}", own.max() / own.normal, 3)
    inputs = np.where(memory.index == "weighted", 160, 80)
    yield Bar("peak memory over the input", memory[list(LIMITS)].div(inputs, axis=0).max(None), 3)
