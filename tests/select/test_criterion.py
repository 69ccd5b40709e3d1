from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pyl1kde._select.bandwidth.criterion import check_work, distances


def by_definition(heights, masses, held, weights):
    return np.max(
        [
            abs(masses[:, heights[i] > heights[j]].sum(axis=1) - weights[held[i] > held[j]].sum())
            for i, j in permutations(range(len(heights)), 2)
        ],
        axis=0,
    )


@pytest.mark.parametrize("batches", [1, 7])
def test_matches_the_definition_with_many_ties(batches):
    rng = np.random.default_rng(0)
    heights, held = rng.integers(3, size=(6, 9000)), rng.integers(3, size=(6, 40))
    masses = rng.random((6, 9000)) * heights
    masses /= masses.sum(axis=1, keepdims=True)
    weights = rng.dirichlet(np.ones(40))

    def split(*arrays):
        return zip(*(np.array_split(array, batches, axis=-1) for array in arrays), strict=True)

    found = distances(6, split(heights, 5 * masses), split(held, 3 * weights))
    assert_allclose(found, by_definition(heights, masses, held, weights), atol=1e-6)


def test_serves_two_dimensions_through_log_heights():
    # Of two centred normals with variances 1 and 4, the narrower is the higher on a disc.
    laws = [stats.multivariate_normal(cov=variance * np.eye(2)) for variance in (1, 4)]
    axis = np.linspace(-10, 10, 500)
    nodes = np.dstack(np.meshgrid(axis, axis)).reshape(-1, 2)
    logs = np.array([law.logpdf(nodes) for law in laws])
    held = np.array([law.logpdf([[0, 1], [1, 1], [-1, 0], [3, 3]]) for law in laws])
    on_disc = stats.chi2(2).cdf(8 / 3 * np.log(4) / np.array([1, 4]))
    found = distances(2, [(logs, np.exp(logs))], [(held, np.ones(4))])
    assert_allclose(found, abs(on_disc - 3 / 4), atol=1e-3)


def test_more_cells_allow_fewer_candidates():
    check_work(200, 10**5)
    with pytest.raises(ValueError, match=r"at most \d+ here.*got 200"):
        check_work(200, 10**7)
