"""Brackets and censored rows, against known densities, Kaplan-Meier and plain sums."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyl1kde import L1KDE, WeightWarning, load
from tests.helpers import l1_error, mass_by_quadrature

INF = np.inf
INCOME = stats.lognorm(0.8, scale=40)
EDGES = np.array([0, 10, 20, 30, 45, 60, 80, 110, 150, INF])


@pytest.fixture(scope="module")
def incomes():
    return INCOME.rvs(20_000, random_state=0)


@pytest.fixture(scope="module")
def brackets(incomes):
    counts = np.histogram(incomes, EDGES)[0]
    return L1KDE.from_intervals(EDGES[:-1], EDGES[1:], freq_weights=counts).fit()


@pytest.fixture(scope="module")
def study():
    """Lifetimes, censored at random and by the study's end at 1.2."""
    rng = np.random.default_rng(0)
    life, limit = rng.weibull(1.5, 2000), np.minimum(rng.exponential(3, 2000), 1.2)
    return L1KDE.from_intervals(np.minimum(life, limit), np.where(life <= limit, life, INF)).fit()


def test_brackets_give_a_smooth_curve_with_their_shares(brackets):
    assert l1_error(brackets, INCOME) < 0.05
    shares = brackets.model.freq_weights / 20_000
    np.testing.assert_allclose(np.diff(brackets.cdf(EDGES)), shares, atol=0.005)
    assert np.count_nonzero(np.diff(np.sign(np.diff(brackets.pdf(np.arange(1, 400)))))) == 1
    assert brackets.mean == pytest.approx(INCOME.mean(), rel=0.03)
    assert "Extrapolated:" in str(brackets)


@pytest.mark.parametrize("form", [pd.Series, list, lambda cut: pd.IntervalIndex(cut)])
def test_pandas_intervals_are_the_rows_of_the_table(incomes, brackets, form):
    res = L1KDE(form(pd.cut(incomes, EDGES))).fit()
    assert res.distance(brackets) < 1e-6
    assert res.llf == pytest.approx(brackets.llf)


@pytest.mark.parametrize(("law", "most"), [(stats.gamma(5), 0.007), (stats.fisk(2.5), 0.015)])
def test_brackets_are_not_smoothed_twice(law, most):
    edges = np.r_[0, np.geomspace(*law.ppf([0.05, 0.95]), 8), INF]
    counts = np.round(20_000 * np.diff(law.cdf(edges)))
    assert l1_error(L1KDE.from_intervals(edges[:-1], edges[1:], None, counts).fit(), law) < most


def test_units_carry_through(brackets):
    model = L1KDE.from_intervals(*1000 * brackets.model.endog.T, None, brackets.model.freq_weights)
    assert model.fit().ppf(0.4) == pytest.approx(1000 * brackets.ppf(0.4), rel=1e-4)


@pytest.mark.parametrize("n", [200, 10**5, 10**10])
def test_a_histogram_with_two_modes_and_empty_bins(n):
    law = stats.Mixture([stats.Normal(mu=-4, sigma=0.8), stats.Normal(mu=4, sigma=1)])
    edges = np.arange(-12, 13.0)
    counts = np.random.default_rng(0).multinomial(n, np.diff(law.cdf(edges)))
    res = L1KDE.from_intervals(edges[:-1], edges[1:], freq_weights=counts).fit()
    assert len(res.modes()) == 2
    assert np.abs(res.cdf(edges[1:]) - counts.cumsum() / n).max() < 0.005 + 0.7 / n**0.5


def test_equal_ends_are_ordinary_data(incomes):
    x = incomes[:300]
    np.testing.assert_array_equal(L1KDE.from_intervals(x, x).fit().density, L1KDE(x).fit().density)


def test_censoring_follows_kaplan_meier_and_invents_nothing(study):
    lower, upper = study.model.endog.T
    reference = stats.ecdf(stats.CensoredData.right_censored(lower, np.isinf(upper))).sf
    x = np.linspace(0, 1.2, 50)
    np.testing.assert_allclose(study.sf(x), reference.evaluate(x), atol=0.02)
    assert study.sf(1.2) == pytest.approx(reference.evaluate(1.2), abs=0.003)
    assert mass_by_quadrature(study, 1.2 - 1e-9) == pytest.approx(study.cdf(1.2), abs=1e-4)
    assert study.cdf(study.ppf(0.7)) == pytest.approx(0.7)
    unknown = study.mean, study.var, study.entropy, study.ppf(0.8), study.pdf(1.3), study.sf(1.3)
    assert np.isnan(unknown).all()
    assert np.isnan(study.rvs(4000, 0)).mean() == pytest.approx(study.sf(1.2), abs=0.03)
    assert "Mass beyond the data:" in str(study)
    assert "nan" not in str(study).split()


def test_lifetimes_get_no_pole_at_zero():
    for seed in range(6):
        life, limit = np.random.default_rng(seed).exponential([[1], [1.5]], (2, 500))
        model = L1KDE.from_intervals(np.minimum(life, limit), np.where(life <= limit, life, INF))
        assert model.fit().pdf(0.0) == pytest.approx(1, abs=0.6)


def test_the_likelihood_is_that_of_the_intervals(study, brackets):
    lower, upper = study.model.endog.T
    terms = np.where(lower == upper, study.pdf(lower), study.sf(lower))
    assert study.llf == pytest.approx(np.log(terms).sum())
    shares = np.diff(brackets.cdf(EDGES))
    assert brackets.llf == pytest.approx(brackets.model.freq_weights @ np.log(shares))


def test_a_detection_limit_is_filled_only_down_to_a_bound(incomes):
    x = incomes[:2000]
    ends = np.where(x < 20, -INF, x), np.maximum(x, 20)
    res = L1KDE.from_intervals(*ends).fit()
    assert res.cdf(20) == pytest.approx(np.mean(x < 20))
    assert np.isnan([res.ppf(0.1), res.mean]).all()
    assert l1_error(L1KDE.from_intervals(*ends, bounds=(0, None)).fit(), INCOME) < 0.07


def test_overlapping_intervals_with_weights(incomes):
    x, rng = incomes[:3000], np.random.default_rng(1)
    widths = rng.uniform(5, 40, 3000)
    lower = x - rng.random(3000) * widths
    model = L1KDE.from_intervals(lower, lower + widths, rng.uniform(1, 3, 3000), bounds=(0, None))
    assert l1_error(model.fit(), INCOME) < 0.08


def test_exact_zeros_beside_brackets_are_an_atom(brackets):
    counts = np.append(5000, brackets.model.freq_weights)
    res = L1KDE.from_intervals(np.append(0, EDGES[:-1]), EDGES, freq_weights=counts).fit()
    assert res.atoms == pytest.approx({0: 0.2})
    assert res.pdf(30) == pytest.approx(0.8 * brackets.pdf(30), rel=0.01)


def test_an_atom_gets_its_share_of_the_rows_censored_before_it():
    rng = np.random.default_rng(0)
    life = np.where(rng.random(4000) < 0.3, 1, rng.gamma(2, 0.5, 4000))
    limit = rng.exponential(2, 4000)
    res = L1KDE.from_intervals(np.minimum(life, limit), np.where(life <= limit, life, INF)).fit()
    assert res.atoms == pytest.approx({1: 0.3}, abs=0.025)


def test_resamples_vary_as_a_brackets_share_does(brackets, study):
    rng = np.random.default_rng(0)
    for res, x, n in (brackets, 45.0, 20_000), (study, 1.2, 1500):
        with np.errstate(all="ignore"):
            shares = [res._fit.resampled_intervals(rng).cdf(np.array([x])) for _ in range(60)]
        assert np.std(shares) == pytest.approx(np.sqrt(res.cdf(x) * res.sf(x) / n), rel=0.35)


def test_saving_and_replaying(study, brackets, tmp_path):
    for res in study, brackets:
        res.save(tmp_path / "fit.json")
        for opened in load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(res)):
            assert str(opened) == str(res)
        res.save(tmp_path / "fit.json", remove_data=True)
        np.testing.assert_array_equal(load(tmp_path / "fit.json").sf([1, 2]), res.sf([1, 2]))
        again = res.model.fit(bw=res.bw, transform=res.transform, degree=res.degree)
        assert again.distance(res) < 1e-6


def test_groups_of_intervals(incomes):
    x = incomes[:2000] * np.tile([1, 1.5], 1000)
    rows = pd.DataFrame({"x": pd.cut(x, [0, 15, 30, 50, 80, 150, 400]), "g": ["a", "b"] * 1000})
    fits = L1KDE.from_formula("x ~ g", rows).fit()
    assert fits.n_dropped == np.count_nonzero(x > 400) > 0
    assert fits["b"].ppf(0.5) / fits["a"].ppf(0.5) == pytest.approx(1.5, abs=0.15)
    assert "Atoms" not in str(fits)
    with pytest.raises(ValueError, match="compare needs exact rows"):
        fits.compare()


@pytest.mark.parametrize("seed", range(30))
def test_any_mix_gives_one_distribution(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([8, 30, 400])
    x = rng.choice([-1e-3, 1, 1e6]) * [rng.normal(size=n), rng.lognormal(size=n)][seed % 2]
    reaches = rng.choice([0, 0.1, 1, INF], (2, n), p=rng.dirichlet([3, 3, 3, 1])) * x.std()
    reaches[:, :3] = 0
    res = L1KDE.from_intervals(x - reaches[0], x + reaches[1]).fit()
    levels = np.linspace(0.01, 0.99, 30)
    known = ~np.isnan(quantiles := res.ppf(levels))
    np.testing.assert_allclose(res.cdf(quantiles[known]), levels[known], atol=1e-6)
    assert np.isfinite(res.llf)
    assert "Rows:" in str(res)


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([0, 3], [1, 2], r"reversed, such as \(3, 2\)"),
        ([0, INF], [1, INF], "empty"),
        ([0, 1, 2], [1, 2], "one length"),
        ([0, np.nan, 2], [1, 2, 3], "lower or upper has 1 missing"),
        ([1, 2, 3], [INF] * 3, "all overlap"),
        ([0], [1], "all overlap"),
        ([-INF, 1], [1, INF], "two distinct finite ends"),
        ([], [], "at least 2"),
    ],
)
def test_bad_intervals(lower, upper, message):
    with pytest.raises(ValueError, match=message):
        L1KDE.from_intervals(lower, upper)


def test_a_list_of_numbers_may_start_with_a_missing_one():
    assert L1KDE([pd.NA, 1, 2], missing="drop").nobs == 2


def test_other_refusals(brackets):
    with pytest.raises(ValueError, match="empty interval"):
        L1KDE(pd.IntervalIndex.from_tuples([(0, 1), (2, 2)]))
    with pytest.raises(ValueError, match="outside bounds"):
        L1KDE.from_intervals([-2, 0, 1], [0, 1, 2], bounds=(0, None))
    with pytest.raises(ValueError, match="exog must be given"):
        brackets.predict()
    with pytest.raises(ValueError, match="needs exact rows"):
        brackets.model.fit(bw=np.std)
    with pytest.warns(WeightWarning, match="freq_weights"):
        L1KDE.from_intervals(EDGES[:-1], EDGES[1:], brackets.model.freq_weights)
