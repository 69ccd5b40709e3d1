import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyl1kde._estimate.kernels import GAUSSIAN, KERNELS
from pyl1kde._sample.sample import Sample
from pyl1kde._select.bandwidth.heights import heights
from tests.select.brute_force import log_heights


@pytest.mark.parametrize("kernel", KERNELS)
def test_heights_are_the_direct_sum(kernel):
    rng = np.random.default_rng(0)
    sample = Sample.from_data(rng.standard_cauchy(200), rng.random(200))
    points = np.sort(np.r_[3 * rng.normal(size=500), sample.values])
    bandwidths = np.geomspace(1e-3, 1e3, 7)
    found = heights(sample, KERNELS[kernel], bandwidths, points)
    exact = np.exp(log_heights(sample.values, bandwidths, kernel, points, sample.weights))
    assert_allclose(np.maximum(found, 0), exact, rtol=2e-7, atol=1e-10)
    assert_array_equal(found == 0, (exact == 0) & KERNELS[kernel].compact)


def test_gaussian_estimates_keep_their_order_far_into_the_tails():
    values = np.array([0.0, 0.3, 0.35])
    points, bandwidths = np.geomspace(0.01, 1e4, 5000), np.array([0.5, 1, 1.001, 1.1, 30])
    found = heights(Sample(values), GAUSSIAN, bandwidths, points)
    exact = log_heights(values, bandwidths, "gaussian", points)
    assert_array_equal(found[:, None] > found, exact[:, None] > exact)
