"""Test densities in several dimensions, each with a sampler and an exact log density."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special, stats

from pyl1kde._typing import Floats


@dataclass(frozen=True)
class JointDensity:
    rvs: Callable[[int, np.random.Generator], Floats]
    logpdf: Callable[[Floats], Floats]


def l1_error(logpdf: Callable[[Floats], Floats], truth: JointDensity, draws: int = 10_000) -> float:
    """The L1 error of a density of mass 1: twice the mass that it lacks, by Monte Carlo."""
    x = truth.rvs(draws, np.random.default_rng(2**32))
    return float(-2 * np.expm1(np.minimum(logpdf(x) - truth.logpdf(x), 0)).mean())


def _scipy(frozen: Any) -> JointDensity:
    return JointDensity(lambda n, rng: frozen.rvs(n, random_state=rng), frozen.logpdf)


def _covariance(scales: Sequence[float], rho: float) -> Floats:
    return np.outer(scales, scales) * (rho + (1 - rho) * np.eye(len(scales)))


def _mixture(weights: Sequence[float], parts: Sequence[JointDensity]) -> JointDensity:
    shares = np.divide(weights, sum(weights))

    def rvs(n: int, rng: np.random.Generator) -> Floats:
        draws = np.array([part.rvs(n, rng) for part in parts])
        return draws[rng.choice(len(parts), n, p=shares), np.arange(n)]

    return JointDensity(
        rvs, lambda x: special.logsumexp([part.logpdf(x) for part in parts], 0, shares[:, None])
    )


def _normals(*parts: tuple[float, Sequence[float], Sequence[float], float]) -> JointDensity:
    """Each part is a weight, the means, the standard deviations and one correlation."""
    normals = [stats.multivariate_normal(m, _covariance(s, rho)) for _, m, s, rho in parts]
    return _mixture([part[0] for part in parts], list(map(_scipy, normals)))


def _copula(rho: float, *margins: Any) -> JointDensity:
    """The margins, joined as normal variables of correlation `rho` would be."""
    normal = stats.multivariate_normal(cov=_covariance([1] * len(margins), rho))

    def rvs(n: int, rng: np.random.Generator) -> Floats:
        levels = special.ndtr(normal.rvs(n, random_state=rng))
        return np.column_stack([m.ppf(p) for m, p in zip(margins, levels.T, strict=True)])

    def logpdf(x: Floats) -> Floats:
        columns = list(zip(margins, x.T, strict=True))
        z = special.ndtri([m.cdf(column) for m, column in columns]).T
        alone = sum(m.logpdf(column) for m, column in columns)
        return normal.logpdf(z) - stats.norm.logpdf(z).sum(axis=1) + alone

    return JointDensity(rvs, logpdf)


def _student(d: int, df: float, rho: float) -> JointDensity:
    return _scipy(stats.multivariate_t(shape=_covariance([1] * d, rho), df=df))


def _exp(base: JointDensity) -> JointDensity:
    return JointDensity(
        lambda n, rng: np.exp(base.rvs(n, rng)),
        lambda x: base.logpdf(np.log(x)) - np.log(x).sum(axis=1),
    )


def _given(first: Any, second: Callable[[Floats], Any]) -> JointDensity:
    """The density of x from `first`, and of y from `second(x)`."""

    def rvs(n: int, rng: np.random.Generator) -> Floats:
        x = first.rvs(n, random_state=rng)
        return np.column_stack([x, second(x).rvs(random_state=rng)])

    return JointDensity(rvs, lambda x: first.logpdf(x[:, 0]) + second(x[:, 0]).logpdf(x[:, 1]))


def beyond_two(d: int) -> dict[str, dict[str, JointDensity]]:
    ones, first, signs = np.ones(d), np.eye(d)[0], (-1.0) ** np.arange(d)
    return {
        "normal mixtures": {
            "correlated": _normals((1, 0 * ones, ones, 0.6)),
            "three clusters": _normals(
                (2, 0 * ones, ones, 0.5),
                (2, 4 * first, 0.7 * ones, 0),
                (1, 2 * signs, ones / 2, 0.3),
            ),
        },
        "skewed or heavy-tailed": {
            "lognormal": _copula(0.5, *[stats.lognorm(1)] * d),
            "Student t3": _student(d, 3, 0.3),
        },
    }


_THIRDS = (2 / 3, 2 / 3)

#: By dimension, then by kind. The selector's constants were tuned on these.
TUNED = {
    2: {
        "normal mixtures": {
            "normal": _normals((1, (0, 0), (0.5, 1), 0)),
            "correlated": _normals((1, (0, 0), (1, 1), 0.9)),
            "skewed": _normals(
                (1, (0, 0), (1, 1), 0),
                (1, (0.5, 0.5), _THIRDS, 0),
                (3, (13 / 12, 13 / 12), (5 / 9, 5 / 9), 0),
            ),
            "kurtotic": _normals((2, (0, 0), (1, 2), 0.5), (1, (0, 0), (2 / 3, 1 / 3), -0.5)),
            "bimodal": _normals((1, (-1, 0), _THIRDS, 0), (1, (1, 0), _THIRDS, 0)),
            "separated": _normals((1, (-1.5, 0), (0.25, 1), 0), (1, (1.5, 0), (0.25, 1), 0)),
            "tilted pair": _normals((1, (1, -1), _THIRDS, 0.7), (1, (-1, 1), _THIRDS, 0.7)),
            "trimodal": _normals(
                (9, (-1.2, 1.2), (0.6, 0.6), 0.3),
                (9, (1.2, -1.2), (0.6, 0.6), -0.6),
                (2, (0, 0), (0.25, 0.25), 0.2),
            ),
        },
        "skewed or heavy-tailed": {
            "lognormal": _copula(0.6, stats.lognorm(1), stats.lognorm(1)),
            "exponential": _copula(0, stats.expon(), stats.expon()),
            "gamma, normal": _copula(0.5, stats.gamma(2), stats.norm()),
            "Pareto, lognormal": _copula(-0.4, stats.pareto(2), stats.lognorm(0.7)),
            "Student t3": _student(2, 3, 0.5),
            "Student t2 margins": _copula(0, stats.t(2), stats.t(2)),
            "Cauchy": _student(2, 1, 0),
        },
    },
    3: beyond_two(3),
    5: beyond_two(5),
}

#: The choice of clusters was tuned on these too.
FURTHER = {
    2: {
        "further normal mixtures": {
            "four corners": _normals(
                (1, (-1, 1), _THIRDS, 0.4),
                (3, (-1, -1), _THIRDS, 0.6),
                (1, (1, -1), _THIRDS, -0.7),
                (3, (1, 1), _THIRDS, -0.5),
            ),
            "cross": _normals((1, (0, 0), (1, 1), 0.9), (1, (0, 0), (1, 1), -0.9)),
            "dumbbell": _normals(
                (4, (-2, 2), (1, 1), 0), (3, (0, 0), (0.9, 0.9), -0.9), (4, (2, -2), (1, 1), 0)
            ),
            "nine bumps": _normals(*((1, (i, j), (0.25, 0.25), 0) for i, j in np.ndindex(3, 3))),
        },
        "further others": {
            "Weibull, chi-square": _copula(0.7, stats.weibull_min(0.8), stats.chi2(3)),
            "lognormal clusters": _exp(
                _normals((1, (0, 0), (0.5, 0.5), 0.5), (1, (2, 1), (0.6, 0.8), -0.3))
            ),
            "funnel": _given(stats.norm(), lambda x: stats.norm(0, np.exp(x))),
            "banana": _given(stats.norm(), lambda x: stats.norm(x * x, 0.5)),
            "uniform square": _copula(0, stats.uniform(), stats.uniform()),
            "triangle": _given(stats.beta(2, 1), lambda x: stats.uniform(0, x)),
        },
    }
}

#: Densities that played no part in tuning.
UNSEEN = {
    2: {
        "unseen normal mixtures": {
            "needle and cloud": _normals((3, (0, 0), (2, 2), 0.2), (1, (1, -1), (0.6, 0.5), -0.95)),
            "three sizes": _normals(
                (5, (0, 0), (1.5, 1), 0.6),
                (3, (4, -2), (0.5, 0.7), -0.5),
                (1, (-2, 3), (0.15, 0.15), 0),
            ),
            "zigzag": _normals(*((1, (2.5 * i, 0), (0.8, 1), 0.85 * (-1) ** i) for i in range(4))),
        },
        "unseen others": {
            "Student clusters": _mixture(
                (2, 1),
                [
                    _student(2, 5, 0.7),
                    _scipy(stats.multivariate_t((4, -1), [[0.2, -0.1], [-0.1, 0.3]], 4)),
                ],
            ),
            "wave": _given(stats.norm(0, 1.5), lambda x: stats.norm(np.sin(2 * x), 0.3)),
            "gamma given gamma": _given(stats.gamma(3), lambda x: stats.gamma(1 + x)),
        },
    },
    4: {
        "unseen normal mixtures": {
            "unlike pair": _normals(
                (2, (0,) * 4, (1,) * 4, 0.7), (1, (2, 0, -1, 1), (0.3,) * 4, -0.2)
            )
        }
    },
}
