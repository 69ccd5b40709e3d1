"""The plain estimate against the direct sum."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from pyl1kde import KERNELS, L1KDE
from tests.helpers import CONTINUOUS_KERNELS, direct_sum

SAMPLES = {
    "two points": lambda r: np.array([0.0, 0.7]),
    "normal": lambda r: r.normal(size=300),
    "cauchy": lambda r: r.standard_cauchy(2000),
    "pareto": lambda r: r.pareto(0.5, 1500),
    "outlier": lambda r: np.r_[r.normal(size=200), 1e6],
    "ties": lambda r: np.round(r.geometric(0.02, 2000) * 0.37, 2),
    "large": lambda r: r.lognormal(size=20_000),
}


@pytest.mark.parametrize("name", KERNELS)
def test_kernel_constants(name):
    kernel = KERNELS[name]

    def integral(function):
        return integrate.quad(function, -kernel.reach, kernel.reach, points=[0])[0]

    assert integral(kernel.pdf) == pytest.approx(1)
    assert integral(lambda z: z * z * kernel.pdf(z)) == pytest.approx(1)
    assert integral(lambda z: kernel.pdf(z) ** 2) == pytest.approx(kernel.roughness)
    assert kernel.a >= KERNELS["epanechnikov"].a


@pytest.mark.parametrize("kernel", CONTINUOUS_KERNELS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_pdf_matches_the_direct_sum(sample, kernel):
    r = np.random.default_rng(1)
    x = SAMPLES[sample](r)
    bw = 0.03 if sample == "large" else 0.27
    some = r.choice(x, 150)
    corners = some + KERNELS[kernel].reach * bw
    points = np.r_[
        some, corners, some + bw * r.normal(size=150), np.quantile(x, r.random(150) ** 2)
    ]
    exact = direct_sum(points, x, bw, kernel)
    fitted = L1KDE(x).fit(bw=bw, kernel=kernel).pdf(points)
    assert np.abs(fitted - exact).max() < 1e-4 * exact.max()


def test_rectangular_kernel_matches_away_from_its_jumps():
    x = np.random.default_rng(2).normal(size=40)
    points = np.linspace(-4, 4, 801)
    clear = np.abs(np.abs(points[:, None] - x) - 0.4 * 3**0.5).min(axis=1) > 0.003
    exact = direct_sum(points, x, 0.4, "rectangular")
    fitted = L1KDE(x).fit(bw=0.4, kernel="rectangular").pdf(points)
    assert np.abs(fitted - exact)[clear].max() < 1e-4 * exact.max()


def test_weights_match_the_direct_sum():
    r = np.random.default_rng(3)
    x, w, points = r.normal(size=5000), r.exponential(size=5000), np.linspace(-4, 4, 99)
    exact = direct_sum(points, x, 0.2, weights=w)
    assert L1KDE(x, weights=w).fit(bw=0.2).pdf(points) == pytest.approx(exact, abs=1e-4 * 0.4)


def test_cdf_and_sf_match_the_direct_sum_with_relative_accuracy_in_the_tails():
    x = np.random.default_rng(4).normal(size=100)
    res = L1KDE(x).fit(bw=0.3)
    points = np.linspace(x.min() - 1.4, x.max() + 1.4, 200)
    z = (points[:, None] - x) / 0.3
    assert res.cdf(points) == pytest.approx(stats.norm.cdf(z).mean(axis=1), rel=2e-3)
    assert res.sf(points) == pytest.approx(stats.norm.sf(z).mean(axis=1), rel=2e-3)


def test_logpdf_follows_the_direct_sum_far_into_tails_and_gaps():
    r = np.random.default_rng(5)
    x = np.r_[r.normal(size=40), r.normal(80, 1, 40)]
    points = np.r_[np.linspace(-30, 110, 300), -1e4, 1e8]
    exact = special.logsumexp(stats.norm.logpdf(points[:, None], x, 0.5), axis=1) - np.log(80)
    assert L1KDE(x).fit(bw=0.5).logpdf(points) == pytest.approx(exact, rel=3e-3, abs=2e-3)


@pytest.mark.parametrize("bw", [0.05, 0.3, 2.0])
@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_bounds_reflect(bw, kernel):
    x = np.r_[0, np.random.default_rng(6).beta(1, 2, 50), 1]
    images = np.concatenate([sign * x + 2 * k for sign in (1, -1) for k in range(-12, 13)])
    points = np.linspace(0, 1, 101)
    exact = direct_sum(points, images, bw, kernel) * len(images) / len(x)
    fitted = L1KDE(x, bounds=(0, 1)).fit(bw=bw, kernel=kernel).pdf(points)
    assert fitted == pytest.approx(exact, abs=1e-4 * exact.max())


def test_an_outlier_beyond_the_digits_of_the_bandwidth_keeps_its_mass():
    res = L1KDE(np.r_[np.random.default_rng(7).normal(size=99), 1e30]).fit(bw=0.3)
    assert res.cdf(1e29) == pytest.approx(0.99)
    assert res.cdf(2e30) == 1


def test_an_absurdly_small_bandwidth_is_refused():
    with pytest.raises(ValueError, match="larger bandwidth"):
        L1KDE(np.arange(400_000.0)).fit(bw=1e-3)
