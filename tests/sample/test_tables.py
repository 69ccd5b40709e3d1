"""A table of counts against its own rows."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from pyl1kde import L1KDE, MinimumDistance, WeightWarning, load

DRAWS = {
    "counts": lambda rng: rng.poisson(rng.choice([8, 25], 20_000)),
    "fine lattice": lambda rng: rng.lognormal(size=30_000).round(2),
    "zeros beside distinct values": lambda rng: np.append(np.zeros(3000), rng.gamma(2, size=300)),
    "pieces": lambda rng: (rng.random(6000) + 3 * (rng.random(6000) < 0.4)).round(3),
    "discrete": lambda rng: rng.integers(0, 4, 500),
    "few ties": lambda rng: rng.normal(size=1000).round(4),
}
OPTIONS = [{}, {"transform": None}, {"bw": "nrd0"}, {"bw": 0.5, "kernel": "epanechnikov"}]


def table(name="counts"):
    return np.unique(DRAWS[name](np.random.default_rng(0)), return_counts=True)


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("name", DRAWS)
def test_a_table_gives_the_fit_of_its_rows(name, options):
    values, counts = table(name)
    rows = L1KDE(values.repeat(counts)).fit(**options)
    # Each value stands in two lines, some of which count nothing.
    halves = np.append(counts // 2, counts - counts // 2)
    res = L1KDE(np.tile(values, 2), freq_weights=halves).fit(**options)
    assert res.distance(rows) < 1e-6
    assert (res.nobs, res.nobs_effective) == (rows.nobs, rows.nobs)
    assert res.llf == pytest.approx(rows.llf)


def test_a_table_of_rows_that_are_binned():
    x = np.random.default_rng(0).normal(size=140_000).round(6)
    values, counts = np.unique(x, return_counts=True)
    model = L1KDE(values, freq_weights=counts)
    assert model._data.digest is not None
    assert model.fit().distance(L1KDE(x).fit()) < 1e-6


@pytest.mark.parametrize("bw", ["yatracos", MinimumDistance(), lambda x: x.std() / 3])
def test_counts_with_weights_and_with_rules_that_need_rows(bw):
    values, counts = table()
    counts, weights = counts // 40, 1 + np.sin(values) ** 2
    rows = L1KDE(values.repeat(counts), weights=weights.repeat(counts)).fit(bw=bw)
    res = L1KDE(values, weights=weights, freq_weights=counts).fit(bw=bw)
    assert res.distance(rows) < 1e-6
    assert (res.nobs_effective, res.llf) == pytest.approx((rows.nobs_effective, rows.llf))


def test_billions_of_rows_fit_summarise_and_compare():
    values = np.arange(-40, 41) / 8
    shares, rng = (
        np.exp(-(values**2) / 2) / np.exp(-(values**2) / 2).sum(),
        np.random.default_rng(1),
    )
    one, same, moved = (
        L1KDE(values + shift, freq_weights=rng.multinomial(3 * 10**9, shares)).fit()
        for shift in (0, 0, 1 / 8)
    )
    assert one.pdf(0.0) == pytest.approx(0.3989, abs=0.002)
    assert "3,000,000,000" in str(one)
    assert one.compare(same, permutations=99).pvalue > 0.02
    assert one.compare(moved, permutations=99).pvalue == 0.01
    with pytest.raises(ValueError, match="one by one"):
        one.model.fit(bw=MinimumDistance())


def test_groups_and_their_comparison_follow_the_rows():
    values, counts = table()
    lines = pd.DataFrame({"x": np.tile(values, 2), "n": np.append(counts // 9, counts // 30)})
    lines["g"] = np.repeat(["a", "b"], len(values))
    fits = L1KDE.from_formula("x ~ g", lines, freq_weights="n").fit()
    rows = L1KDE.from_formula("x ~ g", lines.loc[lines.index.repeat(lines.n)]).fit()
    assert max(fits[g].distance(rows[g]) for g in "ab") < 1e-6
    pd.testing.assert_frame_equal(fits.compare(permutations=99), rows.compare(permutations=99))
    alone = L1KDE.from_formula("~ x", lines, lines.g == "b", freq_weights=lines.n.to_numpy())
    assert alone.nobs == fits["b"].nobs


def test_a_joint_table():
    rng = np.random.default_rng(0)
    x, counts = rng.normal(size=(80, 2)), rng.integers(0, 6, 80)
    res, rows = L1KDE(x, freq_weights=counts).fit(), L1KDE(x.repeat(counts, axis=0)).fit()
    np.testing.assert_allclose(res.pdf(x), rows.pdf(x))
    assert pickle.loads(pickle.dumps(res)).nobs == counts.sum()
    with pytest.raises(ValueError, match=r"written out by freq_weights.*limit"):
        L1KDE(x, freq_weights=counts * 10**9)


def test_a_saved_table_stays_a_table(tmp_path):
    values, counts = table()
    res = L1KDE(values, freq_weights=counts).fit()
    res.save(tmp_path / "fit.json")
    opened = load(tmp_path / "fit.json")
    assert str(opened) == str(res)
    np.testing.assert_array_equal(opened.model.freq_weights, counts)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([1, -1, 2], "freq_weights must not be negative"),
        ([1, 0.5, 2], "freq_weights must be whole.*0.5"),
        ([1, np.inf, 2], "freq_weights must be finite"),
        ([1, np.nan, 2], "freq_weights has 1 missing"),
        ([1, 2], "freq_weights must have one value per row"),
        ([0, 0, 0], "freq_weights are all zero"),
        ([0, 7, 0], "constant"),
        ([1, 1e18, 2], "freq_weights must sum to at most"),
    ],
)
def test_bad_counts(counts, message):
    with pytest.raises(ValueError, match=message):
        L1KDE([1, 2, 3], freq_weights=counts)


def test_a_dropped_line_counts_as_its_rows():
    model = L1KDE([1, 2, np.nan], freq_weights=[3, 4, 5], missing="drop")
    assert (model.nobs, model.n_dropped) == (7, 5)


@pytest.mark.parametrize("name", ["counts", "fine lattice"])
def test_counts_passed_as_weights_get_a_warning(name):
    values, counts = table(name)
    with pytest.warns(WeightWarning, match="freq_weights"):
        L1KDE(values, weights=counts)


@pytest.mark.parametrize("n", [12, 40, 300, 5000])
@pytest.mark.parametrize("digits", [0, 1, 2, 6])
def test_whole_survey_weights_get_none(n, digits):
    rng = np.random.default_rng(n)
    with warnings.catch_warnings(action="error"):
        for _ in range(20):
            x = rng.normal(45, 15, n).round(digits)
            assert L1KDE(x, weights=rng.integers(200, 4000, n)).nobs == n
