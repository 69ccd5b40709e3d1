"""The L1 error on periodic data, beside that of R's circular package under each of its rules.

It needs R with circular, as Rscript or as the command in RSCRIPT.
"""

import argparse
import os
import shlex
import subprocess
from collections.abc import Callable
from math import pi, tau
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import vonmises

from pyl1kde import L1KDE
from pyl1kde._infer.progress import progress
from pyl1kde._typing import Floats
from validation.report import Bar, geometric_mean, judge, show

GRID = (np.arange(1440) + 0.5) * tau / 1440
REPLICATES = {50: 8, 200: 5, 1000: 2}
RULES = ["bw.nrd.circular", "bw.cv.ml.circular", "bw.cv.mse.circular"]
SCRIPT = """
suppressPackageStartupMessages(library(circular))
files <- commandArgs(TRUE)
at <- circular((seq_len(1440) - 0.5) * 2 * pi / 1440)
curves <- lapply(strsplit(readLines(files[1]), " "), function(line) {
    x <- circular(as.numeric(line))
    sapply(list(bw.nrd.circular, bw.cv.ml.circular, bw.cv.mse.circular), function(rule) {
        tryCatch(suppressWarnings(density.circular(x, z = at, bw = rule(x))$y),
                 error = function(e) rep(NaN, length(at)))
    })
})
writeBin(unlist(curves), files[2])
"""
Law = Callable[[Floats], Floats]


def mixture(*components: tuple[float, float, float]) -> Law:
    """From each component's weight, mean and concentration."""
    return lambda x: np.asarray(sum(w * vonmises.pdf(x, k, at) for w, at, k in components))


MIXTURES = {
    "nearly uniform": mixture((1, 0, 0.25)),
    "wide": mixture((1, 0, 1)),
    "moderate": mixture((1, 0, 4)),
    "concentrated": mixture((1, 0, 40)),
    "opposite, faint": mixture((0.5, 0, 1.5), (0.5, pi, 1.5)),
    "opposite": mixture((0.5, 0, 5), (0.5, pi, 5)),
    "unequal": mixture((0.7, 0, 3), (0.3, 2.2, 12)),
    "skewed": mixture((0.6, 0, 8), (0.4, 0.8, 2)),
    "close pair": mixture((0.5, 0, 15), (0.5, 0.9, 15)),
    "spike on a base": mixture((0.75, 0, 0.5), (0.25, 1, 60)),
    "three": mixture((0.4, 0, 8), (0.35, 2, 5), (0.25, 4.2, 15)),
    "four": mixture(*((0.25, k * pi / 2, 14) for k in range(4))),
}
# These are shown, to check that the fit does not lean on the von Mises shape. They have no bar.
OTHERS: dict[str, Law] = {
    "uniform": lambda x: 1 + 0 * x,
    "cardioid": lambda x: 1 + np.cos(x),
    "wrapped Cauchy": lambda x: 1 / (1.64 - 1.6 * np.cos(x)),
    "sine-skewed": lambda x: np.exp(2 * np.cos(x)) * (1 + 0.9 * np.sin(x)),
    "triangular": lambda x: np.abs(x - pi),
    "wrapped exponential": lambda x: np.exp(-1.5 * x),
    "arc": lambda x: 1.0 * (x < 2),
}


def cases(scale: float) -> list[tuple[tuple[int, str], Floats, Floats]]:
    """Each sample, turned at random, with its true density on the grid."""
    rng, found = np.random.default_rng(2028), []
    for name, law in (MIXTURES | OTHERS).items():
        for n in (n for n, count in REPLICATES.items() for _ in range(round(scale * count))):
            truth = np.roll(law(GRID) / (law(GRID).mean() * tau), rng.integers(len(GRID)))
            x = rng.choice(GRID, n, p=truth / truth.sum()) + (rng.random(n) - 0.5) * tau / len(GRID)
            found.append(((n, name), x, truth))
    return found


def curves_from_r(samples: list[Floats]) -> Floats:
    with TemporaryDirectory() as folder:
        script, given, taken = (Path(folder, name) for name in ("peer.R", "x", "curves"))
        script.write_text(SCRIPT)
        given.write_text("".join(" ".join(map(str, x)) + "\n" for x in samples))
        command = shlex.split(os.environ.get("RSCRIPT", "Rscript"))
        subprocess.run([*command, script, given, taken], check=True)
        return np.fromfile(taken).reshape(len(samples), len(RULES), len(GRID))


def main() -> int:
    parser = argparse.ArgumentParser("python -m validation.circular", description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="a factor on the replicates")
    keys, samples, truths = zip(*cases(parser.parse_args().scale), strict=True)
    rows, turning = [], 0.0
    for x, truth, theirs in zip(
        progress(samples, "Fits"), truths, curves_from_r(list(samples)), strict=True
    ):
        ours, turned = (L1KDE(x + turn, period=tau).fit().pdf(GRID + turn) for turn in (0, 2.0))
        rows.append(np.abs([ours, *theirs] - truth).mean(axis=1) * tau)
        turning = max(turning, np.abs(ours - turned).mean() * tau)
    index = pd.MultiIndex.from_tuples(keys, names=["n", "density"])
    errors = pd.DataFrame(rows, index, ["pyl1kde", *RULES]).groupby(["n", "density"]).mean()
    ratios = (errors.pyl1kde / errors[RULES].min(axis=1)).unstack("n")
    show("Over R's best rule for each density and size", ratios.loc[[*MIXTURES, *OTHERS]], 2)
    means = errors.query("density in @MIXTURES").groupby("n").agg(geometric_mean)
    show("Geometric mean of the L1 error on the mixtures", means)
    show("Over R's best rule on each other density", ratios.loc[[*OTHERS]].agg(geometric_mean), 2)
    bars = [
        Bar(
            f"Mixtures at n = {n}, over R's best rule on each",
            geometric_mean(ratios[n][[*MIXTURES]]),
            0.8,
        )
        for n in REPLICATES
    ]
    whole = geometric_mean(ratios.loc[[*MIXTURES]].stack())
    bars.append(Bar("Mixtures at all sizes", whole, 0.8))
    return judge([*bars, Bar("Greatest L1 change on turning the data", turning, 0.005)])


if __name__ == "__main__":
    raise SystemExit(main())
