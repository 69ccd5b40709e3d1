"""Fit Engel's household incomes, print the summary and save a plot."""

from pathlib import Path

import matplotlib.pyplot as plt
from statsmodels.datasets import engel

from pyl1kde import L1KDE


def main() -> None:
    res = L1KDE(engel.load().data.income).fit()
    print(res.summary())
    path = Path("build/engel.png")
    path.parent.mkdir(exist_ok=True)
    res.plot(band="pointwise")
    plt.savefig(path, dpi=120)
    print(f"\nThe plot is in {path}")


if __name__ == "__main__":
    main()
