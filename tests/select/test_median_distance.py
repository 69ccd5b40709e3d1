import numpy as np
import pytest
from scipy.spatial.distance import pdist

from pyl1kde._select.bandwidth.paper import median_distance


@pytest.mark.parametrize("n", [2, 3, 4, 5, 200, 203])
@pytest.mark.parametrize(
    "reshape",
    [np.asarray, np.round, np.zeros_like, lambda x: 1e-100 * x, lambda x: 1.7e9 + 60 * x],
    ids=["plain", "rounded", "constant", "units", "offset"],
)
def test_median_distance_is_that_of_all_pairs(n, reshape):
    x = np.sort(reshape(np.random.default_rng(n).standard_cauchy(n)))
    expected = np.median(pdist(x[:, None], "cityblock"))
    assert median_distance(x) == pytest.approx(expected, rel=1e-8, abs=0)
