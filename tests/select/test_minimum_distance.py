import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import pdist

from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde.distances import yatracos_distances
from tests.select.brute_force import grid_edges, in_sets, log_heights

THEOREM = MinimumDistance.theorem()
X = np.random.default_rng(0).normal(size=200)


def select(x, selector=THEOREM, weights=None, seed=0):
    sample = Sample.from_data(x, weights)
    selection = selector.select(sample, get_kernel(selector.kernel), np.random.default_rng(seed))
    return selection, sample.subset(np.delete(np.arange(len(sample)), selection.held_out))


def test_follows_the_paper_step_by_step():
    selection, train = select(X, MinimumDistance(m=64, a=0.01, b=3, c=8))
    holdout = np.setdiff1d(X, train.values)
    median, ratio = np.median(pdist(train.values[:, None])), 1 + 8 / np.sqrt(200)
    candidates = selection.candidates
    assert (len(train), len(holdout)) == (136, 64)
    assert_allclose(candidates, 0.01 * median * ratio ** np.arange(len(candidates)))
    assert candidates[-1] <= 3 * median < candidates[-1] * ratio
    distances = yatracos_distances(train.values, holdout, candidates, "epanechnikov")
    assert_array_equal(selection.distances, distances)
    assert selection.bandwidth == candidates[distances.argmin()]
    assert selection.noise == 1 / 16
    assert selection.notes == ()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "law", [stats.norm(), stats.cauchy(), stats.uniform()], ids=lambda law: law.dist.name
)
def test_lemma_2(law, seed):
    x = law.rvs(1060, random_state=seed)
    selection, train = select(x, MinimumDistance(m=1000, a=0.003, b=100, c=50), seed=seed)
    setting = train.values, selection.candidates, "epanechnikov"
    edges = np.r_[-1e12, grid_edges(*setting, 20), 1e12]
    logs, truth = log_heights(*setting, (edges[:-1] + edges[1:]) / 2), np.diff(law.cdf(edges))
    errors = abs(np.exp(logs) * np.diff(edges) - truth).sum(axis=1)
    shares = in_sets(log_heights(*setting, np.setdiff1d(x, train.values))).mean(axis=1)
    bound = 3 * errors.min() + 4 * abs(in_sets(logs) @ truth - shares).max()
    assert errors[selection.candidates == selection.bandwidth].item() <= bound
    assert errors.max() > bound, "every candidate meets the bound, so this case shows nothing"


def test_the_preset_holds_out_few_points_but_enough():
    n = 10.0 ** np.arange(6, 100, 6)
    m = np.array([THEOREM.holdout_size(int(size)) for size in n], dtype=float)
    share, surplus = m / n, m / (n**0.8 * np.log(n))
    assert (np.diff(share) < 0).all()
    assert share[-1] < 1e-6
    assert (np.diff(surplus) > 0).all()
    assert surplus[-1] > 1e6


@pytest.mark.parametrize("n", [100, 10_000, 187_000])
def test_the_preset_grid_meets_the_conditions(n):
    grid, ratio = THEOREM.grid(n), 1 + 30 / np.sqrt(n)
    assert n * grid[0] == pytest.approx(1 / np.log(n))
    assert grid[-1] <= np.log(n) < grid[-1] * ratio
    assert_allclose(grid[1:] / grid[:-1], ratio)


def test_refit_changes_only_the_sample():
    (first, train), (second, whole) = select(X), select(X, MinimumDistance(refit=True))
    assert first.bandwidth == second.bandwidth
    assert len(train) == 200 - THEOREM.holdout_size(200)
    assert_array_equal(whole.values, np.sort(X))


def test_ties_go_to_the_smallest_unless_asked():
    # No kernel reaches the held-out point, so all are wholly wrong.
    selector = MinimumDistance(a=1e-10, b=0.1, c=10, kernel="rectangular")
    x = np.r_[0.0, 1.0]
    smallest, largest = (select(x, replace(selector, ties=t))[0] for t in ("smallest", "largest"))
    assert_allclose(smallest.distances, 1, atol=1e-6)
    assert smallest.bandwidth == smallest.candidates[0] < largest.candidates[-1]
    assert largest.bandwidth == largest.candidates[-1]


def test_the_split_is_random_by_rank():
    selection, train = select(X)
    moved, moved_train = select(1.7e9 + 60 * X[::-1])
    assert_array_equal(moved_train.values, 1.7e9 + 60 * train.values)
    assert moved.bandwidth == pytest.approx(60 * selection.bandwidth, rel=1e-6)
    assert not np.array_equal(select(X, seed=1)[1].values, train.values)
    assert stats.ks_2samp(train.values, np.setdiff1d(X, train.values)).pvalue > 0.01


def test_weights_steer_the_choice():
    u = np.random.default_rng(0).uniform(-5, 5, 2000)
    selector = MinimumDistance(a=0.003, b=1)
    plain, _ = select(u, selector)
    weighted, train = select(u, selector, np.exp(-(u**2) / 0.08))
    assert weighted.bandwidth < 0.2 < weighted.candidates[-1]
    assert weighted.noise > 2 * plain.noise
    assert weighted.distances[-1] > 0.6 > plain.distances[-1]
    assert train.weights.sum() == pytest.approx(1)
    assert "does not cover weighted" in weighted.notes[0]


@pytest.mark.parametrize("n", range(2, 11))
def test_tiny_samples(n):
    selection, train = select(X[:n])
    assert 0 < selection.bandwidth < np.inf
    assert 0 < len(train) < n


@pytest.mark.parametrize("others", [1, 10])
def test_heavy_ties(others):
    x = np.r_[np.full(90, 6.0), X[:others]]
    selection, _ = select(x)
    assert "median distance between training points is 0" in selection.notes[0]
    assert 1e9 * select(1e-9 * x)[0].bandwidth == pytest.approx(selection.bandwidth)
    assert selection.bandwidth > 0


@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({"kernel": "gaussian"}, "gaussian is not one"),
        ({"kernel": "rectangular"}, "rectangular is not one"),
        ({"a": 2, "b": 30}, "lower end"),
        ({"a": 1e-3, "b": 0.02}, "upper end"),
        ({"a": 1, "b": 1}, "only one bandwidth"),
    ],
)
def test_notes(fields, note):
    assert note in " ".join(select(X, MinimumDistance(**fields))[0].notes)


def test_is_frozen_and_picklable():
    selector = MinimumDistance(m=5, refit=True)
    assert pickle.loads(pickle.dumps(selector)) == selector
    with pytest.raises(FrozenInstanceError):
        selector.m = 6


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"m": 0}, ValueError, "m must be positive"),
        ({"m": 0.5}, TypeError, "m must be a whole number"),
        ({"m": True}, TypeError, "m must be a whole number"),
        ({"m": 200}, ValueError, "m must leave some of the 200 points"),
        ({"a": -1}, ValueError, "a must be positive"),
        ({"b": np.inf}, ValueError, "b must be positive and finite"),
        ({"a": 2, "b": 1}, ValueError, "a must not exceed b"),
        ({"a": 100}, ValueError, "a must not exceed b"),
        ({"c": "30"}, TypeError, "c must be a positive number"),
        ({"c": 1e-12}, ValueError, "at most 256 can be compared; raise c"),
        ({"ties": "first"}, ValueError, "ties must be"),
        ({"refit": "no"}, TypeError, "refit must be True or False"),
        ({"kernel": "epa"}, ValueError, "kernel must be one of"),
    ],
)
def test_bad_fields(fields, error, message):
    with pytest.raises(error, match=message):
        select(X, MinimumDistance(**fields))


def test_refuses_too_many_points_and_counts():
    with pytest.raises(ValueError, match="n=1000000, and at most 256"):
        select(np.arange(1e6))
    counted = Sample(np.arange(2.0), np.full(2, 0.5), np.full(2, 9))
    with pytest.raises(ValueError, match="holds counts"):
        THEOREM.select(counted, get_kernel("epanechnikov"), np.random.default_rng(0))
