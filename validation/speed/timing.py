"""Clocks, the kinds of data, and the record of a bar."""

import tracemalloc
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from pyl1kde._typing import Floats

Rows = tuple[Floats, Floats | None]

KINDS: dict[str, Callable[[np.random.Generator, int], Rows]] = {
    "normal": lambda rng, n: (rng.normal(size=n), None),
    "gamma": lambda rng, n: (rng.gamma(3, size=n), None),
    "lognormal": lambda rng, n: (rng.lognormal(size=n), None),
    "Cauchy": lambda rng, n: (rng.standard_cauchy(n), None),
    "rounded": lambda rng, n: (rng.normal(170, 10, n).round(1), None),
    "heaped": lambda rng, n: (_heaped(rng, n), None),
    "weighted": lambda rng, n: (rng.normal(size=n), rng.exponential(size=n)),
}


def _heaped(rng: np.random.Generator, n: int) -> Floats:
    """Whole numbers, of which half are given to the nearest five or ten."""
    steps = rng.choice([1, 5, 10], n, p=[0.5, 0.3, 0.2])
    return (rng.normal(170, 10, n) / steps).round() * steps


def race(
    runners: Mapping[str, Callable[..., object]], make: Callable[[], tuple[Any, ...]], rounds: int
) -> pd.DataFrame:
    """Milliseconds by round and runner. In each round they take turns on the same new arguments.

    The turns are shuffled, since each runner leaves the caches to the next. A first round, which
    warms them up, is left out. A runner that refuses its data scores NaN.
    """
    rows, shuffler = [], Random(0)
    for _ in range(rounds + 1):
        arguments, row = make(), {}
        for name, run in shuffler.sample(list(runners.items()), len(runners)):
            start = perf_counter()
            try:
                run(*arguments)
            except PeerFailedError:
                start = np.nan
            row[name] = 1000 * (perf_counter() - start)
        rows.append(row)
    return pd.DataFrame(rows[1:], columns=list(runners))


class PeerFailedError(Exception):
    """Another library gave no estimate."""


def peak_megabytes(run: Callable[..., object], *arguments: object) -> float:
    """The most memory that the call holds at once, beyond its arguments."""
    tracemalloc.start()
    with suppress(PeerFailedError):
        run(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
