"""A faceted ``geom_l1kde`` of diamonds, built and drawn, beside ``geom_density(bw = "SJ")``."""

from collections.abc import Iterator

import numpy as np

from validation.report import Bar, show
from validation.speed.in_r import run_in_r


def measure(_: np.random.Generator) -> Iterator[Bar]:
    rounds = run_in_r("in_ggplot.R").eval("ratio = ours / theirs")
    medians = rounds.groupby("column", sort=False).median()
    show("CPU seconds to draw 35 curves with ggplot2", medians, 4)
    for column, row in medians.iterrows():
        yield Bar(f"geom_l1kde over geom_density SJ, diamonds' {column}", row.ratio, 2)
        yield Bar(f"Largest error in a curve's mass, diamonds' {column}", row.mass_error, 0.005)
