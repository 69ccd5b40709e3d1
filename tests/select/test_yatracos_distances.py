import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import erf

from pyl1kde._estimate.kernels import KERNELS
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth import cells
from pyl1kde.distances import yatracos_distances
from tests.select.brute_force import brute_force

BAR = 0.003
DRAWS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "cauchy": lambda rng, n: rng.standard_cauchy(n),
    "outlier": lambda rng, n: np.r_[rng.normal(size=n - 1), 1e6 * rng.choice([-1, 1])],
}


def halves(name, n, seed=0):
    rng = np.random.default_rng(seed)
    return DRAWS[name](rng, n), DRAWS[name](rng, n)


def assert_near_brute_force(train, holdout, bandwidths, kernel, per_bandwidth):
    expected = brute_force(train, holdout, bandwidths, kernel, per_bandwidth)
    assert_allclose(yatracos_distances(train, holdout, bandwidths, kernel), expected, atol=BAR)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", DRAWS)
def test_small_samples_with_widely_spread_bandwidths(name, kernel):
    assert_near_brute_force(*halves(name, 20), np.geomspace(1e-3, 1e5, 7), kernel, 150)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "rectangular"])
@pytest.mark.parametrize("name", DRAWS)
def test_larger_samples_with_close_bandwidths(name, kernel):
    bandwidths = np.array([0.05, 0.2, 0.22, 0.4, 1.0])
    assert_near_brute_force(*halves(name, 200), bandwidths, kernel, 60)


@pytest.mark.parametrize("kernel", KERNELS)
def test_one_point_each(kernel):
    assert_near_brute_force(np.zeros(1), np.array([0.7]), np.array([0.1, 1, 3]), kernel, 2000)


def test_cells_do_not_fall_into_step_with_rounded_data():
    # Kernels about whole numbers never meet, so 4096 points are as one.
    train, bandwidths = np.arange(4096.0), np.array([1 / 64, 1 / 32, 1 / 8])
    expected = brute_force(np.zeros(1), np.array([0.03]), bandwidths, "epanechnikov", 2000)
    found = yatracos_distances(train, train + 0.03, bandwidths, "epanechnikov")
    assert_allclose(found, expected, atol=BAR)


def test_many_points_need_no_finer_cells(monkeypatch):
    arguments = *halves("cauchy", 10_000), np.geomspace(1e-5, 10, 8), "epanechnikov"
    found = yatracos_distances(*arguments)
    monkeypatch.setattr(cells, "_FINENESS", 1500)
    assert_allclose(found, yatracos_distances(*arguments), atol=BAR)


def test_far_from_the_data_the_wider_gaussian_wins():
    # The narrower is the higher where |x| < sqrt(8 log(2) / 3), which holds half the points.
    expected = erf(np.sqrt(8 * np.log(2) / 3) / np.array([1, 2]) / np.sqrt(2))
    assert_allclose(yatracos_distances([0], [0, 1e6], [1, 2]), abs(expected - 0.5), atol=1e-3)


def test_where_compact_kernels_are_both_zero_a_point_is_in_neither_set():
    assert_allclose(
        yatracos_distances([0], [0, 1e6], [1, 4], "rectangular"), [0.5, 0.75], atol=1e-3
    )


def test_equal_step_functions_are_in_neither_set():
    assert_near_brute_force(*halves("normal", 20), np.array([0.1, 0.2, 0.3]), "rectangular", 400)


@pytest.mark.parametrize("kernel", ["gaussian", "biweight"])
def test_weights_enter_both_sides(kernel):
    rng = np.random.default_rng(0)
    train, held = (Sample.from_data(x, rng.random(30) ** 4) for x in halves("normal", 30))
    bandwidths = np.array([0.03, 0.1, 0.4, 2])
    expected = brute_force(
        train.values, held.values, bandwidths, kernel, 200, train.weights, held.weights
    )
    found = cells.line_distances(train, held, bandwidths, KERNELS[kernel])
    assert_allclose(found, expected, atol=BAR)


@pytest.mark.parametrize(("shift", "unit"), [(1.7e9, 60), (0, 1e-9), (0, 1e-300), (-1e300, 1e295)])
def test_offsets_and_units_change_nothing(shift, unit):
    train, holdout = halves("normal", 50)
    bandwidths = np.array([0.003, 0.1, 0.5, 7])
    moved = yatracos_distances(shift + unit * train, shift + unit * holdout, unit * bandwidths)
    assert_allclose(moved, yatracos_distances(train, holdout, bandwidths), atol=1e-3)


def test_an_outlier_may_be_any_distance_away():
    train, holdout = halves("normal", 20)
    near, far = (yatracos_distances(np.r_[train, x], holdout, [0.1, 1]) for x in (-1e3, -1e300))
    assert_allclose(near, far, atol=1e-3)


def test_bandwidths_may_be_unsorted_repeated_or_alone():
    train, holdout = halves("normal", 20)
    ascending = yatracos_distances(train, holdout, [0.1, 0.5, 2])
    mixed = yatracos_distances(train, holdout, [2, 0.1, 2, 0.5])
    assert_array_equal(mixed, ascending[[2, 0, 2, 1]])
    assert_array_equal(yatracos_distances(train, holdout, [0.5]), [0])
    assert_array_equal(yatracos_distances(train, holdout, 0.5), [0])


def test_containers_and_row_order_do_not_matter_and_data_are_untouched():
    train, holdout = halves("normal", 20)
    bandwidths = np.array([1, 0.2])
    train.flags.writeable = holdout.flags.writeable = bandwidths.flags.writeable = False
    assert_array_equal(
        yatracos_distances(train, holdout, bandwidths),
        yatracos_distances(pd.Series(train[::-1]), list(holdout), (1, 0.2)),
    )


def test_memory_is_far_below_that_of_all_pairs():
    tracemalloc.start()
    yatracos_distances(*halves("cauchy", 50_000), [0.01, 0.1, 10])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"train": []}, ValueError, "train needs at least 1 value"),
        ({"train": [1, np.nan]}, ValueError, "train has 1 missing or infinite"),
        ({"train": ["a"]}, TypeError, "train must hold real numbers"),
        ({"holdout": [np.inf]}, ValueError, "holdout has 1 missing or infinite"),
        ({"holdout": np.ones((2, 2, 2))}, ValueError, "holdout must be one column"),
        ({"bandwidths": []}, ValueError, "bandwidths needs at least 1 value"),
        ({"bandwidths": [1, 0]}, ValueError, "bandwidths must be positive; got 0"),
        ({"bandwidths": "scott"}, TypeError, "bandwidths must hold real numbers"),
        ({"bandwidths": np.arange(1, 300)}, ValueError, "at most 256.*got 299"),
        ({"bandwidths": [1e-20, 1]}, ValueError, "too far apart"),
        ({"bandwidths": [1e-300, 1e300]}, ValueError, "too far apart"),
        ({"kernel": "gau"}, ValueError, "kernel must be one of"),
    ],
)
def test_bad_input(change, error, message):
    with pytest.raises(error, match=message):
        yatracos_distances(**{"train": [0, 1], "holdout": [2], "bandwidths": [1, 2]} | change)
