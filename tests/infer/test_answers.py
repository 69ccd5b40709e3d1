"""Moments, modes, regions, bands and distances, against closed forms and direct sums."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from pyl1kde import L1KDE
from tests.helpers import direct_sum

R = np.random.default_rng(0)
X = R.normal(size=400)
# Its fit is exactly N(0, 1), to 1e-12.
STANDARD = L1KDE([-1e-6, 1e-6]).fit(bw=1.0)


def test_moments_of_a_plain_estimate():
    res = L1KDE(1e9 + X).fit(bw=0.3)
    assert res.mean - 1e9 == pytest.approx(X.mean(), abs=1e-5)
    assert res.var == pytest.approx(X.var() + 0.09, rel=1e-4)
    assert STANDARD.entropy == pytest.approx(stats.norm.entropy(), abs=1e-4)


def test_moments_through_a_map_and_with_an_atom():
    x = np.r_[np.exp(X), np.zeros(100)]
    res = L1KDE(x).fit(transform="log", bw=0.3, atoms=[0])
    assert res.mean == pytest.approx(x.mean() * np.exp(0.09 / 2), rel=1e-4)
    assert res.var + res.mean**2 == pytest.approx(np.mean(x * x) * np.exp(2 * 0.09), rel=1e-3)
    smooth = integrate.quad(
        lambda v: -res.pdf(v) * res.logpdf(v), 0, 200, points=[1, 10], epsabs=1e-5, limit=500
    )[0]
    assert res.entropy == pytest.approx(smooth - 0.2 * np.log(0.2), abs=1e-3)


def test_modes():
    res = L1KDE([0, 0, 0, 10] * 50).fit(bw=1.0)
    modes = res.modes()
    assert modes.location.tolist() == pytest.approx([0, 10], abs=0.01)
    assert modes.mass.tolist() == pytest.approx([0.75, 0.25], abs=1e-4)
    assert modes.density.tolist() == pytest.approx([0.2992, 0.0997], abs=1e-4)
    assert len(res.modes(least_excess=0.3)) == 1


def test_lone_points_are_not_modes():
    res = L1KDE(np.random.default_rng(1).standard_cauchy(2000)).fit(transform=None)
    assert len(res.modes()) == 1


def test_highest_density_regions():
    assert STANDARD.hdr(0.95).to_numpy() == pytest.approx(np.array([[-1.96, 1.96, 0.95]]), abs=1e-3)
    two = L1KDE([0, 20]).fit(bw=1.0).hdr(0.9)
    assert two.lower.tolist() == pytest.approx([-1.645, 18.355], abs=1e-3)
    flat = L1KDE([0.25, 0.75], bounds=(0, 1)).fit(bw=5.0).hdr(0.5)
    assert (flat.upper - flat.lower).sum() == pytest.approx(0.5, abs=0.01)


def test_regions_take_atoms_first():
    res = L1KDE(np.r_[X, np.full(400, 9)]).fit()
    assert res.hdr(0.4).to_numpy().tolist() == [[9, 9, 0.5]]
    assert res.hdr(0.9).mass.tolist() == pytest.approx([0.4, 0.5])


def test_distance():
    shifted = L1KDE([1 - 1e-6, 1 + 1e-6]).fit(bw=1.0)
    assert STANDARD.distance(shifted) == pytest.approx(4 * stats.norm.cdf(0.5) - 2, abs=1e-4)
    assert STANDARD.distance(STANDARD) == pytest.approx(0, abs=1e-12)
    y, grid = np.exp(X), np.linspace(-6, 60, 30_001)
    mapped = L1KDE(y).fit(transform="log")
    exact = np.trapezoid(np.abs(mapped.pdf(grid) - direct_sum(grid, X, 0.4)), grid)
    assert mapped.distance(L1KDE(X).fit(bw=0.4)) == pytest.approx(exact, abs=1e-3)
    with_atom = L1KDE(np.r_[X, np.zeros(100)]).fit(bw=0.4, atoms=[0])
    assert with_atom.distance(L1KDE(X).fit(bw=0.4)) == pytest.approx(0.4)


@pytest.mark.parametrize("kind", ["continuous", "weighted", "with atom", "discrete"])
def test_the_permutation_test_is_level_and_has_power(kind):
    r = np.random.default_rng(3)

    def fit(n, scale=1):
        x = r.poisson(scale, n) if kind == "discrete" else r.gamma(2, scale, n)
        x = x * (r.random(n) < 0.6) if kind == "with atom" else x
        return L1KDE(x, weights=r.uniform(1, 4, n) if kind == "weighted" else None).fit(
            transform=None
        )

    pvalues = [fit(60).compare(fit(140), permutations=49, rng=r).pvalue for _ in range(60)]
    assert np.mean(pvalues) == pytest.approx(0.5, abs=0.12)
    assert fit(200).compare(fit(200, 2), permutations=199).pvalue == 0.005


@pytest.mark.parametrize("name", ["plain", "atoms", "pieces", "discrete"])
def test_isf_is_the_least_value_at_which_sf_has_fallen(name):
    x = {
        "plain": X,
        "atoms": np.r_[np.exp(X), np.zeros(100), np.full(50, 2.0)],
        "pieces": np.r_[X, 40 + X / 9],
        "discrete": np.repeat([1, 2, 5], [50, 25, 25]),
    }[name]
    res, q = L1KDE(x).fit(), np.array([1e-3, 0.1, 0.25, 0.37, 0.6, 0.99])
    assert res.isf(q) == pytest.approx(res.ppf(1 - q), abs=1e-7)
    assert (res.sf(res.isf(q)) <= q + 1e-9).all()
    if name != "discrete":
        assert res.sf(res.isf(1e-10)) == pytest.approx(1e-10, rel=1e-8)


def test_median_std_and_interval():
    assert (STANDARD.median, STANDARD.std) == pytest.approx((0, 1), abs=1e-4)
    assert STANDARD.interval(0.9) == pytest.approx(stats.norm.interval(0.9), abs=1e-3)
    with pytest.raises(ValueError, match="confidence"):
        STANDARD.interval(90)


@pytest.mark.parametrize("limits", [(None, None), (0.3, None), (-1, 0.7), (4, None)])
def test_expectations_are_scipys(limits):
    exact = stats.norm.expect(math.cos, lb=limits[0], ub=limits[1])
    assert STANDARD.expect(math.cos, *limits) == pytest.approx(exact, rel=3e-3)


def test_expectations_count_atoms_on_their_limits():
    res = L1KDE(np.r_[np.exp(X), np.zeros(100)]).fit()
    assert res.expect(lambda x: x) == pytest.approx(res.mean)
    assert res.expect(lambda _: 1, 0, 2) == pytest.approx(res.cdf(2))
    with pytest.raises(ValueError, match="lb must be at most ub"):
        res.expect(abs, 2, 1)
