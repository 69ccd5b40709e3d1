"""The files in version-2/. To write them again, run this with a release that writes version 2."""

import gzip
import pickle
from pathlib import Path

import numpy as np

from pyl1kde import L1KDE
from tests.saved.make_pickles import FRAME, answers

FOLDER = Path(__file__).with_name("version-2")


def make_fits():
    rng = np.random.default_rng(0)
    clusters = np.r_[rng.normal(0, 1, 200), rng.normal(3, 0.2, 100)]
    return {
        "pieces": L1KDE(np.r_[rng.random(100), 5 + rng.exponential(size=100)]).fit(),
        "mixture": L1KDE(clusters).fit(),
        "recorded": L1KDE(np.r_[np.zeros(60), rng.gamma(5, 4, 200).round()]).fit(),
        "weighted": L1KDE(FRAME.x.to_numpy(), weights=FRAME.x + 1, bounds=(0, None)).fit(),
        "groups": L1KDE.from_formula("x ~ I(y > 0)", FRAME).fit(),
        "joint": L1KDE(FRAME[["x", "y"]].to_numpy()).fit(degree=2),
        "joint-plain": L1KDE(FRAME[["x", "y"]].to_numpy().round(1)).fit(bw="hns"),
    }


def main():
    fits = make_fits()
    FOLDER.mkdir(exist_ok=True)
    for name, fit in fits.items():
        fit.save(FOLDER / f"{name}.json", row_labels=True)
    expected = {name: answers(fit).tolist() for name, fit in fits.items()}
    (FOLDER / "pickles.gz").write_bytes(gzip.compress(pickle.dumps((fits, expected)), mtime=0))


if __name__ == "__main__":
    main()
