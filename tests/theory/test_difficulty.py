import math
import pickle

import numpy as np
import pytest
from scipy import optimize, stats

from pyl1kde.theory.difficulty import difficulty
from pyl1kde.theory.functional import minimise_q
from pyl1kde.transforms import Arcsine, Asinh, BoxCox, Custom, Logit, Probit, RuppertWand


def normals(*parts):
    """A mixture from (weight, mean, sd) triples."""
    components = [stats.Normal(mu=mean, sigma=sd) for _, mean, sd in parts]
    return stats.Mixture(components, weights=[weight for weight, _, _ in parts])


UPPER = 5 * (8 * math.pi) ** -0.4 * 2**0.2  # 1.58 to two places: Q / B* when f'' is all corners.
NORMAL = difficulty(stats.norm())
KURTOTIC = normals((2 / 3, 0, 1), (1 / 3, 0, 0.1))

# The densities of Wand and Devroye (1993), with Q from an independent quadrature.
TABLE = {
    "beta": (stats.beta(5.3, 5.3), None, 1.9236),
    "normal": (stats.norm(), None, 1.9864),
    "skewed": (normals((0.2, 0, 1), (0.2, 0.5, 2 / 3), (0.6, 13 / 12, 5 / 9)), None, 2.1641),
    "extreme value": (stats.gumbel_l(), None, 2.2709),
    "triangle": (stats.triang(0.5), None, 2.2868),
    "bimodal": (normals((0.5, -1, 2 / 3), (0.5, 1, 2 / 3)), None, 2.2874),
    "separated": (normals((0.5, -1.5, 0.5), (0.5, 1.5, 0.5)), None, 2.5928),
    "laplace": (stats.laplace(), None, 3.2193),
    "claw": (normals((0.5, 0, 1), *[(0.1, k / 2 - 1, 0.1) for k in range(5)]), None, 4.1846),
    "kurtotic": (KURTOTIC, None, 4.1998),
    "strongly skewed": (
        normals(*[(1 / 8, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8)]),
        None,
        4.3550,
    ),
    "lognormal": (stats.lognorm(1), None, 4.6010),
    "lognormal, log": (stats.lognorm(1), BoxCox(0), 1.9864),
    "kurtotic, on the grid": (KURTOTIC, RuppertWand(0.17, 0.10), 2.0539),
    "kurtotic, off the grid": (KURTOTIC, RuppertWand(0.1731, 0.1011), 2.011),
}


@pytest.mark.parametrize(("distribution", "transform", "q"), TABLE.values(), ids=TABLE)
def test_table_and_bounds_by_b_star(distribution, transform, q):
    found = difficulty(distribution, transform=transform)
    assert found.q == pytest.approx(q, abs=0.005)
    assert 1.18 * found.b_star <= found.q <= (UPPER + 1e-4) * found.b_star


def test_triangle_meets_the_upper_bound():
    found = difficulty(stats.triang(0.5))
    assert found.b_star == pytest.approx((2 * (4 / 3) ** 4) ** 0.2, rel=1e-4)
    assert found.q == pytest.approx(UPPER * found.b_star, rel=1e-4)


def q_with_corner(root, curvature, jump):
    return minimise_q(np.append(root, 0), np.append(curvature, jump))[0]


def test_laplace_against_its_exact_second_derivative():
    x, step = np.linspace(0, 60, 60_000, endpoint=False, retstep=True)
    f = stats.laplace.pdf(x + step / 2)
    q = q_with_corner(2 * step * np.sqrt(f), 2 * step * f, 1)
    found = difficulty(stats.laplace())
    assert (found.q, found.b_star) == pytest.approx((q, 64**0.2), rel=1e-4)


def exact_t(df):
    """Nodes x = sinh(s), which reach far into the tails."""
    s, step = np.linspace(-100, 100, 100_001, retstep=True)
    x, weight = np.sinh(s), np.cosh(s) * step
    f = stats.t.pdf(x, df)
    second = f * (df + 1) * ((df + 2) * x * x - df) / (df + x * x) ** 2
    return minimise_q(np.sqrt(f) * weight, second * weight)[0]


def exact_gamma(a):
    """Nodes x = exp(s); at a = 2 the slope jumps by 1 at the origin."""
    s, step = np.linspace(-100, 6, 100_001, retstep=True)
    x = np.exp(s)
    f = stats.gamma.pdf(x, a)
    second = f * ((a - 1) * (a - 2) / x**2 - 2 * (a - 1) / x + 1)
    return q_with_corner(np.sqrt(f) * x * step, second * x * step, float(a == 2))


def exact_beta(a):
    """Nodes x = exp(s) on the left half; at a = 2 the slope jumps by 6 at each end."""
    s, step = np.linspace(-100, math.log(0.5), 400_000, endpoint=False, retstep=True)
    x = np.exp(s + step / 2)
    f, p = stats.beta.pdf(x, a, a), x * (1 - x)
    second = f * (a - 1) * ((a - 2) * (1 - 2 * x) ** 2 / p**2 - 2 / p)
    return q_with_corner(2 * np.sqrt(f) * x * step, 2 * second * x * step, 12.0 * (a == 2))


def exact_lognormal(sigma):
    s, step = np.linspace(-3 * sigma**2 - 30, 2 * sigma**2 + 30, 100_001, retstep=True)
    x, k = np.exp(s), 1 + s / sigma**2
    f = stats.lognorm.pdf(x, sigma)
    return minimise_q(np.sqrt(f) * x * step, f * (k * k + k - sigma**-2) / x * step)[0]


@pytest.mark.parametrize(
    ("distribution", "exact", "parameter"),
    [
        *[(stats.t(df), exact_t, df) for df in (1.3, 2, 3)],
        *[(stats.gamma(a), exact_gamma, a) for a in (2, 2.2)],
        *[(stats.beta(a, a), exact_beta, a) for a in (2, 2.2, 2.5)],
        *[(stats.lognorm(sigma), exact_lognormal, sigma) for sigma in (3, 6)],
    ],
)
def test_finite_borderline_cases_against_exact_derivatives(distribution, exact, parameter):
    q = exact(parameter)
    assert difficulty(distribution).q == pytest.approx(q, rel=2e-4)
    assert difficulty(distribution.pdf).q == pytest.approx(q, rel=2e-4)


@pytest.mark.parametrize(
    ("distribution", "reason"),
    [
        (stats.uniform(3, 2), "jumps at x = 3"),
        (stats.expon(), "jumps at x = 0"),
        (stats.truncnorm(-5, 5), "jumps at x = -5"),
        (stats.Uniform(a=1e6, b=1e6 + 1), "jumps at x = 1e+06"),
        (stats.expon(0.3).pdf, "jumps at x = 0.3"),
        (stats.Mixture([stats.Normal(), stats.Uniform(a=0, b=1)], weights=[0.999, 0.001]), "jumps"),
        (stats.gamma(0.5), "unbounded at x = 0"),
        (stats.dgamma(0.5, 0.3).pdf, "unbounded at x = 0.3"),
        (stats.beta(1.5, 1.5), "unbounded variation at x = 0"),
        (stats.beta(3, 1.99), "unbounded variation at x = 1"),
        (stats.gennorm(0.95), "unbounded variation at x = 0"),
        (stats.gennorm(0.5, 0.3).pdf, "unbounded variation at x = 0.3"),
        (lambda x: -4 * x * np.log(x) * (x < 1), "unbounded variation at x = 0"),
        (stats.cauchy(), "square root diverges"),
        (stats.cauchy(0, 1e9).pdf, "square root diverges"),
        (lambda x: np.sinc(x) ** 2, "square root diverges"),
        (stats.levy(), "square root diverges towards x = inf"),
        (lambda x: 0.999999 * stats.norm.pdf(x) + 1e-6 * stats.cauchy.pdf(x), "diverges"),
    ],
)
def test_infinite_with_the_reason(distribution, reason):
    found = difficulty(distribution)
    assert found.q == found.b_star == found.sigma_g == math.inf
    assert reason in found.reason
    assert reason in str(found)


@pytest.mark.parametrize(("location", "scale"), [(0, 1e-9), (0, 1e9), (1e6, 1), (-0.3, 7)])
@pytest.mark.parametrize("standard", [stats.norm, stats.laplace, stats.rayleigh])
def test_location_and_scale_change_only_the_bandwidth(standard, location, scale):
    expected, frozen = difficulty(standard), standard(location, scale=scale)
    new_style = stats.make_distribution(standard)() * scale + location
    for found in map(difficulty, (frozen, new_style, frozen.pdf)):
        assert found.q == pytest.approx(expected.q, rel=1e-4)
        assert found.sigma_g == pytest.approx(expected.sigma_g, rel=1e-3)
        assert found.bandwidth(100) / scale == pytest.approx(expected.bandwidth(100), rel=1e-3)


@pytest.mark.parametrize("copies", [2, 7])
def test_separated_copies(copies):
    mixture = normals(*[(1 / copies, 1e4 * k, 1e-3) for k in range(copies)])
    assert difficulty(mixture).q == pytest.approx(copies**0.4 * NORMAL.q, rel=1e-4)
    assert NORMAL.are(mixture) == pytest.approx(1 / copies, rel=1e-3)


def test_points_reveal_a_peak_that_the_scan_misses():
    pdf = normals((0.5, 0, 1e-3), (0.5, 1e4, 1e-3)).pdf
    with pytest.raises(ValueError, match=r"got 0\.5 .* points="):
        difficulty(pdf)
    assert difficulty(pdf, points=[1e4]).q == pytest.approx(2**0.4 * NORMAL.q, rel=1e-4)


@pytest.mark.parametrize(
    ("function", "support", "same"),
    [
        (lambda x: math.exp(x - math.exp(x)), None, stats.gumbel_l()),
        (lambda x: max(0, 1 - abs(x - 1)), None, stats.triang(0.5)),
        (lambda x: 6 * x * (1 - x), (0, 1), stats.beta(2, 2)),
        (lambda x: 0.3989 * np.exp(-x * x / 2), None, stats.norm()),
        (lambda x: x / x * stats.laplace.pdf(x), None, stats.laplace()),
    ],
)
def test_functions(function, support, same):
    assert difficulty(function, support=support).q == pytest.approx(difficulty(same).q, rel=1e-4)


@pytest.mark.parametrize(
    ("distribution", "transform", "mapped"),
    [
        (stats.uniform(), Logit(), stats.logistic()),
        (stats.uniform(1e6), Probit(1e6, 1e6 + 1), stats.norm()),
        (stats.uniform(), Arcsine(), stats.anglit()),
        (stats.expon(), BoxCox(0.5), stats.rayleigh()),
        (stats.expon.pdf, BoxCox(0), stats.gumbel_l()),
        (stats.gamma(0.05), BoxCox(0), stats.loggamma(0.05)),
        (stats.lognorm(1, scale=1e9), BoxCox(-1), stats.lognorm(1)),
        (stats.cauchy(), Asinh(), stats.hypsecant()),
        (stats.pareto(1), BoxCox(-1), stats.uniform()),
        (stats.expon(), BoxCox(0.6), stats.weibull_min(1 / 0.6)),
    ],
)
def test_mapped_density(distribution, transform, mapped):
    found, expected = difficulty(distribution, transform=transform), difficulty(mapped)
    assert found.q == pytest.approx(expected.q, rel=2e-4)
    assert found.sigma_g == pytest.approx(expected.sigma_g, rel=2e-3)


def test_mass_beyond_the_smallest_float_is_extrapolated():
    found = difficulty(stats.gamma(0.01), transform=BoxCox(0))
    assert found.q == pytest.approx(difficulty(stats.loggamma(0.01)).q, rel=2e-4)


def test_sigma_g_is_least_for_beta_4_4():
    best = optimize.minimize_scalar(lambda a: difficulty(stats.beta(a, a)).sigma_g, bounds=(3, 6))
    assert best.x == pytest.approx(4, abs=0.05)
    assert best.fun == pytest.approx(35**0.2 / 3, rel=1e-4)


@pytest.mark.parametrize("s", [0.5, 3, 6])
def test_sigma_g_of_the_lognormal(s):
    roughness = (12 + 20 * s**2 + 9 * s**4) * math.exp(25 * s**2 / 4) / (32 * math.pi**0.5 * s**5)
    expected = stats.lognorm(s).std() * roughness**0.2
    assert difficulty(stats.lognorm(s)).sigma_g == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "distribution", [stats.laplace(), stats.rayleigh(), stats.beta(2.5, 2.5), stats.t(2)]
)
def test_sigma_g_can_be_infinite_where_q_is_finite(distribution):
    found = difficulty(distribution)
    assert found.q < found.sigma_g == math.inf
    assert found.reason is None


def test_bandwidth_error_and_sample_size():
    assert difficulty(stats.norm(5, 3)).bandwidth(32) == pytest.approx(1.0296 * 3 / 2, rel=1e-4)
    least = (9 / 250) ** 0.2 * NORMAL.q / 4
    assert NORMAL.error(32, kernel="epanechnikov") == pytest.approx(least)
    assert [NORMAL.sample_size(NORMAL.error(n)) for n in range(1, 200)] == list(range(1, 200))
    n = NORMAL.sample_size(0.05, kernel="biweight")
    assert NORMAL.error(n, "biweight") <= 0.05 < NORMAL.error(n - 1, "biweight")


def test_infinite_q_has_an_efficiency_but_no_bandwidth():
    uniform = difficulty(stats.uniform())
    assert (NORMAL.are(uniform), uniform.are(NORMAL)) == (0, math.inf)
    with pytest.raises(ValueError, match="both have infinite Q"):
        uniform.are(stats.cauchy())
    for method in (uniform.bandwidth, uniform.error, uniform.sample_size):
        with pytest.raises(ValueError, match=r"jumps at x = 0\. A transform="):
            method(1)


def test_result_is_read_only_and_picklable():
    assert pickle.loads(pickle.dumps(NORMAL)).bandwidth(10) == NORMAL.bandwidth(10)
    with pytest.raises(AttributeError):
        NORMAL.q = 1


@pytest.mark.parametrize(
    ("distribution", "options", "error", "message"),
    [
        (stats.poisson(3), {}, TypeError, "discrete"),
        (stats.gamma, {}, TypeError, "parameters set"),
        (stats.Normal, {}, TypeError, "parameters set"),
        (stats.multivariate_normal([0, 0]), {}, TypeError, "univariate"),
        ([1.0, 2.0], {}, TypeError, "got list"),
        (lambda x: "one", {}, TypeError, "real numbers"),
        (lambda x: (1, 2), {}, TypeError, "one number for each x"),
        (stats.gamma(-1), {}, ValueError, "valid value"),
        (stats.norm([0, 1]), {}, ValueError, "one valid value"),
        (lambda x: np.exp(-x * x), {}, ValueError, "integrate to 1; got 1.772"),
        (lambda x: 2.0, {"support": (0, 1)}, ValueError, "integrate to 1; got 2"),
        (lambda x: 0.0, {}, ValueError, "integrate to 1; got 0"),
        (lambda x: 6 * x * (1 - x), {}, ValueError, "negative.*support="),
        (lambda x: stats.norm.pdf(x) * (1 + np.sin(1e9 * x) / 1e3), {}, ValueError, "too rough"),
        (stats.norm.pdf, {"support": (1, 0)}, ValueError, "lower < upper"),
        (stats.norm(), {"support": (0, 1)}, ValueError, "support is for"),
        (stats.norm(), {"points": [np.nan]}, ValueError, "points must be finite"),
        (stats.Normal(mu=1e12), {}, ValueError, "too narrow"),
        (normals((0.5, 0, 1), (0.5, 1e6, 1e-9)), {}, ValueError, "too narrow"),
        (stats.exp(stats.Normal(sigma=3)) + 1e6, {}, ValueError, "too narrow"),
        (stats.norm(), {"transform": "log"}, TypeError, "must be a Transform"),
        (stats.norm(), {"transform": BoxCox(0)}, ValueError, "leaves out a mass of 0.5"),
        (stats.norm(), {"transform": Custom(np.sinh, np.arcsinh, np.exp)}, ValueError, "matches"),
    ],
)
def test_bad_input(distribution, options, error, message):
    with pytest.raises(error, match=message):
        difficulty(distribution, **options)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        (NORMAL.bandwidth, [0], "n must be positive"),
        (NORMAL.error, [10, "gau"], "kernel must be one of"),
        (NORMAL.sample_size, [5], "error must be under 2"),
    ],
)
def test_bad_arguments_to_methods(method, arguments, message):
    with pytest.raises(ValueError, match=message):
        method(*arguments)
