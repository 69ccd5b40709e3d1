"""The bootstrap, against exact intervals and the spread between samples."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from scipy import stats
from statsmodels.stats.multitest import multipletests

from pyl1kde import L1KDE, load

X = np.sort(default_rng(0).gamma(2, size=500))
RES = L1KDE(X).fit()


def test_the_share_below_a_row_has_its_beta_law():
    limits = RES.bootstrap(lambda fit: fit.cdf(X[[49, 299]]), resamples=3000).conf_int()
    exact = stats.beta([[50], [300]], [[451], [201]]).ppf([0.025, 0.975])
    assert limits == pytest.approx(exact, abs=0.003)


def test_quantiles_agree_with_order_statistics():
    frame = RES.describe([0.25, 0.9], resamples=3000)
    assert frame.index.tolist() == ["mean", "std", "25%", "90%"]
    assert frame.columns.tolist() == ["estimate", "ci_lower", "ci_upper", "sample"]
    assert frame["sample"].tolist() == pytest.approx([X.mean(), X.std(ddof=1), X[124], X[449]])
    assert frame.estimate.tolist() == [RES.mean, RES.std, *RES.ppf([0.25, 0.9])]
    ranks = X.searchsorted(frame.iloc[2:, 1:3])
    assert ranks == pytest.approx(stats.binom.ppf([0.025, 0.975], 500, [[0.25], [0.9]]), abs=2.5)


@pytest.mark.parametrize("kind", ["plain", "weighted", "repeated", "table", "atom", "large"])
def test_the_standard_error_of_the_mean_is_the_textbooks(kind):
    r = default_rng(1)
    x, w = r.normal(10, 1, 200_000 if kind == "large" else 1000), np.ones(1)
    x = x * (r.random(len(x)) < 0.7) if kind == "atom" else x.round(1) if kind == "table" else x
    model = L1KDE(x.repeat(8) if kind == "repeated" else x)
    if kind == "weighted":
        model = L1KDE(x, weights=(w := r.exponential(size=len(x))))
    elif kind == "table":
        values, counts = np.unique(x, return_counts=True)
        model = L1KDE(values, freq_weights=counts)
    found = model.fit().bootstrap(lambda fit: fit.mean)
    exact = np.sqrt(np.mean((w * (x - x.mean())) ** 2) / len(x)) / w.mean()
    assert found.bse == pytest.approx(exact, rel=0.12)
    assert np.median(found.replicates) == pytest.approx(np.mean(w * x) / w.mean(), abs=exact / 4)


def test_a_resample_is_one_distribution():
    def disagreements(fit):
        p = np.array([0.02, 0.3, 0.98])
        x = fit.ppf(p)
        return [
            *(fit.cdf(x) - p),
            *(fit.sf(x) - 1 + p),
            *(fit.isf(1 - p) - x),
            fit.expect(float) - fit.mean,
        ]

    assert np.abs(L1KDE(X - 1).fit().bootstrap(disagreements, resamples=30).replicates).max() < 1e-6


def test_heights_are_covered_too():
    r, truth = default_rng(4), stats.norm.pdf([0, 1.5])
    fits = (L1KDE(r.normal(size=400)).fit() for _ in range(12))
    found = [res.bootstrap(lambda fit: fit.pdf([0, 1.5]), resamples=40).conf_int() for res in fits]
    lower, upper = np.transpose(found, (2, 0, 1))
    assert np.mean((lower < truth) & (truth < upper)) > 0.85
    assert np.mean(upper - lower) < 0.13


def test_what_the_data_cannot_bound_is_not_narrow():
    frame = RES.describe([1e-5, 0.99, 0.9999])
    assert frame.ci_lower["0.001%"] == 0
    assert np.isfinite(frame.ci_upper).tolist() == [True, True, True, True, False]
    assert L1KDE(X, bounds=(0, 50)).fit().describe([0.9999]).ci_upper.iloc[2] == 50
    exact = stats.binomtest(0, 500).proportion_ci().high
    for res in (RES, L1KDE(X.round().clip(0, 3)).fit(atoms="all")):
        found = res.bootstrap(lambda fit: fit.sf(1000), resamples=50).conf_int()
        assert found == pytest.approx([0, exact], abs=1e-4)
    heavy = L1KDE(default_rng(0).standard_cauchy(2000)).fit().describe()
    assert heavy.loc["mean", ["ci_lower", "ci_upper"]].tolist() == [-np.inf, np.inf]


def test_the_mean_of_a_long_tail_is_covered():
    r, law = default_rng(2), stats.lognorm(1.5)
    fits = (L1KDE(law.rvs(200, random_state=r)).fit(bw=1.0) for _ in range(60))
    limits = np.array([res.bootstrap(lambda f: f.mean, resamples=100).conf_int() for res in fits])
    assert np.mean((limits[:, 0] < law.mean()) & (law.mean() < limits[:, 1])) > 0.85


def test_a_long_tail_may_end_at_its_last_row():
    x = stats.truncpareto(0.6, 1000).rvs(1500, random_state=0)
    assert L1KDE(x).fit().describe().ci_lower["mean"] < x.mean() - x.std() / np.sqrt(1500)


def test_a_pile_that_the_fit_smoothed_is_still_a_point():
    x = np.r_[np.zeros(2000), X]
    frame = L1KDE(x).fit(bw="nrd0").describe()
    exact = stats.norm.interval(0.95, x.mean(), x.std() / 50)
    assert frame.iloc[0, 1:3].tolist() == pytest.approx(exact, abs=0.01)


def test_censored_quantiles_have_greenwoods_error():
    r = default_rng(3)
    life, limit = r.exponential(size=(2, 600))
    res = L1KDE.from_intervals(np.minimum(life, limit), np.where(life < limit, life, np.inf)).fit()
    greenwood = np.exp(-1) * np.sqrt((np.exp(2) - 1) / 2 / 600)
    found = res.bootstrap(lambda fit: fit.sf(1.0), resamples=100)
    assert found.bse == pytest.approx(greenwood, rel=0.3)
    cut = L1KDE.from_intervals(np.minimum(life, 1), np.where(life < 1, life, np.inf)).fit()
    assert cut.describe([0.9], resamples=20).iloc[:, 1:3].to_numpy().tolist() == [
        [0, np.inf],
        [0, np.inf],
        [1, np.inf],
    ]


def test_the_form_follows_the_statistic():
    scalar = RES.bootstrap(lambda fit: fit.median, resamples=20)
    assert (type(scalar.estimate), type(scalar.bse), scalar.conf_int().shape) == (
        float,
        float,
        (2,),
    )
    named = RES.bootstrap(lambda fit: {"a": fit.median, "b": fit.std}, resamples=20)
    assert named.conf_int().loc["a"].tolist() == scalar.conf_int().tolist()
    assert named.summary_frame().columns.tolist() == ["estimate", "se", "ci_lower", "ci_upper"]
    assert "20 resamples" in repr(named)


class TestGroups:
    FITS = L1KDE.from_formula("x ~ g", {"x": X[::-1], "g": np.tile(list("abcd"), 125)}).fit()

    def test_describe_is_one_tidy_frame(self):
        frame = self.FITS.describe([0.5], resamples=50)
        assert frame.columns.tolist()[:3] == ["g", "statistic", "estimate"]
        assert frame.set_index(["g", "statistic"]).estimate["c", "50%"] == self.FITS["c"].median

    def test_bootstrap_is_labelled_by_group(self):
        found = self.FITS.bootstrap(lambda fit: fit.sf(3), resamples=50)
        assert found.estimate.to_dict() == {g: res.sf(3) for g, res in self.FITS.items()}
        assert found.replicates.shape == (50, 4)
        both = self.FITS.bootstrap(lambda fit: fit.sf(pd.Series({"x": 1, "y": 2})), resamples=20)
        assert both.summary_frame().index[3] == ("b", "y")

    def test_p_values_are_adjusted(self):
        frame = self.FITS.compare(permutations=19, method="fdr_bh")
        assert frame.pvalue_adjusted.tolist() == list(
            multipletests(frame.pvalue, method="fdr_bh")[1]
        )
        with pytest.raises(ValueError, match="method must be"):
            self.FITS.compare(method="best")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: RES.bootstrap(3), TypeError, "statistic must be a function"),
        (lambda: RES.bootstrap(lambda fit: "a"), (TypeError, ValueError), "statistic returns"),
        (lambda: RES.bootstrap(lambda fit: X[: int(fit.mean * 99)]), ValueError, "as many numbers"),
        (lambda: RES.bootstrap(lambda fit: 1, resamples=5), ValueError, "resamples"),
        (lambda: RES.describe([50]), ValueError, "percentiles must lie"),
        (lambda: RES.describe(alpha=5), ValueError, "alpha"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_it_needs_the_data(tmp_path):
    RES.save(tmp_path / "fit.json", remove_data=True)
    with pytest.raises(ValueError, match="needs the data"):
        load(tmp_path / "fit.json").describe()
