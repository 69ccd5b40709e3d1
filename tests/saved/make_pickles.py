"""The fits in pickles-0.1.0.gz. To write the file again, run this with release 0.1.0 installed.

Use the least versions of NumPy and pandas that are supported, whose pickles later ones can read.
"""

import gzip
import pickle
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd

from pyl1kde import L1KDE, MinimumDistance, transforms

STORED = Path(__file__).with_name("pickles-0.1.0.gz")
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "x": RNG.exponential(size=40),
        "y": RNG.normal(size=40),
        "day": pd.to_datetime(["2001-01-01"] * 20 + ["2002-01-01"] * 19 + ["2003-01-01"]),
    },
    index=pd.MultiIndex.from_product([range(20), range(2)], names=["plot", "visit"]),
)


class Doubled(transforms.Transform):
    """A user's subclass, which holds one of our maps."""

    def __init__(self, inner):
        self.inner = inner

    def forward(self, x):
        return 2 * self.inner.forward(x)

    def inverse(self, y):
        return self.inner.inverse(y / 2)

    def log_slope(self, x):
        return np.log(2) + self.inner.log_slope(x)

    def formula(self):
        return f"2 {self.inner.formula()}"


def make_fits():
    x, pair = FRAME.x, FRAME[["x", "y"]]
    log = transforms.Custom(np.log, np.exp, np.reciprocal, (0, np.inf), "ln x")
    return {
        "weighted": L1KDE(x, weights=x + 1, bounds=(0, None)).fit(adjust=1.2),
        "atoms": L1KDE(np.r_[np.zeros(20), x, np.nan], missing="drop").fit(),
        "discrete": L1KDE([0, 0, 1, 2]).fit(atoms="all"),
        "formula": L1KDE.from_formula("~ scale(np.log(x))", FRAME).fit(),
        "dask": L1KDE(da.from_array(x.to_numpy(), chunks=25)).fit(),
        "custom": L1KDE(x).fit(transform=transforms.Extended(log, 0.1, 2)),
        "subclass": L1KDE(x).fit(transform=Doubled(transforms.Asinh())),
        "groups": L1KDE.from_formula("x ~ day", FRAME).fit(),
        "joint": L1KDE.from_formula("~ np.log(x) + y", FRAME).fit(degree=2),
        "radial": L1KDE(pair).fit(bw=[1, 1], kernel="radial-biweight", transform=[log, None]),
        "paper": L1KDE(pair).fit(bw=MinimumDistance()),
        "marginal": L1KDE(pair).fit(degree=2).marginal("y"),
    }


def answers(fit):
    """Numbers that depend on every part of a fit. Asking fills its cached properties."""
    if hasattr(fit, "failures"):
        return np.concatenate([answers(member) for member in fit.values()])
    draws = fit.rvs(3, rng=0)
    numbers = [draws, fit.logpdf(draws), fit.bw, fit.nobs, fit.llf, fit.selection.distances]
    if draws.ndim == 1:
        numbers += [fit.cdf(draws), fit.logpdf(30), fit.mean, fit.density.max()]
    if fit.model.row_labels is not None:
        numbers.append(fit.predict(FRAME[:3]))
    return np.concatenate([np.ravel(part) for part in numbers])


def main():
    fits = make_fits()
    expected = {name: answers(fit).tolist() for name, fit in fits.items()}
    STORED.write_bytes(gzip.compress(pickle.dumps((fits, expected)), mtime=0))


if __name__ == "__main__":
    # The subclass must be pickled under a name that the tests can import.
    from tests.saved import make_pickles

    make_pickles.main()
