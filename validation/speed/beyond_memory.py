"""Dask data on a local cluster: time, each process's memory, and the gap from a fit in memory."""

import resource
from collections.abc import Iterator
from time import perf_counter

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

from pyl1kde import L1KDE
from validation.report import Bar
from validation.speed.timing import KINDS


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure(rng: np.random.Generator) -> Iterator[Bar]:
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        start = perf_counter()
        res = L1KDE(da.random.default_rng(0).lognormal(size=10**9, chunks=10**7)).fit()
        print(f"\n{res.nobs:.0e} values, drawn and fitted in {perf_counter() - start:.0f} s")
        peaks = [_peak_gigabytes(), *client.run(_peak_gigabytes).values()]
        yield Bar("gigabytes in the largest process, 1e9 values", max(peaks), 2)

        for kind in ("normal", "lognormal", "Cauchy", "rounded"):
            x, _ = KINDS[kind](rng, 10**7)
            chunks = da.concatenate(
                [da.from_delayed(part, (10**6,), float) for part in client.scatter(np.split(x, 10))]
            )
            gap = L1KDE(chunks).fit().distance(L1KDE(x).fit())
            yield Bar(f"L1 between Dask and memory, {kind}, n = 1e7", gap, 0.005)
