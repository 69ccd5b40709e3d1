"""Pieces and mixture maps: when the default takes them, and that they are whole fits."""

import pickle

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE, load
from pyl1kde._sample.noise import UNLIMITED
from pyl1kde._sample.sample import Sample
from pyl1kde._select.cuts import find_cuts
from pyl1kde.transforms import BoxCox, Identity, NormalScores, Pieces
from tests.helpers import direct_sum, l1_error, mass_by_quadrature
from validation.densities import DENSITIES

R = default_rng(0)
DATA = {
    "jump": np.r_[R.uniform(0, 0.5, 1500), R.uniform(0.5, 2, 500)],
    "rounded jump": np.r_[
        R.uniform(0, 50, 3000), R.uniform(50, 200, 1000), np.full(500, -9)
    ].round(),
    "gap": np.r_[R.normal(0, 1e-9, 300), R.normal(1, 1e-9, 300), R.lognormal(2, 0.4, 400)],
    "mixture": np.r_[R.normal(0, 1, 2250), R.normal(1.5, 0.3, 750)],
}
FITS = {name: L1KDE(x).fit() for name, x in DATA.items()}


@pytest.mark.parametrize(
    ("name", "bar"),
    [
        ("uniform_scale_mixture", 0.07),
        ("trimodal_uniform", 0.07),
        ("caliper", 0.095),
        ("skewed_bimodal", 0.06),
        ("smooth_comb", 0.115),
    ],
)
def test_the_error_is_under_that_of_one_map_and_one_bandwidth(name, bar):
    law, r = DENSITIES[name], default_rng(1)
    assert np.mean([l1_error(L1KDE(law.sample(1000, r)).fit(), law) for _ in range(8)]) < bar


@pytest.mark.parametrize("name", ["normal", "lognormal", "t_3", "exponential", "beta_2_5"])
def test_a_smooth_density_keeps_the_simple_fit(name):
    r = default_rng(2)
    fits = [L1KDE(DENSITIES[name].sample(n, r)).fit() for n in [60, 400, 3000] * 10]
    assert not any("pieces" in repr(res) or "scores" in repr(res) for res in fits)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("jump", "Parted by: a jump at 0.499"),
        ("rounded jump", "a jump at 50.5"),
        ("gap", "3 pieces, smoothed separately"),
        ("gap", "a gap at 0.5"),
        ("mixture", "a mixture of 2 normal curves"),
    ],
)
def test_the_summary_says_what_was_found(name, words):
    assert words in " ".join(str(FITS[name]).split())


@pytest.mark.parametrize("name", FITS)
class TestAWholeFit:
    def test_it_is_one_distribution(self, name):
        res, p = FITS[name], np.linspace(0.2, 0.999, 400)
        assert mass_by_quadrature(res) + sum(res.atoms.values()) == pytest.approx(1, abs=3e-3)
        assert res.cdf(res.ppf(p)) == pytest.approx(p, abs=1e-6)
        assert res.cdf(DATA[name]) + res.sf(DATA[name]) == pytest.approx(1)
        assert (res.mean, res.var) == pytest.approx((DATA[name].mean(), DATA[name].var()), rel=0.06)
        assert res.hdr(0.9).mass.sum() == pytest.approx(0.9, abs=0.01)
        assert res.modes().mass.sum() + sum(res.atoms.values()) == pytest.approx(1)
        assert np.isnan(res.pdf(np.nan))

    def test_its_choices_give_it_back(self, name):
        res = FITS[name]
        again = res.model.fit(
            bw=res.bw, transform=res.transform, degree=res.degree, atoms=res.atoms
        )
        assert again.pdf(res.support) == pytest.approx(res.density, rel=1e-9)

    def test_it_is_saved_whole(self, name, tmp_path):
        res = FITS[name]
        res.save(tmp_path / "fit.json")
        for back in (load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(res))):
            assert back.transform == res.transform
            assert back.pdf(res.support).tolist() == res.density.tolist()
            assert str(back) == str(res)

    def test_its_map_has_a_matching_inverse_and_slope(self, name):
        transform, x = FITS[name].transform, FITS[name].ppf(np.linspace(0.65, 0.95, 10))
        step = 1e-4 * np.ptp(x)
        slopes = (transform.forward(x + step) - transform.forward(x - step)) / (2 * step)
        assert transform.inverse(transform.forward(x)) == pytest.approx(x, rel=1e-6)
        assert np.exp(transform.log_slope(x)) == pytest.approx(slopes, rel=0.02)

    def test_it_has_bands_and_plots(self, name):
        res = FITS[name]
        frame = res.get_prediction(res.ppf([0.25, 0.5, 0.9])).summary_frame()
        assert (frame.mean_se / frame["mean"]).between(0.003, 0.2).all()
        assert len(res.plot_diagnostics().axes) >= 2


def test_a_few_much_repeated_prices():
    prices = [0.01, 0.1, 0.99, 1, 9.99, 15, 19.99, 25, 30, 35, 39.99, 45, 50, 55, 70]
    for counts in default_rng(0).geometric(0.1, (20, 15)) * np.r_[1, 1, 6, 3, np.ones(11, int)]:
        assert np.isfinite(L1KDE(np.repeat(prices, counts)).fit().llf)


@pytest.mark.parametrize("law", [stats.cauchy(), stats.uniform()])
def test_a_heavy_tail_is_no_jump_and_chance_makes_no_gap(law):
    samples = law.rvs((20, 2000), random_state=0)
    assert not any(find_cuts(Sample.from_data(x), UNLIMITED) for x in samples)


def test_pieces_are_separate_sums_of_kernels():
    low, high = R.normal(-10, 1, 100), R.lognormal(2, 0.3, 300)
    pieces = Pieces((1e-3,), (Identity(), BoxCox(0)), (0.4, 0.1), (0, 0))
    res = L1KDE(np.r_[low, high]).fit(bw=1.0, transform=pieces)
    assert res.pdf(low) == pytest.approx(direct_sum(low, low, 0.4) / 4, rel=1e-3)
    logs = np.log(high)
    assert res.pdf(high) == pytest.approx(0.75 * direct_sum(logs, logs, 0.1) / high, rel=1e-3)


def test_normal_scores_are_the_normal_quantiles_of_the_mixture():
    x = np.linspace(-6, 6, 50)
    cdf = 0.3 * stats.norm.cdf(x, -2, 1) + 0.7 * stats.norm.cdf(x, 1, 2)
    assert NormalScores((3, 7), (-2, 1), (1, 2)).forward(x) == pytest.approx(stats.norm.ppf(cdf))


def test_more_smoothing_keeps_the_pieces():
    wider = FITS["mixture"].model.fit(adjust=2), FITS["jump"].model.fit(adjust=30)
    assert wider[0].bw == pytest.approx(2 * FITS["mixture"].bw)
    assert (wider[1].bw, wider[1].transform, wider[1].cdf(0)) == (30, FITS["jump"].transform, 0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pieces((1, 0), (Identity(),) * 3, (1,) * 3, (0,) * 3), "ascending cuts"),
        (lambda: Pieces((0,), (Identity(),), (1,), (0,)), "for each piece"),
        (lambda: NormalScores((1, 1), (0, 1), (1, 0)), "positive weight and sd"),
        (lambda: L1KDE([3, 4, 5]).fit(bw=1, transform=FITS["jump"].transform), "two distinct"),
    ],
)
def test_bad_maps(make, message):
    with pytest.raises(ValueError, match=message):
        make()
