import numpy as np
import pytest
from scipy import optimize, stats

from pyl1kde._estimate.kernels import KERNELS
from pyl1kde.theory.functional import least_error, minimise_q, optimal_bandwidth

X, STEP = np.linspace(-12, 12, 2001, retstep=True)
F = stats.norm.pdf(X)
ROOT, CURVATURE = np.sqrt(F) * STEP, (X * X - 1) * F * STEP


def with_corner(jump):
    return minimise_q(np.append(ROOT, 0), np.append(CURVATURE, jump))


def psi(t):
    return 2 * stats.norm.pdf(t) + t * (2 * stats.norm.cdf(t) - 1)


@pytest.mark.parametrize("jumps", [0, 0.1, 1000])
def test_newton_agrees_with_a_direct_search(jumps):
    def objective(u):
        return (ROOT @ psi(u**5 * CURVATURE / ROOT) + u**5 * jumps) / u

    direct = optimize.minimize_scalar(objective, bounds=(0.01, 5), options={"xatol": 1e-9})
    assert with_corner(jumps) == pytest.approx((direct.fun, direct.x), rel=1e-6)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_q_has_no_units_and_u_squared_has_those_of_x(scale):
    q, u = minimise_q(ROOT, CURVATURE)
    scaled = minimise_q(ROOT * scale**0.5, CURVATURE / scale**2)
    assert (scaled[0], scaled[1] / scale**0.5) == pytest.approx((q, u))


def test_the_sign_of_a_corner_does_not_matter():
    assert with_corner(-0.3) == pytest.approx(with_corner(0.3))


def test_infinite_and_empty_totals():
    assert with_corner(np.inf)[0] == np.inf
    with pytest.raises(ValueError, match="positive total"):
        minimise_q(ROOT, 0 * CURVATURE)


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
def test_bandwidth_and_error_minimise_the_pointwise_normal_approximation(kernel):
    n = 500

    def error(h):
        noise = np.sqrt(kernel.roughness / (n * h)) * ROOT
        return noise @ psi(h * h / 2 * CURVATURE / noise)

    direct = optimize.minimize_scalar(error, bounds=(0.05, 2), options={"xatol": 1e-9})
    q, u = minimise_q(ROOT, CURVATURE)
    assert optimal_bandwidth(u, kernel, n) == pytest.approx(direct.x, rel=1e-6)
    assert least_error(q, kernel, n) == pytest.approx(direct.fun)
