"""The criterion in several dimensions, and the matrices that it chooses."""

import numpy as np
import pytest
from scipy import stats

from pyl1kde import L1KDE, MinimumDistance, bw_yatracos, yatracos_distances
from pyl1kde._estimate.joint.kernels import get_joint_kernel
from pyl1kde._estimate.joint.smoother import Smoother, no_edges
from pyl1kde._sample.cloud import Cloud
from pyl1kde._select.joint.tournament import distances_on_cells, distances_on_nodes
from tests.estimate.direct import box, correlated, criterion, kernel_sum
from validation.joint_densities import TUNED, l1_error

PLANE = {name: density for kind in TUNED[2].values() for name, density in kind.items()}


def candidates(x, sizes):
    return [h * h * shape for h in sizes for shape in (np.eye(x.shape[1]), np.cov(x.T))]


@pytest.mark.parametrize("kernel", ["gaussian", "biweight", "radial-epanechnikov"])
@pytest.mark.parametrize("name", ["correlated", "exponential"])
def test_the_criterion_matches_a_fine_grid(name, kernel):
    r = np.random.default_rng(0)
    train, holdout = PLANE[name].rvs(40, r), PLANE[name].rvs(100, r)
    matrices = candidates(train, (0.25, 0.8))
    exact = criterion(train, holdout, matrices, kernel)
    ours = yatracos_distances(train, holdout, matrices, kernel=kernel)
    assert ours == pytest.approx(exact, abs=0.01)


def test_quasi_monte_carlo_matches_a_grid_in_three_dimensions():
    train, holdout = np.split(correlated(80, 3), [20])
    matrices = candidates(train, (0.5, 0.9))
    exact = criterion(train, holdout, matrices, side=70)
    assert yatracos_distances(train, holdout, matrices) == pytest.approx(exact, abs=0.01)


def test_the_default_tournament_matches_direct_sums():
    """Its candidates are rough, so they agree only to within the sampling noise."""
    x, first = correlated(300), np.arange(300) < 150
    matrices = np.array([h * h * np.eye(2) for h in (0.2, 0.4, 0.8, 1.6)])
    grid, area = box([-9, -9], [9, 9], 150)
    gaps = 0
    for half in (first, ~first):
        on_grid, held = (
            np.array([kernel_sum(at, x[half], H) for H in matrices]) for at in (grid, x[~half])
        )
        gaps += area * ((on_grid[:, None] > on_grid) * on_grid[:, None]).sum(axis=-1) / 2
        gaps -= (held[:, None] > held).mean(axis=-1) / 2
    exact = np.abs(gaps).max(axis=1)
    assert np.ptp(exact) > 0.2
    smoother = Smoother(get_joint_kernel("gaussian", 2), 0, no_edges(2), rough=True)
    given = Cloud.of(x.T.copy()), [first, ~first], matrices, smoother
    assert distances_on_cells(*given, matrices[0])[0] == pytest.approx(exact, abs=0.03)
    on_nodes, _ = distances_on_nodes(*given, np.random.default_rng(0))
    assert on_nodes == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize(
    ("name", "options", "most"),
    [
        ("correlated", {"transform": None}, 1.15),
        ("tilted pair", {"transform": None}, 0.8),
        ("lognormal", {}, 0.3),
        ("Student t3", {}, 0.7),
    ],
)
def test_the_error_beside_the_normal_reference(name, options, most):
    models = [L1KDE(PLANE[name].rvs(1000, np.random.default_rng(seed))) for seed in range(3)]

    def error(**given):
        return np.mean([l1_error(m.fit(**given).logpdf, PLANE[name], 3000) for m in models])

    assert error(**options) < most * error(bw="hns")


def test_the_shape_follows_the_clusters_and_not_the_whole():
    x = PLANE["tilted pair"].rvs(1000, np.random.default_rng(0))
    assert np.cov(x.T)[0, 1] < 0 < bw_yatracos(x)[0, 1]


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize("transform", ["auto", None])
def test_units_and_row_order_do_not_matter(d, transform):
    x = np.exp(correlated(400, d))
    units, shift = np.array([1e6 / 7, 1, 0.003])[:d], np.array([0, 50, 0])[:d]
    res = L1KDE(x).fit(transform=transform)
    moved = L1KDE((x * units + shift)[::-1]).fit(transform=transform)
    assert moved.pdf(x * units + shift) * units.prod() == pytest.approx(res.pdf(x), rel=0.01)


def test_quasi_monte_carlo_reports_its_error():
    res = L1KDE(correlated(400, 3)).fit()
    assert 0 < res.selection.error < res.selection.noise
    assert "quasi-Monte Carlo, with standard error" in str(res)


def test_the_papers_rule_takes_the_least_distance():
    selection = L1KDE(correlated(200)).fit(bw=MinimumDistance()).selection
    assert (selection.bandwidth == selection.candidates[selection.distances.argmin()]).all()
    assert 0.1 < np.sqrt(selection.bandwidth[0, 0]) < 1.2


def test_a_far_outlier_leaves_the_bulk_alone():
    x = correlated(500)
    truth = stats.multivariate_normal(cov=0.6 + 0.4 * np.eye(2)).pdf(x)
    for transform in ("auto", None):
        res = L1KDE(np.r_[x, [[1e6, -1e6]]]).fit(transform=transform)
        assert 2 * np.maximum(1 - res.pdf(x) / truth, 0).mean() < 0.2


def test_rounded_columns_give_no_comb():
    res = L1KDE(np.round(correlated(5000) * 3)).fit()
    assert res.pdf([0.5, 0.5]) == pytest.approx(res.pdf([[0, 0], [1, 1]]).mean(), rel=0.1)
    assert "to a step of 1" in str(res)


def test_weights_enter_the_fit_by_their_ratios():
    x = np.random.default_rng(1).uniform(-4, 4, (4000, 2))
    weights = np.exp(-(x * x).sum(axis=1) / 2)
    res = L1KDE(x, weights=weights).fit()
    assert res.pdf([0, 0]) == pytest.approx(1 / (2 * np.pi), rel=0.2)
    padded = L1KDE(np.r_[x, [[99, 99]]], weights=np.r_[8 * weights, 0]).fit()
    assert padded.pdf(x[:50]) == pytest.approx(res.pdf(x[:50]), rel=1e-9)
