"""The classical rules and their engine, against sums over every pair."""

import time
from math import pi, sqrt

import numpy as np
import pytest
from scipy import optimize, special, stats

from pyl1kde import L1KDE, bandwidths
from pyl1kde._estimate.kernels import GAUSSIAN, get_kernel
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.classical import RULES, select
from pyl1kde._select.bandwidth.pairs import PairSums
from pyl1kde._select.bandwidth.scale import iqr, standard_deviation
from pyl1kde.bandwidths import BandwidthWarning

R = 1 / (2 * sqrt(pi))
RNG = np.random.default_rng(0)
SKEWED = RNG.gamma(3, size=200)
HARD = {
    "outlier": np.r_[RNG.normal(size=200), 1e6],
    "cauchy": RNG.standard_cauchy(200),
    "skew": RNG.lognormal(0, 2.5, 200),
    "offset": 1.7e9 + RNG.normal(0, 60, 200),
    "tiny units": 1e-9 * RNG.normal(size=200),
    "two scales": np.r_[RNG.normal(0, 1e-4, 160), RNG.normal(10, 1, 40)],
    "rounded": np.round(RNG.normal(0, 3, 200)),
    "two points": np.array([0.0, 1.0]),
}


def bandwidth(name, x, weights=None):
    return select(name, Sample.from_data(np.asarray(x, float), weights), GAUSSIAN).bandwidth


def pair_sum(x, g, r, weights=None):
    w = np.full(len(x), 1 / len(x)) if weights is None else weights / weights.sum()
    u = np.clip((x[:, None] - x) / g, -40, 40)
    return (
        w @ (special.eval_hermitenorm(r, u) * np.exp(-u * u / 2)) @ w / sqrt(2 * pi) / g ** (r + 1)
    )


def robust(x):
    return min(x.std(ddof=1), stats.iqr(x) / 1.349)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", HARD)
def test_pair_sums_match_brute_force(name, weighted):
    x = HARD[name]
    weights = np.random.default_rng(1).exponential(size=len(x)) if weighted else None
    unit = robust(x)
    sums = PairSums(Sample.from_data(x, weights), unit, widest=1.0)
    for g in (1e-3, 1 / 15.99, 0.3, 1.0, 1.01, 40.0):  # Both ends of a lattice's range are here.
        for r, tolerance in ((0, 1e-6), (4, 1e-6), (6, 1e-6), (10, 1e-5)):
            expected = pair_sum(x, g * unit, r, weights) * unit ** (r + 1)
            assert sums(g, r) == pytest.approx(expected, rel=tolerance, abs=0)


def test_pair_sums_across_chunks_and_blocks():
    # Evenly spaced points have n - k pairs at distance k, so the exact sum is cheap.
    n, g = 100_000, 0.7
    k = np.arange(-20, 21)
    expected = (n - abs(k)) @ stats.norm.pdf(k, scale=g) / n**2
    assert PairSums(Sample(np.arange(float(n))), 1, 1)(g) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("name", HARD)
def test_plug_ins_solve_their_equations(name):
    x = HARD[name]
    n, c = len(x), robust(x)

    def p(g, r):
        return pair_sum(x, g, r) * n / (n - 1)

    def plug_in(g):
        return (R / (n * p(g, 4))) ** 0.2

    sixth = -p(1.23 * c * n ** (-1 / 9), 6)
    factor = 1.357 * (p(1.24 * c * n ** (-1 / 7), 4) / sixth) ** (1 / 7)
    h = bandwidth("SJ", x)
    assert h / plug_in(factor * h ** (5 / 7)) == pytest.approx(1, rel=1e-6)
    dpi = plug_in((2.394 / (n * sixth)) ** (1 / 7))
    assert bandwidth("SJ-dpi", x) / dpi == pytest.approx(1, rel=1e-6)

    g6 = sqrt(2) * c * (2 / (7 * n)) ** (1 / 9)
    g4 = (-6 / (sqrt(2 * pi) * n * pair_sum(x, g6, 6))) ** (1 / 7)
    hpi = (R / (n * pair_sum(x, g4, 4))) ** 0.2
    assert bandwidth("hpi", x) / hpi == pytest.approx(1, rel=1e-6)


@pytest.mark.parametrize("rule", ["ucv", "bcv"])
def test_cross_validation_finds_the_minimum_that_an_outlier_hides(rule):
    x = np.r_[np.random.default_rng(2).lognormal(0, 0.7, 300), 1e6]
    n, d = len(x), (x[:, None] - x)[np.triu_indices(len(x), 1)]

    def risk(h):
        u = d / h
        if rule == "ucv":
            pairs = 2 * (stats.norm.pdf(u, scale=sqrt(2)) - 2 * stats.norm.pdf(u))
        else:
            pairs = (u**4 - 12 * u**2 + 12) * np.exp(-u * u / 4) / (64 * sqrt(pi))
        return R / (n * h) + pairs.sum() / (n * n * h)

    expected = optimize.minimize_scalar(risk, bounds=(0.05, 0.3), options={"xatol": 1e-8}).x
    selection = select(rule, Sample.from_data(x), GAUSSIAN)
    assert selection.bandwidth == pytest.approx(expected, rel=1e-5)
    assert not selection.notes


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("shift", "unit"), [(0, 1e-9), (0, 1e140), (0, -1), (1.7e9, 60)])
def test_rules_follow_the_units(rule, shift, unit):
    moved = bandwidth(rule, shift + unit * SKEWED)
    assert moved / abs(unit) == pytest.approx(bandwidth(rule, SKEWED), rel=1e-6)


@pytest.mark.parametrize("rule", RULES)
def test_counts_stand_for_repeated_rows(rule):
    rows = np.sort(np.round(SKEWED, 2))
    values, counts = np.unique(rows, return_counts=True)
    compact = select(rule, Sample(values, counts / len(rows), counts), GAUSSIAN)
    assert compact.bandwidth == pytest.approx(bandwidth(rule, rows), rel=1e-6)


@pytest.mark.parametrize("rule", RULES)
def test_rows_of_negligible_weight_do_not_count(rule):
    x = np.r_[SKEWED, np.linspace(-5, 20, 300)]
    weights = np.r_[np.ones(len(SKEWED)), np.full(300, 1e-12)]
    assert bandwidth(rule, x, weights) == pytest.approx(bandwidth(rule, SKEWED), rel=1e-5)


@pytest.mark.parametrize("rule", ["nrd", "SJ", "hns", "hpi", "hscv", "l1"])
def test_importance_weights_give_the_target_its_bandwidth(rule):
    u = np.random.default_rng(0).uniform(-5, 5, 20_000)
    weights = np.exp(-(u**2) / 0.08)
    effective = weights.sum() ** 2 / (weights @ weights)
    assert bandwidth(rule, u, weights) == pytest.approx(1.06 * 0.2 * effective**-0.2, rel=0.12)


@pytest.mark.parametrize("n", range(2, 12))
def test_tiny_samples(n):
    x = np.random.default_rng(n).normal(size=n)
    sample = Sample.from_data(x)
    assert iqr(sample) == pytest.approx(stats.iqr(x), rel=1e-12)
    assert standard_deviation(sample) == pytest.approx(x.std(ddof=1), rel=1e-12)
    for rule in RULES:
        assert 0.005 < bandwidth(rule, x) / np.ptp(x) < 2


def test_a_million_values_with_an_outlier():
    n = 10**6
    sample = Sample.from_data(np.r_[np.random.default_rng(0).normal(size=n - 1), 1e9])
    best = (4 / (3 * n)) ** 0.2
    start = time.process_time()
    for rule in ("SJ", "SJ-dpi", "hpi", "bcv"):
        assert select(rule, sample, GAUSSIAN).bandwidth == pytest.approx(best, rel=0.03)
    assert select("ucv", sample, GAUSSIAN).bandwidth == pytest.approx(best, rel=0.3)
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    ("separation", "expected"),
    # A normal density's best L1 bandwidth is 1.0296 n^(-1/5). Far copies have n / 2 points each.
    [(0, 1.0296), (20, 1.0296 * 2**0.2)],
)
def test_l1_plug_in_approaches_the_best_bandwidth(separation, expected):
    n = 200_000
    x = np.random.default_rng(0).normal(size=n) + separation * (np.arange(n) % 2)
    assert bandwidths.bw_l1(x) == pytest.approx(expected * n**-0.2, rel=0.04)


def test_only_the_l1_rule_depends_on_the_kernel():
    sample, kernel = Sample.from_data(SKEWED), get_kernel("rectangular")
    for rule in RULES:
        ratio = select(rule, sample, kernel).bandwidth / bandwidth(rule, SKEWED)
        assert ratio == pytest.approx((kernel.roughness / R) ** 0.2 if rule == "l1" else 1)
    assert bandwidths.bw_l1(SKEWED, kernel="rectangular") == select("l1", sample, kernel).bandwidth


def test_names_ignore_case():
    fit = L1KDE(SKEWED).fit
    assert fit(bw="sj-STE").bw == bandwidth("SJ", SKEWED) != fit(bw="sj-dpi").bw
    with pytest.raises(ValueError, match=r"nrd0, nrd, .* got 'silverman'"):
        fit(bw="silverman")


def test_zero_interquartile_range():
    x = np.r_[np.full(90, 6.1), np.random.default_rng(0).normal(6, 2, 10)]
    assert bandwidths.bw_nrd0(x) == pytest.approx(0.9 * x.std(ddof=1) * 100**-0.2)
    for function in (bandwidths.bw_nrd, bandwidths.bw_sj, bandwidths.bw_hpi, bandwidths.bw_l1):
        for weights in (None, np.linspace(1, 2, 100)):
            with pytest.raises(ValueError, match=r"interquartile range.* tied at 6\.1"):
                function(x, weights=weights)


@pytest.mark.parametrize(
    ("function", "x", "message"),
    [
        (bandwidths.bw_ucv, np.repeat(np.arange(10), 50), "lower end"),
        (bandwidths.bw_bcv, np.arange(10), "upper end"),
        (bandwidths.bw_sj, np.round(np.repeat(SKEWED, 10)), "about 1 apart, so this draws a comb"),
        (bandwidths.bw_hns, HARD["outlier"], "rests on the standard deviation"),
    ],
)
def test_doubts_become_warnings_at_the_caller(function, x, message):
    with pytest.warns(BandwidthWarning) as caught:
        assert type(function(x)) is float
    assert message in str(caught[0].message)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([1.0], {}, "at least 2"),
        ([3.7] * 5, {}, "constant"),
        ([1, 2, np.nan], {}, "missing"),
        ([1, 2, 3], {"method": "STE"}, "method must be"),
        ([1, 2, 3], {"weights": [1, 1e-20, 1e-20]}, "effective size of 1"),
    ],
)
def test_bad_input(x, options, message):
    with pytest.raises(ValueError, match=message):
        bandwidths.bw_sj(x, **options)
