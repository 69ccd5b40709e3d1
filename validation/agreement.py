"""Check pyl1kde against a live R, and score R's selectors beside ours.

    python -m validation.agreement

It writes agreement.txt, a figure for each data set and selectors.csv to build/validation/, and
exits with status 1 if any comparison has the verdict "differs".
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from tqdm import tqdm

from pyl1kde import L1KDE
from pyl1kde._typing import Floats
from pyl1kde.r import RUnavailableError, cross_validate
from pyl1kde.r._check import session
from pyl1kde.r._check.references import SELECTORS
from validation.densities import DENSITIES, Density, l1_error

DATA = {
    "faithful": "function() datasets::faithful$eruptions",
    "precip": "function() datasets::precip",
    "rivers": "function() datasets::rivers",
    "islands": "function() datasets::islands",
    "quakes": "function() datasets::quakes$mag",
    "galaxies": "function() MASS::galaxies",
}


def errors(x: Floats, density: Density) -> Iterator[tuple[str, str, float]]:
    """Each selector's name, its source and the L1 error of the Gaussian estimate it gives."""
    model = L1KDE(x)

    def error(bw: str | float) -> float:
        return l1_error(model.fit(bw=bw, transform=None).pdf, density)

    for rule, reference in SELECTORS.items():
        h = session.call(reference.default, x).values
        yield rule, "R", error(h[0]) if len(h) and h[0] > 0 else np.nan
    for rule in (*SELECTORS, "l1", "yatracos"):
        yield rule, "pyl1kde", error(rule)
    yield "fit()", "pyl1kde", l1_error(model.fit().pdf, density)


def study(n: int, repeats: int) -> pd.DataFrame:
    """A row for each density, sample, selector and source."""
    rows = [
        (name, seed, *row)
        for name, density in tqdm(DENSITIES.items(), desc="Densities", disable=None)
        for seed in range(repeats)
        for row in errors(density.sample(n, np.random.default_rng(seed)), density)
    ]
    return pd.DataFrame(rows, columns=["density", "seed", "selector", "source", "error"])


def scores(rows: pd.DataFrame) -> pd.DataFrame:
    """Each selector's mean error over that of Yatracos' rule: across densities, and at worst."""
    keys = ["selector", "source"]
    means = rows.pivot_table("error", "density", keys, sort=False)
    ratios = means.div(means["yatracos", "pyl1kde"], axis=0)
    table = {
        "typical": np.exp(np.log(ratios).mean()),
        "worst": ratios.max(),
        "failed": rows.set_index(keys).error.isna().groupby(keys).sum(),
    }
    return (
        pd.DataFrame(table)
        .unstack("source")
        .swaplevel(axis=1)
        .loc[rows.selector.unique(), ["pyl1kde", "R"]]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--n", type=int, default=1000, help="values in a sample")
    parser.add_argument("--repeats", type=int, default=3, help="samples from each density")
    parser.add_argument("--output", type=Path, default=Path("build/validation"))
    options = parser.parse_args()
    try:
        session.versions()
    except RUnavailableError as error:
        sys.exit(str(error))
    options.output.mkdir(parents=True, exist_ok=True)

    sections, verdicts = [], []
    for name, source in tqdm(DATA.items(), desc="R's data", disable=None):
        data = session.call(source)
        if data.error:
            sys.exit(f"R could not load {name}: {data.error}")
        result = cross_validate(data.values)
        sections.append(str(result.summary(f"Agreement with R: {name}")))
        verdicts += [*result.frame.verdict, *result.kernels.verdict]
        figure = result.plot(Figure(figsize=(12, 4), layout="constrained"))
        figure.savefig(options.output / f"agreement-{name}.png")

    rows = study(options.n, options.repeats)
    rows.to_csv(options.output / "selectors.csv", index=False)
    counts = ", ".join(f"{word}: {count}" for word, count in Counter(verdicts).most_common())
    sections.append(
        f"Verdicts on R's data. {counts}\n\n"
        f"L1 error over that of Yatracos' rule, on {len(DENSITIES)} densities with "
        f"{options.repeats} samples of {options.n} each.\n"
        "Typical is the geometric mean over densities. R runs with its defaults.\n\n"
        + scores(rows).to_string(float_format="{:.3g}".format, na_rep="")
    )
    report = options.output / "agreement.txt"
    report.write_text("\n\n\n".join(sections) + "\n", encoding="utf-8")
    print(f"{sections[-1]}\n\nThe full report is in {report}")
    return int("differs" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
