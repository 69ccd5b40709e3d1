"""The test of modes: its level, its power, and the intervals for their places."""

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._infer import valleys
from pyl1kde._infer.mode_evidence import supported_modes


def two_normals(r, n=200):
    return r.normal(4 * r.integers(2, size=n))


def test_the_score_is_the_root_of_a_binomial_likelihood_ratio(monkeypatch):
    monkeypatch.setattr(valleys, "_PRICE", 0)
    score = valleys._scores(np.array([[30], [10], [50]]), np.array([[1.0], [2.0], [1.0]]), 90)
    ratio = stats.binom.logpmf(30, 40, 0.75) - stats.binom.logpmf(30, 40, 1 / 3)
    assert score == pytest.approx(np.sqrt(2 * ratio))


@pytest.mark.parametrize("kind", ["flat", "weighted", "repeated", "rounded"])
def test_the_bumps_of_a_rough_fit_are_seldom_called_real(kind):
    r, called = default_rng(0), []
    for x in r.random((60, 200)):
        x = {"repeated": x.repeat(5), "rounded": x.round(2)}.get(kind, x)
        weights = np.tile([1, 3.5], 100) if kind == "weighted" else None
        called.append(len(supported_modes(L1KDE(x, weights=weights).fit(bw=0.02)._fit)) > 1)
    assert np.mean(called) <= 0.1


def test_two_normals_are_told_apart_and_placed():
    r = default_rng(1)
    frames = [L1KDE(two_normals(r)).fit().modes(test=True) for _ in range(30)]
    found = [frame for frame in frames if (frame.pvalue <= 0.05).tolist() == [True, True]]
    assert len(found) >= 27
    lower, upper = np.array([frame[["ci_lower", "ci_upper"]] for frame in found]).transpose(2, 0, 1)
    assert np.mean((lower < [0, 4]) & (upper > [0, 4])) > 0.88
    assert np.mean(upper - lower) < 1.6


def test_favouring_large_windows_gains_power(monkeypatch):
    r = default_rng(2)
    fits = [L1KDE(two_normals(r, 150)).fit(bw=0.5)._fit for _ in range(100)]
    monkeypatch.setattr(valleys, "_by_chance", valleys.lru_cache(valleys._by_chance.__wrapped__))
    with_rule = sum(len(supported_modes(fit)) > 1 for fit in fits)
    monkeypatch.setattr(valleys, "_PRICE", 0)
    valleys._by_chance.cache_clear()
    assert sum(len(supported_modes(fit)) > 1 for fit in fits) < with_rule - 5


def test_a_small_far_cluster_of_a_large_sample_is_real():
    r = default_rng(3)
    x = np.r_[r.normal(size=50_000), r.normal(7, 0.3, 400)]
    assert supported_modes(L1KDE(x).fit()._fit) == pytest.approx([0, 7], abs=0.15)


def test_the_summary_lists_only_supported_modes():
    res = L1KDE(default_rng(4).normal(size=200)).fit(bw=0.1)
    line = next(line for line in str(res).splitlines() if line.startswith("Modes:"))
    assert len(res.modes()) > 2
    assert len(line.split()) == 2
    assert f"{len(res.modes()) - 1} more bump(s)" in str(res)


def test_a_flat_curve_has_no_mode_to_list():
    assert "none, since the curve is flat" in str(L1KDE(default_rng(0).random(3000)).fit())


def test_discrete_data_and_tiny_samples():
    assert L1KDE([0, 1] * 30).fit().modes(test=True).empty
    assert L1KDE([0, 0.1, 9, 9.1]).fit(bw=0.1).modes(test=True).pvalue.max() == 1
