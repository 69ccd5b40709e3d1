"""Each adapter, inside the real library, gives our own plain estimate."""

from functools import partial

import numpy as np
import pytest
import seaborn
from matplotlib.figure import Figure
from scipy.stats import gaussian_kde
from statsmodels.nonparametric.kde import KDEUnivariate

from pyl1kde import L1KDE, bw_yatracos
from pyl1kde.adapters import scipy_bw, seaborn_bw, statsmodels_bw

R = np.random.default_rng(0)
X = 50 * R.gamma(3, size=400)


def assert_same_curve(points, heights, x=X, weights=None, **options):
    ours = L1KDE(x, weights=weights).fit(transform=None, **options).pdf(points)
    assert heights == pytest.approx(ours, abs=2e-3 * ours.max())


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("gau", "gaussian"),
        ("epa", "epanechnikov"),
        ("tri", "triangular"),
        ("biw", "biweight"),
        ("triw", "triweight"),
        ("cos", "optcosine"),
        ("cos2", "cosine"),
    ],
)
def test_statsmodels(theirs, ours):
    kde = KDEUnivariate(X).fit(kernel=theirs, bw=statsmodels_bw, fft=False)
    assert_same_curve(kde.support, kde.density, kernel=ours)


@pytest.mark.parametrize(
    ("theirs", "ours", "sd"), [("uni", "rectangular", 0.5774), ("tric", "biweight", 0.3795)]
)
def test_statsmodels_half_widths(theirs, ours, sd):
    kde = KDEUnivariate(X).fit(kernel=theirs, bw=statsmodels_bw, fft=False)
    assert kde.bw * sd == pytest.approx(bw_yatracos(X, kernel=ours), rel=1e-3)


@pytest.mark.parametrize("weights", [None, R.exponential(size=400)])
def test_scipy(weights):
    points = np.linspace(0, 500, 50)
    assert_same_curve(points, gaussian_kde(X, scipy_bw, weights)(points), weights=weights)


def test_scipy_refuses_two_variables():
    with pytest.raises(ValueError, match="one variable"):
        gaussian_kde(R.normal(size=(2, 50)), scipy_bw)


def test_seaborn_gives_each_hue_its_own_bandwidth():
    data = {"x": np.r_[X, X[:100] / 9], "g": np.repeat(["a", "b"], [400, 100])}
    ax = seaborn.kdeplot(
        data, x="x", hue="g", common_norm=False, bw_method=seaborn_bw, ax=Figure().subplots()
    )
    assert_same_curve(*ax.lines[1].get_data())
    assert_same_curve(*ax.lines[0].get_data(), x=X[:100] / 9)


@pytest.mark.parametrize("sd", [1, 2, 3])
def test_the_drawn_curve_has_the_whole_mass_on_skewed_data(sd):
    x = np.random.default_rng(0).lognormal(0, sd, 1000)
    curves = []
    for gridsize in (200, 50):
        rule, ax = partial(seaborn_bw, gridsize=gridsize), Figure().subplots()
        curves.append(
            seaborn.kdeplot(x, bw_method=rule, gridsize=gridsize, ax=ax).lines[0].get_data()
        )
    for options in ({}, {"fft": False}, {"kernel": "biw", "fft": False}):
        kde = KDEUnivariate(x).fit(bw=statsmodels_bw, **options)
        curves.append((kde.support, kde.density))
    for points, heights in curves:
        assert np.trapezoid(np.abs(heights), points) == pytest.approx(1, abs=0.02)
    assert gaussian_kde(x, scipy_bw).covariance.item() == pytest.approx(bw_yatracos(x) ** 2)
