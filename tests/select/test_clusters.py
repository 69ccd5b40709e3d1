"""Clusters that are smoothed separately: when they are taken, and what they gain."""

import numpy as np
import pytest
from scipy import stats

from pyl1kde import L1KDE, load
from pyl1kde._estimate.joint.clusters import Clusters
from pyl1kde._fit import joint_planning
from tests.estimate.direct import correlated
from validation.joint_densities import FURTHER, TUNED, l1_error

PLANE = TUNED[2]["normal mixtures"] | FURTHER[2]["further normal mixtures"]
X = PLANE["trimodal"].rvs(1000, np.random.default_rng(3))
FIT = L1KDE(X).fit()


def test_shares_are_bayes_rule():
    means, covariances = np.array([[0, 0], [1, 2.0]]), np.array([np.eye(2), [[2, 1], [1, 1]]])
    shares, logs = Clusters(np.array([0.3, 0.7]), means, covariances).shares(X.T)
    normals = map(stats.multivariate_normal, means, covariances)
    terms = np.array([each.pdf(X) for each in normals]) * [[0.3], [0.7]]
    assert shares == pytest.approx(terms / terms.sum(axis=0))
    assert logs == pytest.approx(np.log(terms.sum(axis=0)))


@pytest.mark.parametrize(("name", "count"), [("trimodal", 3), ("cross", 2), ("kurtotic", 2)])
def test_unlike_clusters_beat_one_matrix(name, count, monkeypatch):
    model = L1KDE(PLANE[name].rvs(1000, np.random.default_rng(3)))
    rich = model.fit()
    monkeypatch.setattr(joint_planning, "best_rival", lambda *_: None)
    errors = [l1_error(res.logpdf, PLANE[name], 2000) for res in (rich, model.fit())]
    assert errors[0] < 0.7 * errors[1]
    assert f"{count} clusters, smoothed separately" in str(rich)


@pytest.mark.parametrize("n", [40, 200, 2000])
def test_one_cluster_keeps_its_matrix(n):
    for x in (correlated(n), np.exp(correlated(n))):
        assert "smoothed separately" not in str(L1KDE(x).fit())


def test_units_order_and_an_outlier_hardly_matter():
    units = np.array([1e6 / 7, 0.003])
    moved = L1KDE((X * units)[::-1]).fit()
    assert moved.pdf(X * units) * units.prod() == pytest.approx(FIT.pdf(X), rel=1e-3)
    assert l1_error(L1KDE(np.r_[X, [[1e5, 3]]]).fit().logpdf, PLANE["trimodal"], 2000) < 0.15


def test_the_clusters_come_back_only_with_their_own_matrix(tmp_path):
    FIT.save(tmp_path / "fit.json")
    back = load(tmp_path / "fit.json")
    again = back.model.fit(bw=back.H, transform=back.transform, degree=back.degree)
    assert again.pdf(X) == pytest.approx(FIT.pdf(X), rel=1e-9)
    other = FIT.model.fit(bw=0.3, transform=FIT.transform)
    assert (other.pdf(X) == FIT.model.fit(bw=0.3, transform=tuple(FIT.transform)).pdf(X)).all()


def test_resamples_scatter_as_the_sample_mean_does():
    rng = np.random.default_rng(0)
    means = [FIT._fit.resampled(rng).marginal(0).moments[0] for _ in range(60)]
    assert np.std(means) == pytest.approx(stats.sem(X[:, 0]), rel=0.25)
    assert np.mean(means) == pytest.approx(FIT.marginal(0).mean, abs=0.015)
