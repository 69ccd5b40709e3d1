"""Dask data on a local cluster: time, each process's memory, and the gap from a fit in memory."""

import resource
from collections.abc import Iterator
from time import perf_counter

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster
from scipy import stats

from pyl1kde import L1KDE
from validation.densities import l1_error, of_law
from validation.report import Bar
from validation.speed.timing import KINDS


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def partition(seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    groups = rng.integers(100, size=5 * 10**6)
    return pd.DataFrame({"y": rng.normal(groups), "g": groups})


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        start = perf_counter()
        res = L1KDE(da.random.default_rng(0).lognormal(size=10**9, chunks=10**7)).fit()
        print(f"\n{res.nobs:.0e} values, drawn and fitted in {perf_counter() - start:.0f} s")
        peaks = [_peak_gigabytes(), *client.run(_peak_gigabytes).values()]
        yield Bar("gigabytes in the largest process, 1e9 values", max(peaks), 1)

        start, parts = (
            perf_counter(),
            dd.from_map(partition, range(200), meta={"y": float, "g": int}),
        )
        fits = L1KDE.from_formula("y ~ g", parts).fit()
        print(f"The same number in {len(fits)} groups, in {perf_counter() - start:.0f} s")
        peaks = [_peak_gigabytes(), *client.run(_peak_gigabytes).values()]
        yield Bar("gigabytes in the largest process, 1e9 rows in 100 groups", max(peaks), 1)
        # Any rows of these groups are normal, so the truth stands in for a fit in memory.
        errors = [l1_error(res.pdf, of_law(stats.norm(group))) for group, res in fits.items()]
        yield Bar("L1 error of the worst group", max(errors), 0.005)

        for kind in ("normal", "lognormal", "Cauchy", "rounded"):
            x, _ = KINDS[kind](rng, 10**7)
            chunks = da.concatenate(
                [da.from_delayed(part, (10**6,), float) for part in client.scatter(np.split(x, 10))]
            )
            gap = L1KDE(chunks).fit().distance(L1KDE(x).fit())
            yield Bar(f"L1 between Dask and memory, {kind}, n = 1e7", gap, 0.005)
