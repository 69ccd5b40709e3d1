"""The R package in a warm session of its own, beside ``density``, ks and kde1d."""

import os
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from validation.report import Bar, show

HERE = Path(__file__).parent


def run_with_package(script: Path, *arguments: Path) -> bytes:
    """What a script prints, with the package freshly installed."""
    with TemporaryDirectory() as library:
        install = ["R", "CMD", "INSTALL", "-l", library, HERE.parents[1] / "r_bridge"]
        subprocess.run(install, check=True, capture_output=True)
        settings = os.environ | {"R_LIBS_USER": library, "RETICULATE_PYTHON": sys.executable}
        return subprocess.check_output(["Rscript", script, *arguments], env=settings)


def run_in_r(script: str) -> pd.DataFrame:
    return pd.read_csv(BytesIO(run_with_package(HERE / script)), skipinitialspace=True)


def measure(_: np.random.Generator) -> Iterator[Bar]:
    times = run_in_r("in_r.R").pivot(index=["n", "kind", "round"], columns="runner", values="ms")
    medians = times.groupby(["n", "kind"]).median()
    fits = medians.drop("features", level="kind").dropna(axis=1, how="all")
    show("Milliseconds to fit from R", fits, 1)
    show("Milliseconds for each feature from R", medians.xs("features", level=1).T.dropna(), 1)
    for kind in ("normal", "lognormal"):
        rounds = times.loc[10**6, kind]
        for peer in ("density SJ", "ks::kde", "kde1d"):
            ratio = (rounds.l1kde / rounds[peer]).median()
            yield Bar(f"l1kde over {peer}, {kind}, n = 1e6", ratio, 0.25)
