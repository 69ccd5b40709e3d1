"""Moments, modes, regions, bands and distances, against closed forms and direct sums."""

import numpy as np
import pandas as pd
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


def test_the_standard_error_is_that_of_a_mean_of_kernels():
    points = pd.Series([-1.0, 0.0, 1.5], index=list("abc"))
    frame = L1KDE(X).fit(bw=0.3).get_prediction(points, resamples=3000).summary_frame()
    exact = stats.norm.pdf(points.to_numpy()[:, None], X, 0.3).std(axis=1) / 20
    assert frame.mean_se.to_numpy() == pytest.approx(exact, rel=0.06)
    assert frame.index.tolist() == list("abc")
    assert "bias is not included" in frame.attrs["covers"]
    ordered = frame[
        ["simultaneous_ci_lower", "mean_ci_lower", "mean", "mean_ci_upper", "simultaneous_ci_upper"]
    ]
    assert (np.diff(ordered, axis=1) > 0).all()


@pytest.mark.parametrize("weighted", [False, True])
def test_bands_cover_the_smoothed_density(weighted):
    r, points = np.random.default_rng(2), np.linspace(-2, 2, 41)
    target, pointwise, simultaneous = stats.norm.pdf(points, scale=np.hypot(1, 0.3)), [], []
    for _ in range(150):
        model = L1KDE(r.normal(size=500), weights=r.uniform(0.2, 2, 500) if weighted else None)
        frame = model.fit(bw=0.3).get_prediction(points, rng=r).summary_frame(alpha=0.2)
        pointwise.append((frame.mean_ci_lower <= target) & (target <= frame.mean_ci_upper))
        missed = (frame.simultaneous_ci_lower > target) | (target > frame.simultaneous_ci_upper)
        simultaneous.append(not missed.any())
    assert np.mean(pointwise) == pytest.approx(0.8, abs=0.04)
    assert np.mean(simultaneous) == pytest.approx(0.8, abs=0.1)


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
