"""The maps, and fits through them."""

import numpy as np
import pytest
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde import transforms as t
from pyl1kde.transforms.families import FAMILIES
from tests.helpers import count_modes, direct_sum, l1_error, mass_by_quadrature

MAPS = [
    t.BoxCox(0),
    t.BoxCox(0.5),
    t.BoxCox(1),
    t.BoxCox(-0.5),
    t.ShiftedPower(-0.3, 0.25, 2),
    t.ShiftedPower(1.5, 0, -1),
    t.Asinh(0.4, 0.1),
    t.Asinh(0.4, 0.1, 0.5),
    t.RuppertWand(0.17, 0.1, 0.5),
    t.Logit(0, 1),
    t.Probit(-1, 1),
    t.Arcsine(0, 1),
    t.Extended(t.Logit(0, 1), 0.2, 0.7),
    t.Reflected(0, 1),
    t.Reflected(0, base=t.Asinh(), fades=(0.01, 0)),
    t.Custom(np.sqrt, np.square, lambda x: 0.5 / np.sqrt(x), (0, np.inf)),
]
X = np.random.default_rng(0).beta(2, 3, 300)


@pytest.mark.parametrize("transform", MAPS, ids=lambda transform: transform.formula())
class TestEveryMap:
    def test_inverse_and_slope(self, transform):
        assert transform.inverse(transform.forward(X)) == pytest.approx(X, rel=1e-10)
        slope = (transform.forward(X + 1e-7) - transform.forward(X - 1e-7)) / 2e-7
        assert np.exp(transform.log_slope(X)) == pytest.approx(slope, rel=1e-5)

    @pytest.mark.parametrize("degree", [0, 2])
    def test_the_fit_is_a_whole_distribution(self, transform, degree):
        res = L1KDE(X).fit(transform=transform, bw=0.4, degree=degree)
        assert mass_by_quadrature(res) == pytest.approx(1, abs=2e-3)
        p = np.linspace(0.001, 0.999, 50)
        assert res.cdf(res.ppf(p)) == pytest.approx(p, abs=1e-8)
        assert res.cdf([-np.inf, np.inf]).tolist() == [0, 1]
        assert (res.pdf(np.linspace(-2, 2, 41)) >= 0).all()
        assert "Transformation" in str(res)


def test_log_is_the_papers_estimator():
    x = np.random.default_rng(1).lognormal(size=500)
    res, points = L1KDE(x).fit(transform="log"), np.geomspace(0.05, 20, 60)
    assert (res.degree, res.transform) == (0, t.BoxCox(0))
    exact = direct_sum(np.log(points), np.log(x), res.bw) / points
    assert res.pdf(points) == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize(
    ("family", "law", "bounds"),
    [
        ("box-cox", stats.lognorm(1.5), None),
        ("shifted-power", stats.lognorm(1.5, loc=-40), None),
        ("asinh", stats.cauchy(5), None),
        ("ruppert-wand", stats.t(1.5), None),
        ("logit", stats.beta(0.4, 0.4), (0, 1)),
        ("probit", stats.beta(0.4, 0.4), None),
        ("arcsine", stats.beta(0.5, 0.5), (0, 1)),
        ("reflect", stats.uniform(), None),
    ],
)
def test_each_family_beats_no_map_on_its_own_ground(family, law, bounds):
    samples = [law.rvs(2000, random_state=seed) for seed in range(3)]
    mapped = sum(l1_error(L1KDE(x, bounds=bounds).fit(transform=family), law) for x in samples)
    assert mapped < 0.85 * sum(l1_error(L1KDE(x).fit(transform=None), law) for x in samples)


def test_box_cox_finds_the_logarithm():
    res = L1KDE(np.random.default_rng(2).lognormal(size=3000)).fit(transform="box-cox")
    assert res.transform.power == pytest.approx(0, abs=0.13)
    assert res.q == pytest.approx((4.60, 1.99), rel=0.15)
    assert "times the sample size" in " ".join(str(res).split())


def test_a_bounded_range_can_make_the_mean_infinite():
    x = np.random.default_rng(3).pareto(0.5, 300) + 1
    assert L1KDE(x).fit(transform=t.BoxCox(-0.5)).mean == np.inf
    res = L1KDE(x).fit(transform=t.BoxCox(-1.5))
    assert res.mean < res.var == np.inf


def test_auto_is_the_textbook_once_the_user_chooses():
    model = L1KDE(np.random.default_rng(4).lognormal(size=500))
    assert model.fit().transform is not None
    for options in ({"bw": 0.3}, {"bw": "SJ"}, {"bw": np.std}, {"transform": None}):
        res = model.fit(**options)
        assert (res.transform, res.degree) == (None, 0)


@pytest.mark.parametrize(("n", "share"), [(200, 0.85), (1000, 0.95)])
def test_normal_data_get_one_mode(n, share):
    r = np.random.default_rng(n)
    assert np.mean([count_modes(L1KDE(r.normal(size=n)).fit()) == 1 for _ in range(100)]) >= share


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        ("log", "needs data within"),
        ("box-cox", "positive"),
        (t.Reflected(0), "needs data within"),
        (t.Custom(np.negative, np.negative, np.ones_like), "increasing"),
        (t.Custom(np.exp, np.exp, np.exp), "matching inverse"),
        ("sqrt", "must be None"),
    ],
)
def test_a_map_that_does_not_suit_the_data(transform, message):
    with pytest.raises(ValueError, match=message):
        L1KDE(X - 0.1).fit(transform=transform)


@pytest.mark.parametrize(
    "make",
    [
        lambda: t.Asinh(0, 0),
        lambda: t.Logit(1, 0),
        lambda: t.BoxCox(np.nan),
        lambda: t.RuppertWand(2, 1),
    ],
)
def test_bad_parameters(make):
    with pytest.raises(ValueError, match="got"):
        make()


@pytest.mark.parametrize(
    "transform",
    [
        t.Extended(t.BoxCox(0), upper=5),
        t.Extended(t.BoxCox(0.5), upper=5),
        t.Extended(t.ShiftedPower(0), lower=-1, upper=5),
        t.Extended(t.Logit(0, 1000), lower=0.5),
    ],
)
def test_a_map_extended_on_one_side_ends_on_the_other(transform):
    x = np.random.default_rng(0).lognormal(size=500)
    res = L1KDE(x).fit(transform=transform)
    assert res.cdf(1.0) == pytest.approx(0.5, abs=0.06)
    assert res.ppf(res.cdf(x[:20])) == pytest.approx(x[:20])
    assert np.isfinite(transform.domain).sum() == 1


@pytest.mark.parametrize("name", FAMILIES)
def test_each_registered_family_is_fitted_as_its_own_class(name):
    x = np.random.default_rng(0).beta(2, 6, 300) ** 2
    found = L1KDE(x).fit(transform=name).transform
    while not isinstance(found, FAMILIES[name]):
        found = found.base
    assert type(found) is FAMILIES[name]
