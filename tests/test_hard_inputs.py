"""Inputs that break other density estimators, under the default and the plain fit."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.datasets import engel, randhie

from pyl1kde import L1KDE, bw_yatracos
from tests.helpers import count_modes, l1_error, mass_by_quadrature, normal_error


@pytest.fixture
def r():
    return np.random.default_rng(0)


@pytest.fixture(params=["auto", None])
def fit(request):
    return lambda x, **model: L1KDE(x, **model).fit(transform=request.param)


@pytest.mark.parametrize("outlier", [1e6, -1e6, 1e100])
def test_far_outlier(r, fit, outlier):
    x = r.normal(size=500)
    res = fit(np.r_[x, outlier])
    assert res.distance(fit(x)) < 0.05
    assert np.count_nonzero(np.abs(res.support) < 3) > 200
    assert np.trapezoid(
        res.density[np.abs(res.support) < 9], res.support[np.abs(res.support) < 9]
    ) == pytest.approx(500 / 501, abs=1e-3)


def test_heavy_skew(r):
    res = L1KDE(r.lognormal(0, 2.5, 1000)).fit()
    assert mass_by_quadrature(res) == pytest.approx(1, abs=1e-3)
    assert res.ppf(0.5) == pytest.approx(1, abs=0.2)
    assert res.cdf(0) < 0.01


def test_heavy_tails(r, fit):
    x, levels = r.standard_cauchy(2000), [0.25, 0.5, 0.75]
    res = fit(x)
    assert res.ppf(levels) == pytest.approx(np.quantile(x, levels), abs=0.08)
    assert np.trapezoid(res.density, res.support) == pytest.approx(1, abs=0.01)


def test_two_scales(r):
    res = L1KDE(np.r_[r.normal(0, 0.01, 250), r.normal(10, 1, 250)]).fit()
    assert res.pdf([0, 10]) == pytest.approx([19.9, 0.2], rel=0.2)
    assert res.modes().location.tolist() == pytest.approx([0, 10], abs=0.4)
    narrow, wide = res.hdr(0.9).eval("upper - lower")
    assert narrow < 0.1 < 1 < wide


@pytest.mark.parametrize(("shift", "unit"), [(0, 1e-9), (0, 1e9), (1.7e9, 60), (0, 1e-140)])
def test_units_and_offset(r, fit, shift, unit):
    x, points = r.normal(size=500), np.linspace(-3, 3, 50)
    res, moved = fit(x), fit(shift + unit * x)
    assert moved.pdf(shift + unit * points) * unit == pytest.approx(res.pdf(points), rel=1e-3)
    assert bw_yatracos(shift + unit * x) / unit == pytest.approx(bw_yatracos(x), rel=1e-3)


def test_sorted_rows(r, fit):
    x = r.normal(size=500)
    assert fit(np.sort(x)).density.tolist() == fit(x).density.tolist()


def test_rounded(r, fit):
    res = fit(np.round(r.normal(0, 3, 5000)))
    assert count_modes(res) == 1
    assert not res.atoms
    assert "a step of 1" in str(res)
    assert normal_error(res, sd=3) < 0.05


def test_rounded_values_with_round_off(r, fit):
    start = r.uniform(0, 100, 5000).round(1)
    durations = (start + r.gamma(9, 0.2, 5000).round(1)) - start
    res = fit(durations)
    assert count_modes(res) == 1
    assert "a step of 0.1" in str(res)


def test_repeated_rows(r, fit):
    x = r.normal(size=300)
    assert fit(np.repeat(x, 3)).bw == pytest.approx(fit(x).bw, rel=0.1)
    assert bw_yatracos(np.repeat(x.round(3), 3)) == pytest.approx(bw_yatracos(x), rel=0.4)
    resample = r.choice(x, 300)
    assert not fit(resample).atoms
    assert bw_yatracos(resample) == pytest.approx(bw_yatracos(np.unique(resample)), rel=0.4)


def test_zero_inflation(r, fit):
    positive = r.gamma(4, 1, 100)
    x = np.r_[np.zeros(400), positive]
    res = fit(x)
    assert res.atoms == pytest.approx({0: 0.8})
    assert mass_by_quadrature(res) == pytest.approx(0.2, abs=1e-4)
    assert res.ppf(0.5) == 0
    assert np.mean(res.rvs(10_000, rng=1) == 0) == pytest.approx(0.8, abs=0.02)
    assert bw_yatracos(x) == pytest.approx(bw_yatracos(positive))


def test_zero_iqr(r, fit):
    assert fit(np.r_[np.full(90, 6.0), r.normal(6, 2, 10)]).atoms == pytest.approx({6: 0.9})


def test_heaped_at_limits(r, fit):
    x = np.clip(r.normal(5, 4, 800), 0, 10)
    assert fit(x).atoms == pytest.approx({0: np.mean(x == 0), 10: np.mean(x == 10)})


def test_counts(r, fit):
    for x in (r.binomial(3, 0.05, 300), randhie.load().data.mdvis):
        res = fit(x)
        assert res.atoms == pytest.approx(pd.Series(x).value_counts(normalize=True).to_dict())
        assert "discrete" in str(res)
        assert res.ppf([0.25, 0.5, 0.75]).tolist() == np.quantile(x, [0.25, 0.5, 0.75]).tolist()
        assert bw_yatracos(x) > 0.5
        assert not L1KDE(x).fit(atoms=None).atoms


def test_declared_bound(r):
    res = L1KDE(r.exponential(size=500), bounds=(0, None)).fit()
    assert res.cdf(0) == res.pdf(-1e-9) == 0
    assert res.pdf(1e-9) == pytest.approx(1, abs=0.2)


def test_points_on_the_bounds(r, fit):
    res = fit(np.r_[0.0, r.random(20), 1.0], bounds=(0, 1))
    assert res.nobs == 22
    assert np.isfinite(res.logpdf([0, 1])).all()
    assert res.cdf([0, 1]).tolist() == [0, 1]


def test_bound_far_from_the_data(r, fit):
    assert fit(4 + r.exponential(0.5, 1000), bounds=(0, None)).cdf(3.9) < 0.01


def test_values_outside_the_bounds():
    with pytest.raises(ValueError, match=r"1 value\(s\) outside bounds"):
        L1KDE([-1.0, 2.0, 3.0], bounds=(0, None))


def test_fresh_points(r, fit):
    assert np.isfinite(fit(r.uniform(size=200)).logpdf(np.r_[r.uniform(size=10**5), 0, 5])).all()


def test_importance_weights(r, fit):
    u = r.uniform(-5, 5, 2000)
    res = fit(u, weights=np.exp(-(u**2) / 0.08))
    assert normal_error(res, sd=0.2) < 0.2
    assert 100 < res.nobs_effective < 180
    assert "Effective size" in str(res)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1, 1], "negative"),
        ([1, np.nan, 1], "weights has 1 missing"),
        ([1, np.inf, 1], "finite"),
        ([0, 0, 0], "all zero"),
        ([1, 1], "one value per row"),
        (pd.Series([1, 1, 1], index=[7, 8, 9]), "another index"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=message):
        L1KDE(pd.Series([1.0, 2.0, 4.0]), weights=weights)


@pytest.mark.parametrize(
    "x",
    [
        np.array([1, 2, np.nan, 5]),
        [1, 2, None, 5],
        pd.Series([1, 2, pd.NA, 5], dtype="Int64"),
        np.ma.masked_equal([1, 2, -9, 5], -9),
    ],
)
def test_missing(x):
    with pytest.raises(ValueError, match='missing="drop"'):
        L1KDE(x)
    res = L1KDE(x, missing="drop").fit()
    assert res.density.tolist() == L1KDE([1, 2, 5]).fit().density.tolist()
    assert "3 (1 missing dropped)" in str(res)


@pytest.mark.parametrize(
    ("x", "advice"),
    [
        ([1, 2, np.inf], "isfinite"),
        (["1", "2", "3"], "to_numeric"),
        (pd.Series(["1", "2", "3"]), "to_numeric"),
        (pd.Series([1, 2, 3], dtype="category"), "astype"),
        ([1j, 2, 3], "real"),
        ([True, False, True], "astype"),
        ({1.0, 2.0}, "list, array or Series"),
    ],
)
def test_not_numbers(x, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        L1KDE(x, missing="drop")


def read_only(x):
    x.flags.writeable = False
    return x


@pytest.mark.parametrize(
    "container",
    [
        list,
        tuple,
        pd.Series,
        pd.DataFrame,
        lambda x: pd.Series(x, dtype="Float64"),
        lambda x: x.astype(int),
        lambda x: x.astype(np.float32),
        lambda x: x.astype(object),
        lambda x: x[:, None],
        lambda x: read_only(x.copy()),
        lambda x: np.repeat(x, 2)[::2],
    ],
)
def test_containers(r, container):
    x = np.round(r.gamma(3, 1000, 200))
    given = container(x.copy())
    assert L1KDE(given).fit().density.tolist() == L1KDE(x).fit().density.tolist()
    assert np.ravel(given).tolist() == x.tolist()


@pytest.mark.parametrize(
    ("x", "message"), [(np.full(50, 3.7), "constant"), ([], "at least 2"), ([1.0], "at least 2")]
)
def test_constant_or_too_short(x, message):
    with pytest.raises(ValueError, match=message):
        L1KDE(x).fit()


@pytest.mark.parametrize("n", range(2, 14))
def test_tiny(r, fit, n):
    res = fit(r.normal(size=n))
    assert mass_by_quadrature(res) == pytest.approx(1, abs=1e-3)
    assert ("normal reference" if n < 10 else "Yatracos") in str(res)


def test_round_off(r, fit):
    res = fit(np.r_[r.normal(size=40), r.normal(80, 1, 40)])
    points, p = np.linspace(-20, 100, 20_001), np.linspace(0, 1, 1001)
    assert (res.pdf(points) >= 0).all()
    assert np.isfinite(res.logpdf(points)).all()
    assert (np.diff(res.cdf(points)) >= 0).all()
    assert res.cdf(res.ppf(p)) == pytest.approx(p, abs=1e-8)


def test_many_queries(r, fit):
    x, points = r.normal(size=10**6), r.normal(size=10**6)
    tracemalloc.start()
    values = fit(x).cdf(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * (x.nbytes + points.nbytes)
    assert values == pytest.approx(stats.norm.cdf(points), abs=0.003)


def test_engel_incomes():
    income = engel.load().data.income
    res = L1KDE(income).fit()
    assert res.cdf(income.quantile([0.25, 0.5, 0.75])).tolist() == pytest.approx(
        [0.25, 0.5, 0.75], abs=0.05
    )
    assert res.cdf(0) < 0.02
    assert count_modes(res) == 1


@pytest.mark.parametrize("column", ["mdvis", "lncoins", "lpi", "fmde", "physlm", "disea"])
def test_health_survey_columns(column):
    x = randhie.load().data[column]
    res, levels = L1KDE(x).fit(), np.array([0.25, 0.5, 0.75])
    # A curve passes through the middle of a heap.
    heap = x.value_counts(normalize=True).drop(list(res.atoms)).to_numpy().max(initial=0)
    assert (x.quantile(levels - 0.015 - heap / 2) <= res.ppf(levels)).all()
    assert (res.ppf(levels) <= x.quantile(levels + 0.015 + heap / 2)).all()
    assert res.cdf(-1e-9) == 0


def test_a_few_values_off_any_lattice_are_discrete(r, fit):
    values = r.lognormal(size=30)
    res = fit(r.choice(values, 5000, p=r.dirichlet(np.ones(30))))
    assert sum(res.atoms.values()) == pytest.approx(1)
    assert not fit(np.repeat(r.normal(size=100), 20)).atoms


@pytest.mark.parametrize(
    ("law", "bar"),
    [
        (stats.pareto(0.5), 0.13),
        (stats.uniform(), 0.07),
        (stats.expon(), 0.07),
        (stats.cauchy(), 0.13),
    ],
)
def test_the_default_beats_any_single_bandwidth(r, law, bar):
    """Each bar lies under the least mean error of a plain estimate from 1000 points."""
    errors = [l1_error(L1KDE(law.rvs(1000, random_state=r)).fit(), law) for _ in range(5)]
    assert np.mean(errors) < bar
