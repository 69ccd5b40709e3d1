"""The joint estimate against direct sums, and as one distribution."""

import numpy as np
import pytest

from pyl1kde import L1KDE
from tests.estimate.direct import box, correlated, kernel_sum
from validation.joint_densities import FURTHER

H = np.array([[0.1, 0.04], [0.04, 0.05]])
X = correlated(500)
CROSS = FURTHER[2]["further normal mixtures"]["cross"].rvs(500, np.random.default_rng(0))
FITS = {
    "default": lambda: L1KDE(X).fit(),
    "mapped": lambda: L1KDE(np.exp(X / 2)).fit(),
    "clusters": lambda: L1KDE(CROSS).fit(),
    "plain": lambda: L1KDE(X).fit(transform=None),
    "product": lambda: L1KDE(X).fit(bw=H, kernel="biweight"),
    "radial": lambda: L1KDE(X).fit(bw=H, kernel="radial-epanechnikov"),
    "bounded": lambda: L1KDE(np.abs(X), bounds={0: (0, None), 1: (0, 4)}).fit(bw=H),
    "bounded default": lambda: L1KDE(np.abs(X), bounds=(0, None)).fit(),
    "weighted": lambda: L1KDE(X, weights=np.exp(X[:, 0] / 2)).fit(),
}


@pytest.fixture(scope="module", params=FITS)
def res(request):
    return FITS[request.param]()


@pytest.fixture(scope="module")
def cells(res):
    """Cells that cover the estimate, and the mass that `pdf` puts in each."""
    ends = np.array([res.marginal(axis).ppf([1e-6, 1 - 1e-6]) for axis in (0, 1)])
    centres, area = box(*ends.T, 400)
    return centres, res.pdf(centres) * area


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "radial-epanechnikov"])
@pytest.mark.parametrize("n", [200, 20_000])
def test_pdf_is_the_direct_sum(kernel, n):
    r = np.random.default_rng(n)
    x, weights = r.standard_t(2, (n, 2)), r.exponential(size=n)
    points = x[:200] + 0.2 * r.normal(size=(200, 2))
    exact = kernel_sum(points, x, H, kernel, weights)
    ours = L1KDE(x, weights=weights).fit(bw=H, kernel=kernel).pdf(points)
    assert ours == pytest.approx(exact, abs=1e-3 * exact.max())


@pytest.mark.parametrize("d", [3, 5])
def test_pdf_is_the_direct_sum_beyond_the_plane(d):
    x, matrix = correlated(5000, d), 0.05 + 0.1 * np.eye(d)
    exact = kernel_sum(x[:100] + 0.1, x, matrix)
    assert L1KDE(x).fit(bw=matrix).pdf(x[:100] + 0.1) == pytest.approx(
        exact, abs=1e-3 * exact.max()
    )


def test_the_mass_is_one(cells):
    assert cells[1].sum() == pytest.approx(1, abs=3e-3)


def test_a_marginal_is_the_integral_of_pdf(res, cells):
    centres, masses = cells
    for axis in (0, 1):
        places, index = np.unique(centres[:, axis], return_inverse=True)
        below = np.bincount(index, masses).cumsum()
        tops = places + (places[1] - places[0]) / 2
        assert res.marginal(axis).cdf(tops) == pytest.approx(below, abs=3e-3)


def test_draws_follow_pdf(res, cells):
    centres, masses = cells
    draws = res.rvs(40_000, rng=1)
    assert draws.mean(axis=0) == pytest.approx(masses @ centres, abs=0.02)
    assert np.cov(draws.T) == pytest.approx(np.cov(centres.T, aweights=masses), abs=0.04)


def test_a_level_encloses_its_mass(res, cells):
    centres, masses = cells
    for share in (0.5, 0.9):
        inside = res.pdf(centres) >= res.hdr_level(share)
        assert masses[inside].sum() == pytest.approx(share, abs=0.01)


def test_a_conditional_is_a_slice_of_pdf(res):
    if res.kernel != "gaussian":
        with pytest.raises(ValueError, match='needs a fit with kernel="gaussian"'):
            res.conditional({0: 0.5})
        return
    for axis, value in ((0, 0.05), (1, 0.9)):
        value = max(value, res.marginal(axis).ppf(0.02))
        y = np.linspace(*res.marginal(1 - axis).ppf([1e-9, 1 - 1e-9]), 20_000)
        heights = res.pdf(np.insert(y[:, None], axis, value, axis=1))
        heights /= np.trapezoid(heights, y)
        ours = res.conditional({axis: value}).pdf(y)
        assert ours == pytest.approx(heights, abs=2e-3 * heights.max())


def test_a_value_does_not_depend_on_the_other_points(res):
    points = np.r_[res.rvs(30, rng=2), [[1e6, 1.0], [np.nan, 1.0]]]
    alone = [res.logpdf(point) for point in points]
    assert res.logpdf(points) == pytest.approx(alone, rel=1e-9, nan_ok=True)


def test_passing_the_choices_back_gives_the_same_density(res):
    again = res.model.fit(bw=res.H, kernel=res.kernel, transform=res.transform, degree=res.degree)
    assert again.pdf(X + 1) == pytest.approx(res.pdf(X + 1), rel=1e-9)


def test_logpdf_is_finite_far_out_but_not_beyond_a_bound():
    assert np.isfinite(FITS["mapped"]().logpdf([[1e-9, 1], [1e4, 1e4]])).all()
    assert FITS["mapped"]().pdf([-1e-9, 1]) == 0
    assert FITS["bounded"]().pdf([[-1e-9, 1], [1, 4.001]]).tolist() == [0, 0]


def test_there_is_no_dip_at_a_bound():
    sides = np.column_stack([np.full(9, 0.005), np.linspace(0.1, 0.9, 9)])
    samples = np.random.default_rng(3).random((8, 2000, 2))
    heights = [L1KDE(x, bounds=(0, 1)).fit().pdf(sides) for x in samples]
    assert np.mean(heights) == pytest.approx(1, abs=0.15)
