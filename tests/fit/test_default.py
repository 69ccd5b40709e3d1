"""The default fit on small samples, at zero and at bounds, in its tails, and against its rows."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE, FitWarning, MinimumDistance, bw_yatracos, load
from tests.helpers import count_modes


def fit(x, **model):
    return L1KDE(x, **model).fit()


class TestSmallSamples:
    def test_a_chance_clump_is_no_needle(self):
        samples = (default_rng(seed).normal(size=n) for n in (12, 15, 30) for seed in range(120))
        assert max(fit(x).density.max() for x in samples) < 3 * stats.norm.pdf(0)

    def test_two_clusters_in_fifty_points(self):
        samples = default_rng(0).normal(np.repeat([0, 4], 25), size=(100, 50))
        assert np.mean([len(fit(x).modes()) == 2 for x in samples]) >= 0.85

    @pytest.mark.parametrize("n", [50, 200, 1000])
    def test_a_normal_sample_has_one_mode(self, n):
        samples = default_rng(n).normal(size=(100, n))
        assert np.mean([count_modes(fit(x)) == 1 for x in samples]) >= 0.95

    def test_the_seed_hardly_matters(self):
        x = default_rng(4).gamma(4, 35, 32).round()
        bandwidths = [bw_yatracos(x, rng=seed) for seed in range(20)]
        assert max(bandwidths) < 1.4 * min(bandwidths)


class TestZero:
    @pytest.mark.parametrize("sign", [1, -1])
    @pytest.mark.parametrize("n", [5, 40, 2000])
    def test_data_that_keep_to_one_side_get_a_fit_that_does(self, sign, n):
        for x in sign * default_rng(n).gamma([[0.5], [1], [2], [6]], size=(4, n)):
            res = fit(x)
            assert (res.cdf if sign > 0 else res.sf)(0.0) == 0

    @pytest.mark.parametrize("digits", [1, 15])
    def test_there_is_no_dip(self, digits):
        for x in default_rng(0).exponential(size=(20, 2000)).round(digits):
            assert fit(x).pdf(0.0) == pytest.approx(1, abs=0.25)

    def test_the_summary_says_so(self):
        assert "No value crosses zero" in str(fit(default_rng(0).exponential(size=200)))
        assert "zero" not in str(fit(default_rng(0).normal(100, 10, 200)))

    def test_the_plain_estimate_and_a_given_bandwidth_assume_nothing(self):
        model = L1KDE(default_rng(0).exponential(size=200))
        assert min(model.fit(transform=None).cdf(0), model.fit(bw=0.2).cdf(0)) > 0.01

    def test_more_smoothing_stays_on_the_side(self):
        assert L1KDE(default_rng(0).normal(12, 1, 50)).fit(adjust=20, degree=0).cdf(0) == 0

    def test_a_joint_fit(self):
        r = default_rng(0)
        hours = r.gamma(2, 10, 1000) * (r.random(1000) < 0.6)
        assert (
            fit(np.column_stack([hours, -r.exponential(size=1000)])).rvs(5000, 0).prod(1).max() <= 0
        )


class TestBounds:
    def test_a_declared_bound_is_the_edge(self):
        samples = (np.abs(default_rng(seed).normal(size=100)) for seed in range(100))
        assert min(fit(x, bounds=(0, None)).pdf(0.0) for x in samples) > 0.25

    def test_rounded_values_on_a_bound(self):
        res = fit(default_rng(0).integers(1, 37, 5000) * 10.0, bounds=(0, 360))
        assert res.pdf([180, 359, 360]) == pytest.approx(0.0045, abs=0.0025)

    def test_declaring_them_does_no_harm(self):
        x = [0.21, 92.24, 93.89, 94.94, 95.77, 96.52, 97.24, 97.95, 98.69, 99.63, 100]
        assert fit(x, bounds=(0, 100)).sf(90) > 0.8


class TestTails:
    def test_the_sd_of_twelve_skewed_values(self):
        for x in default_rng(0).lognormal(size=(60, 12)):
            assert fit(x).var < 4 * x.var(ddof=1)

    @pytest.mark.parametrize("law", [stats.lognorm(2), stats.pareto(1), stats.t(1.5)])
    def test_the_moments_stay_near_the_samples(self, law):
        for x in law.rvs((15, 300), random_state=0):
            res = fit(x)
            assert res.var < 4 * x.var()
            assert abs(res.mean - x.mean()) < 0.3 * x.std()

    def test_repeated_rows_get_no_long_reach_beyond_them(self):
        for x in default_rng(0).normal(size=(10, 30)).repeat(30, axis=1):
            res = L1KDE(x).fit(atoms=None)
            assert res.cdf(x.min() - 0.05) + res.sf(x.max() + 0.05) < 0.015

    @pytest.mark.parametrize("law", [stats.expon(), stats.pareto(2)])
    def test_high_quantiles_are_as_well_calibrated_as_the_samples(self, law):
        samples, p = law.rvs((80, 1000), random_state=0), np.array([0.99, 0.999])
        quantiles = [[fit(x).ppf(p) for x in samples], np.quantile(samples, p, axis=1).T]
        ours, theirs = (np.log(law.sf(quantiles) / (1 - p)) ** 2).mean(axis=1)
        assert (ours < theirs).all()

    def test_the_summary_sets_the_samples_moments_beside_the_fits(self):
        assert "Mean, sd of the sample:  3, 1.581" in str(fit([1, 2, 3, 4, 5]))


class TestOutliersAndWeights:
    @pytest.mark.parametrize("far", [[1e12], [1e15], [-1e15], [-1e13, 1e15]])
    def test_a_map_keeps_the_bulks_digits(self, far):
        for bulk in default_rng(0).normal(size=(15, 99)):
            x = np.r_[bulk, far]
            assert fit(x).ppf([0.25, 0.75]) == pytest.approx(np.quantile(x, [0.25, 0.75]), abs=0.3)

    def test_outliers_in_a_small_sample_do_not_set_the_bandwidth(self):
        for bulk in default_rng(0).normal(size=(10, 17)):
            assert np.diff(fit(np.r_[bulk, -1e40, 1e40]).cdf([-4, 4])) > 0.8

    def test_a_pole_with_detail_too_fine_to_square(self):
        r = default_rng(0)
        res = fit(r.choice([-1, 1], 10_000) * np.exp(-2 / r.uniform(0.003, 1, 10_000)))
        assert res.sf(np.exp(-4)) == pytest.approx(0.25, abs=0.02)

    def test_likelihood_weights(self):
        x = default_rng(0).normal(size=10_000)
        assert fit(x, weights=np.exp(-50 * (x - 1) ** 2)).ppf(0.5) == pytest.approx(0.99, abs=0.02)

    def test_one_row_with_all_the_weight(self):
        res = fit([1, 2, 4, 7, 9], weights=[1e-300, 1e-200, 1e300, 1, 0.1])
        assert res.ppf([0.16, 0.5, 0.84]) == pytest.approx([3, 4, 5], abs=0.1)


class TestTheCheckAgainstTheRows:
    def test_a_fit_that_contradicts_them_is_redone(self):
        x = np.sort(default_rng(5).normal(size=150).repeat(40))
        res = fit(x)
        assert "to agree with the rows" in res.selection.method
        assert stats.kstest(x, res.cdf).statistic < 0.035

    def test_a_doubt_that_remains_is_a_warning_and_is_printed(self, tmp_path):
        r = default_rng(0)
        with pytest.warns(FitWarning, match="misses"):
            res = fit(
                r.integers(3, size=3000) * 1e3
                + r.choice([-1, 1], 3000) * 10 ** r.uniform(-10, 0, 3000)
            )
        res.save(tmp_path / "fit.json")
        for text in (str(res), repr(res), repr(load(tmp_path / "fit.json"))):
            assert "No curve that was tried" in text

    def test_no_figure_in_the_summary_is_absurd(self):
        text = str(fit(default_rng(0).lognormal(0, 8, 2000)))
        assert "worth over 100 times" in text
        assert "over 100 before" in text


@pytest.mark.parametrize("options", [{}, {"bw": MinimumDistance(m=800)}, {"bw": "SJ"}])
def test_a_plan_gives_its_fit_back(options, tmp_path):
    x = np.r_[default_rng(0).gamma(3, size=1000).round(1), np.zeros(100)]
    L1KDE(x).fit(**options).save(tmp_path / "fit.json")
    res = load(tmp_path / "fit.json")
    again = res._fit.plan.apply(res._fit.plan.read(res._fit.data.sample))
    assert again.cdf(res.support) == pytest.approx(res.cdf(res.support), abs=1e-12)


@pytest.mark.parametrize(
    "draw",
    [
        lambda r: (
            fit(r.normal(size=200), weights=r.lognormal(size=200)),
            fit(r.normal(size=2000)),
        ),
        lambda r: (fit(r.normal(size=200).repeat(3)), fit(r.normal(size=200).repeat(3))),
        lambda r: (fit(r.normal(size=100).repeat(r.geometric(0.2, 100))), fit(r.normal(size=400))),
    ],
    ids=["unlike weights", "repeated rows", "uneven repeats"],
)
def test_the_test_keeps_its_level(draw):
    r = default_rng(0)
    pvalues = np.array(
        [one.compare(other, permutations=39).pvalue for one, other in (draw(r) for _ in range(80))]
    )
    assert np.mean(pvalues <= 0.05) < 0.11
    assert np.mean(pvalues) == pytest.approx(0.55, abs=0.13)
