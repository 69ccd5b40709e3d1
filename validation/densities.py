"""Test densities with known quantiles, and the L1 error of an estimate of one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from pyl1kde._typing import Floats, Function

_LEVELS = (np.arange(2048) + 0.5) / 2048


@dataclass(frozen=True)
class Density:
    pdf: Function
    ppf: Function
    parts: tuple[tuple[float, Any], ...] = ()

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        return self.ppf(rng.random(n))

    def large_sample(self, n: int, rng: np.random.Generator) -> Floats:
        """A mixture's quantiles are slow to find, so this draws from its `parts` if it has any."""
        if not self.parts:
            return self.sample(n, rng)
        weights, laws = zip(*self.parts, strict=True)
        counts = zip(laws, rng.multinomial(n, weights), strict=True)
        return np.concatenate([law.rvs(count, random_state=rng) for law, count in counts])

    @cached_property
    def at_quantiles(self) -> tuple[Floats, Floats]:
        """Evenly spaced quantiles, and the density there."""
        with np.errstate(all="ignore"):
            points = self.ppf(_LEVELS)
            return points, self.pdf(points)


def l1_error(pdf: Function, density: Density) -> float:
    """The integral of |pdf - f|, which is 2 E(1 - pdf/f)+ for an estimate of mass 1."""
    points, truth = density.at_quantiles
    return float(2 * np.maximum(1 - pdf(points) / truth, 0).mean())


def _by_bisection(pdf: Function, cdf: Function, low: float, high: float) -> Density:
    def ppf(p: Floats) -> Floats:
        left, width = np.full(p.shape, float(low)), high - low
        for _ in range(52):
            width /= 2
            left += width * (cdf(left + width) < p)
        return left

    return Density(pdf, ppf)


def of_law(law: Any) -> Density:
    return Density(law.pdf, law.ppf)


def _mixture(*parts: tuple[float, Any]) -> Density:
    whole = _by_bisection(
        lambda x: sum(weight * law.pdf(x) for weight, law in parts),
        lambda x: sum(weight * law.cdf(x) for weight, law in parts),
        min(law.ppf(1e-9) for _, law in parts),
        max(law.isf(1e-9) for _, law in parts),
    )
    return Density(whole.pdf, whole.ppf, parts)


def _normals(*parts: tuple[float, float, float]) -> Density:
    return _mixture(*((weight, stats.norm(mean, sd)) for weight, mean, sd in parts))


def _two_sided(half: Density) -> Density:
    return Density(
        lambda x: half.pdf(np.abs(x)) / 2,
        lambda p: np.sign(p - 0.5) * half.ppf(np.abs(2 * p - 1)),
    )


def _log_peak_cdf(x: Floats) -> Floats:
    return x * (1 - np.log(x))


BERLINET_DEVROYE = {
    "uniform": of_law(stats.uniform()),
    "exponential": of_law(stats.expon()),
    "maxwell": of_law(stats.rayleigh()),
    "laplace": of_law(stats.laplace()),
    "logistic": of_law(stats.logistic()),
    "cauchy": of_law(stats.cauchy()),
    "extreme_value": of_law(stats.gumbel_r()),
    "infinite_peak": of_law(stats.powerlaw(0.5)),
    "pareto": of_law(stats.pareto(0.5)),
    "symmetric_pareto": _two_sided(of_law(stats.lomax(0.5))),
    "normal": of_law(stats.norm()),
    "lognormal": of_law(stats.lognorm(1)),
    "uniform_scale_mixture": _mixture((0.5, stats.uniform(-0.5, 1)), (0.5, stats.uniform(-5, 10))),
    "matterhorn": _two_sided(
        Density(lambda x: np.where(x > 0, 2 / x / np.log(x) ** 2, np.inf), lambda p: np.exp(-2 / p))
    ),
    "log_peak": _by_bisection(lambda x: -np.log(x), _log_peak_cdf, 0, 1),
    "triangle": of_law(stats.triang(0.5, -1, 2)),
    "beta_2_2": of_law(stats.beta(2, 2)),
    "chi_square_1": of_law(stats.chi2(1)),
    "normal_cubed": Density(
        lambda x: stats.norm.pdf(np.cbrt(x)) / (3 * np.cbrt(x) ** 2),
        lambda p: stats.norm.ppf(p) ** 3,
    ),
    "inverse_exponential": of_law(stats.invweibull(0.5)),
    "marronite": _normals((1 / 3, -20, 1 / 4), (2 / 3, 0, 1)),
    "skewed_bimodal": _normals((3 / 4, 0, 1), (1 / 4, 1.5, 1 / 3)),
    "claw": _normals((0.5, 0, 1), *((0.1, k / 2 - 1, 0.1) for k in range(5))),
    "smooth_comb": _normals(
        *((2 ** (5 - k) / 63, (65 - 96 / 2**k) / 21, 32 / 63 / 2**k) for k in range(6))
    ),
    "caliper": _two_sided(
        _by_bisection(
            lambda x: 4 * (1 - np.cbrt(x - 0.1)),
            lambda x: 4 * (x - 0.1) - 3 * (x - 0.1) ** (4 / 3),
            0.1,
            1.1,
        )
    ),
    "trimodal_uniform": _mixture(
        (0.25, stats.uniform(-20.1, 0.1)),
        (0.5, stats.uniform(-1, 2)),
        (0.25, stats.uniform(20, 0.1)),
    ),
    "sawtooth": _mixture(*((0.1, stats.triang(0.5, left, 2)) for left in range(-10, 10, 2))),
    "bilog_peak": _by_bisection(
        lambda x: -np.log(x * (1 - x)) / 2,
        lambda x: (_log_peak_cdf(x) + 1 - _log_peak_cdf(1 - x)) / 2,
        0,
        1,
    ),
}
"""The 28 densities of Berlinet and Devroye (1994)."""

FURTHER = {
    "gamma_3": of_law(stats.gamma(3)),
    "gamma_0.3": of_law(stats.gamma(0.3)),
    "weibull_1.3": of_law(stats.weibull_min(1.3)),
    "half_normal": of_law(stats.halfnorm()),
    "cut_normal": of_law(stats.truncnorm(-1, 2)),
    "beta_2_5": of_law(stats.beta(2, 5)),
    "beta_0.6_0.8": of_law(stats.beta(0.6, 0.8)),
    "t_3": of_law(stats.t(3)),
    "skew_normal": of_law(stats.skewnorm(-6)),
    "johnson_su": of_law(stats.johnsonsu(-1, 0.8)),
    "log_logistic": of_law(stats.fisk(2.5)),
    "lomax_2": of_law(stats.lomax(2)),
    "lognormal_2": of_law(stats.lognorm(2)),
    "bimodal": _normals((0.5, -1, 2 / 3), (0.5, 1, 2 / 3)),
    "trimodal": _normals((0.45, -1.2, 0.6), (0.45, 1.2, 0.6), (0.1, 0, 0.25)),
    "kurtotic": _normals((2 / 3, 0, 1), (1 / 3, 0, 0.1)),
    "strongly_skewed": _normals(*((1 / 8, 3 * ((2 / 3) ** k - 1), (2 / 3) ** k) for k in range(8))),
    "three_scales": _normals((0.4, 0, 0.05), (0.3, 3, 0.4), (0.3, 15, 3)),
    "two_lognormals": _mixture((0.6, stats.lognorm(0.4)), (0.4, stats.lognorm(0.5, scale=12))),
    "decay_and_bump": _mixture((0.7, stats.expon()), (0.3, stats.norm(4, 0.4))),
}
"""Densities outside that set, to confirm that a gain is not peculiar to it."""

UNSEEN = {
    "t_6": of_law(stats.t(6)),
    "inverse_gaussian": of_law(stats.invgauss(0.6)),
    "gompertz": of_law(stats.gompertz(0.1)),
    "semicircle": of_law(stats.semicircular()),
    "trapezoid": of_law(stats.trapezoid(0.15, 0.7)),
    "asymmetric_laplace": of_law(stats.laplace_asymmetric(1.8)),
    "log_uniform": of_law(stats.loguniform(1, 60)),
    "flat_topped": of_law(stats.gennorm(5)),
    "staircase": _mixture(
        (0.5, stats.uniform(0, 1)), (0.2, stats.uniform(1, 2)), (0.3, stats.uniform(3, 0.8))
    ),
    "bunching": _mixture((0.8, stats.gamma(4)), (0.2, stats.expon(5, 0.4))),
    "two_gammas": _mixture((0.35, stats.gamma(2)), (0.65, stats.gamma(30, scale=0.35))),
    "two_t": _mixture((0.7, stats.t(4)), (0.3, stats.t(4, 6, 0.6))),
    "outlying_cluster": _normals((0.93, 0, 1), (0.07, 9, 0.5)),
    "four_bumps": _normals((0.3, 0, 0.5), (0.2, 1.7, 0.3), (0.35, 4, 0.9), (0.15, 6.5, 0.25)),
    "spike_on_a_slope": _mixture((0.85, stats.triang(0, 0, 10)), (0.15, stats.norm(6, 0.08))),
    "two_betas": _mixture((0.5, stats.beta(1, 6)), (0.5, stats.beta(8, 1.5))),
}
"""Densities that played no part in setting any constant. Report on them, and never tune to them."""

DENSITIES = BERLINET_DEVROYE | FURTHER
