"""Fits inside seaborn.objects and SciPy, and the citation file."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import seaborn.objects as so
from matplotlib.figure import Figure
from scipy import stats

import pyl1kde
from pyl1kde import L1KDE, GroupWarning
from pyl1kde.seaborn import AtomWarning, L1Stat
from tests.manual import ROOT

R = np.random.default_rng(0)
X = R.lognormal(size=600)
TABLE = pd.DataFrame(
    {"v": X, "g": np.repeat(["a", "b"], [450, 150]), "h": ["p", "q"] * 300, "w": R.random(600)}
)
INFLATED = np.r_[np.zeros(200), X]


def axes_of(plot):
    figure = Figure()
    plot.on(figure).plot()
    return figure.axes


def curves(plot):
    return [line.get_data() for ax in axes_of(plot) for line in ax.lines]


def test_the_stat_draws_each_groups_weighted_fit():
    plot = so.Plot(TABLE, x="v", color="g").add(so.Line(), L1Stat(common_norm=False), weight="w")
    fits = L1KDE.from_formula("v ~ g", TABLE, weights="w").fit()
    for (x, y), res in zip(curves(plot), fits.values(), strict=True):
        assert y == pytest.approx(res.pdf(x))


@pytest.mark.parametrize(
    ("norm", "areas"), [(True, [0.375, 0.125]), (["col"], [0.75, 0.25]), (False, [1, 1])]
)
def test_areas_on_a_log_scale_in_facets(norm, areas):
    plot = so.Plot(TABLE, x="v", color="g").facet("h").scale(x="log")
    drawn = curves(plot.add(so.Line(), L1Stat(common_norm=norm)))
    assert [np.trapezoid(y, np.log10(x)) for x, y in drawn] == pytest.approx(2 * areas, rel=0.01)


def test_curves_stack_and_turn_sideways():
    _, (x, top) = curves(so.Plot(TABLE, x="v", color="g").add(so.Line(), L1Stat(), so.Stack()))
    assert np.trapezoid(top, x) == pytest.approx(1, abs=0.015)
    ((height, x),) = curves(so.Plot(y=X).add(so.Line(), L1Stat()))
    assert height == pytest.approx(L1KDE(X).fit().pdf(x))


def test_atoms_are_drawn_or_warned_of():
    plot = so.Plot(x=INFLATED)
    with pytest.warns(AtomWarning, match="25%"):
        curves(plot.add(so.Line(), L1Stat()))
    (ax,) = axes_of(plot.add(so.Dot(), L1Stat(part="atoms")))
    assert ax.collections[0].get_offsets().tolist() == [[0, pytest.approx(0.25)]]
    ((x, y),) = curves(plot.add(so.Line(), L1Stat(cumulative=True)))
    assert (y[0], y[x == 0].item()) == pytest.approx((0, 0.25))


def test_the_stat_skips_missing_values_and_warns_of_a_group_too_small():
    table = pd.DataFrame({"v": [*X, np.nan, 1], "g": ["a"] * 601 + ["lone"]})
    with pytest.warns(GroupWarning, match="lone"):
        assert len(curves(so.Plot(table, x="v", color="g").add(so.Line(), L1Stat()))) == 1


def test_scipy_takes_a_result_as_a_distribution():
    res, new = L1KDE(X).fit(), R.lognormal(size=200)
    assert stats.kstest(new, res.cdf).pvalue > 0.01 > stats.kstest(2 * new, res.cdf).pvalue
    assert stats.kstest(res.rvs(2000, rng=0), res.cdf).pvalue > 0.01
    assert stats.cramervonmises(new, res.cdf).pvalue > 0.01
    (quantiles, _), (slope, _, r) = stats.probplot(X, dist=res)
    assert quantiles[-1] == pytest.approx(res.ppf(0.5 ** (1 / 600)))
    assert (slope, r) == pytest.approx((1, 1), abs=0.1)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_formulas_give_the_same_fits_from_polars_and_arrow(convert):
    def answers(table):
        one, joint, groups = (
            L1KDE.from_formula(formula, table, weights="w").fit()
            for formula in ("~ np.log(v)", "~ v + w", "v ~ g + h")
        )
        llfs = {group: res.llf for group, res in groups.items()}
        return one.predict(table).tolist(), joint.predict(table).tolist(), llfs

    assert answers(convert(TABLE)) == answers(TABLE)


def test_the_citation_has_the_packages_version():
    lines = (ROOT / "CITATION.cff").read_text(encoding="utf-8").splitlines()
    assert f"version: {pyl1kde.__version__}" in lines
