"""The fast sums of a joint fit against direct ones, and combinations of atoms that no row has."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from pyl1kde import L1KDE, load
from pyl1kde._estimate.joint.quadratics import inverted
from pyl1kde._select.joint.torus import convolved
from pyl1kde.r._check.joint import check_joint
from pyl1kde.sklearn import L1Density


def test_a_stack_is_inverted():
    roots = np.random.default_rng(0).normal(size=(5, 8, 12))
    precisions, log_determinants = inverted(roots @ roots.mT)
    assert precisions.transpose(2, 0, 1) == pytest.approx(np.linalg.inv(roots @ roots.mT))
    assert log_determinants == pytest.approx(np.linalg.slogdet(roots @ roots.mT)[1])


def test_the_torus_gives_the_direct_sum():
    nodes, matrix = np.mgrid[-6:7, -6:7].reshape(2, -1), np.array([[4.0, 1], [1, 2]])
    mass = np.random.default_rng(0).dirichlet(np.ones(169))
    direct = stats.multivariate_normal(cov=matrix).pdf(nodes.T[:, None] - nodes.T) @ mass
    assert convolved(mass[None], nodes % 96, matrix[None], 96)[0, 0] == pytest.approx(direct, 1e-4)


def test_no_mirror_image_that_matters_is_left_out():
    r, matrix = np.random.default_rng(0), 0.02 + 0.1 * np.eye(3)
    x, points = np.abs(r.normal(size=(2, 900, 3)) + r.normal(size=(2, 900, 1)))
    kernel, x = stats.multivariate_normal(cov=matrix), x[:150]
    images = (points[:, None] * signs for signs in product([1, -1], repeat=3))
    direct = sum(kernel.pdf(image - x).mean(axis=1) for image in images)
    assert L1KDE(x, bounds=(0, None)).fit(bw=matrix).pdf(points) == pytest.approx(direct, 1e-5)


def test_a_combination_that_no_row_has_is_possible(tmp_path):
    r = np.random.default_rng(0)
    x = np.c_[np.tile([[0, 0], [0, 1], [1, 0]], (40, 1)), r.normal(size=120)]
    res, line = L1KDE(x).fit(), np.linspace(-8, 8, 321)
    table = res.grid([[0, 1], [0, 1], line]).to_numpy().reshape(2, 2, -1).sum(axis=2) * 0.05
    assert table[1, 1] == pytest.approx(1 / 9 / 121, rel=1e-3)
    assert table.sum(axis=1) == pytest.approx([2 / 3, 1 / 3], rel=1e-4)
    assert res.rvs(200_000, rng=0)[:, :2].all(axis=1).mean() == pytest.approx(table[1, 1], rel=0.3)
    given = res.conditional({0: 1})
    assert given.marginal(0).pmf(1) == pytest.approx(table[1, 1] * 3, rel=1e-3)
    given.save(tmp_path / "fit.json")
    assert load(tmp_path / "fit.json").pdf([1, 0]) == pytest.approx(3 * res.pdf([1, 1, 0]))
    assert np.isfinite(L1Density().fit(x).score([[1, 1, 0]]))
    assert not any(L1Density(atoms=None).fit(x).results_.atoms.values())


def test_the_check_scores_the_fit(live_r):
    r = np.random.default_rng(0)
    x = r.lognormal(size=(200, 2)) * np.c_[np.ones(200), r.random(200) < 0.6]
    check = check_joint(L1KDE(x).fit()._fit, r)
    assert "the fit is better than" in check.conclusion
    assert check.frame.distance.idxmin() == "fit"
    assert check.frame.distance_se.between(1e-4, 0.1).all()
