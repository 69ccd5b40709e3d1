"""Sliding sums and the model at an edge, against their plain forms."""

import numpy as np
import pytest

from pyl1kde._estimate import max_entropy
from pyl1kde._estimate.correlation import correlate
from pyl1kde._estimate.kernels import GAUSSIAN
from pyl1kde._estimate.smoothing import reflected_sums, smooth


@pytest.mark.parametrize(("size", "radius"), [(9, 30), (200, 20), (1536, 5), (9001, 130)])
@pytest.mark.parametrize(("before", "after"), [(0, 0), (3, 0), (4, 2)])
def test_sliding_sums_in_one_block_or_many(size, radius, before, after):
    r = np.random.default_rng(0)
    masses, taps = r.random((2, size)), r.random((3, 2 * radius + 1))
    sums = np.array([[np.correlate(np.pad(m, radius), t) for m in masses] for t in taps])
    assert np.allclose(correlate(masses, taps, before, after), sums[..., before : size - after])


@pytest.mark.parametrize("width", [2.0, 7.0, 90.0])
def test_a_kernel_folds_back_between_two_edges_as_often_as_it_reaches(width):
    masses, nodes = np.random.default_rng(1).random(20), np.arange(20)
    images = np.array([nodes, -nodes]) + 38 * np.arange(-40, 41)[:, None, None]
    direct = GAUSSIAN.pdf((nodes[:, None, None, None] - images) / width).sum((1, 2)) @ masses
    found = reflected_sums(masses[None], np.array([width]), GAUSSIAN, 8.0, (True, True))
    assert found[0, 0] == pytest.approx(direct / width)


@pytest.mark.parametrize("closed", [(True, False), (False, True), (True, True)])
def test_an_edge_is_left_out_only_where_it_sways_nothing(closed, monkeypatch):
    masses = np.random.default_rng(2).poisson(0.2, (2, 5000)) / 1000
    options = {"kernel": GAUSSIAN, "reach": 8.0, "degree": 2, "count": 1000, "closed": closed}
    picked = smooth(masses, np.array([3.0, 40.0]), **options)
    monkeypatch.setattr(max_entropy, "_MANY_NODES", np.inf)
    whole = smooth(masses, np.array([3.0, 40.0]), **options)
    assert np.abs(picked - whole).max() < 1e-5 * whole.max()
