"""The degree 2 estimate against a numerical maximisation of the local likelihood."""

import numpy as np
import pytest
from scipy import optimize, stats

from pyl1kde import L1KDE
from tests.helpers import l1_error


def local_likelihood(point, data, bw, bounds):
    low, high = max(bounds[0], point - 8 * bw), min(bounds[1], point + 8 * bw)
    nodes, weights = np.polynomial.legendre.leggauss(120)
    z = (low + (high - low) * (nodes + 1) / 2 - point) / bw
    window = weights * (high - low) / 2 * np.exp(-z * z / 2)
    offsets = (data - point) / bw
    moments = np.vander(offsets, 3, True).T @ np.exp(-(offsets**2) / 2) / len(data)

    def loss(theta):
        return window @ np.exp(np.vander(z, 3, True) @ theta) - moments @ theta

    return np.exp(optimize.minimize(loss, [-1, 0, 0], method="Nelder-Mead", tol=1e-9).x[0])


@pytest.mark.parametrize(
    ("law", "bounds", "bw"),
    [
        (stats.gumbel_r(), (-np.inf, np.inf), 0.6),
        (stats.halfnorm(), (0, np.inf), 0.7),
        (stats.truncnorm(-1, 1.5), (-1, 1.5), 0.9),
    ],
)
def test_matches_the_local_likelihood(law, bounds, bw):
    x = law.rvs(3000, random_state=0)
    points = law.ppf([0.001, 0.02, 0.2, 0.5, 0.8, 0.97])
    exact = np.array([local_likelihood(point, x, bw, bounds) for point in points])
    ratio = L1KDE(x, bounds=bounds).fit(bw=bw, degree=2).pdf(points) / exact
    # The fit is rescaled to a mass of 1.
    assert ratio == pytest.approx(ratio.mean(), rel=0.01)
    assert ratio.mean() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("law", "bounds"), [(stats.norm(), None), (stats.expon(), (0, None))])
def test_has_no_bias_where_the_log_density_is_quadratic(law, bounds):
    x = law.ppf((np.arange(20_000) + 0.5) / 20_000)
    model = L1KDE(x, bounds=bounds)
    assert l1_error(model.fit(bw=1.0, degree=2), law) < 0.004
    assert l1_error(model.fit(bw=1.0, degree=0), law) > 0.1


def test_a_lone_point_is_a_bump_and_not_a_spike():
    res = L1KDE(np.r_[np.random.default_rng(0).normal(size=199), 30]).fit(bw=1.0, degree=2)
    assert res.sf(20) == pytest.approx(1 / 200, rel=0.15)
    assert res.pdf(30) < 3 * stats.norm.pdf(0) / 200
