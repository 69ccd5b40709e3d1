"""L1Density, in scikit-learn's own checks and beside KernelDensity."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from pyl1kde import L1KDE
from pyl1kde.sklearn import L1Density, PlainEstimateWarning

R = np.random.default_rng(0)
X, W = R.lognormal(size=(400, 2)), R.exponential(size=400)
NORMAL = R.normal(size=(400, 12))
KERNELS = ["gaussian", "tophat", "epanechnikov", "linear", "cosine", "exponential"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", [L1Density(), L1Density(bandwidth=0.5)], ids=repr)
def test_scikit_learns_checks(estimator):
    results = estimator_checks.check_estimator(estimator)
    assert sum(result["status"] == "passed" for result in results) > 40
    estimator_checks.check_dataframe_column_names_consistency("L1Density", estimator)


@pytest.mark.parametrize("d", [1, 2])
def test_the_default_is_the_whole_fit(d):
    estimator = L1Density().fit(X[:, :d], sample_weight=W)
    res = L1KDE(X[:, :d], weights=W).fit()
    assert estimator.score_samples(X[:, :d]) == pytest.approx(np.ravel(res.logpdf(X[:, :d])))
    assert estimator.bandwidth_ == pytest.approx(res.bw)
    draws = estimator.sample(2000, random_state=1)
    assert draws.tolist() == pickle.loads(pickle.dumps(estimator)).sample(2000, 1).tolist()
    assert (draws.shape, estimator.sample().shape) == ((2000, d), (1, d))
    assert stats.kstest(draws[:, 0], (res if d == 1 else res.marginal(0)).cdf).pvalue > 0.01


def test_an_atom_scores_its_mass():
    rows = np.r_[np.zeros(100), X[:, 0]][:, None]
    estimator = L1Density().fit(rows)
    assert estimator.score_samples([[0.0]]) == pytest.approx(np.log(0.2))
    assert estimator.score(rows) == pytest.approx(estimator.results_.llf)
    assert np.mean(estimator.sample(4000, 0) == 0) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("d", "bandwidth"), [(1, 0.6), (1, "scott"), (3, "silverman"), (12, 2.0)])
def test_a_given_bandwidth_is_kernel_densitys(kernel, d, bandwidth):
    if (kernel, d) == ("cosine", 12):
        d = 9  # KernelDensity's constant for this kernel is NaN in 12 dimensions.
    rows, options = NORMAL[:, :d], {"bandwidth": bandwidth, "kernel": kernel}
    ours, theirs = (k(**options).fit(rows, sample_weight=W) for k in (L1Density, KernelDensity))
    expected = np.exp(theirs.score_samples(rows))
    errors = np.abs(np.exp(ours.score_samples(rows)) - expected) / expected.max()
    assert errors.mean() < 2e-3
    assert ours.bandwidth_ == pytest.approx(theirs.bandwidth_)


@pytest.mark.parametrize("rows", [np.c_[X, np.ones(400)], np.c_[X, X.sum(axis=1)], X[:1]])
def test_a_given_bandwidth_takes_any_table(rows):
    ours, theirs = (kind(bandwidth=0.5).fit(rows) for kind in (L1Density, KernelDensity))
    assert ours.score_samples(rows + 0.1) == pytest.approx(theirs.score_samples(rows + 0.1))


def test_a_constant_column_is_an_atom():
    table = pd.DataFrame({"c": 7.0, "a": X[:, 0], "b": X[:, 1]})
    estimator = L1Density(bounds={"b": (0, 99)}).fit(table)
    alone = L1KDE(table[["a", "b"]], bounds={"b": (0, 99)}).fit()
    assert estimator.score(table) == pytest.approx(alone.llf)
    assert estimator.score_samples(table.assign(c=8)).max() == -np.inf
    assert estimator.sample(3, 0)[:, 0].tolist() == [7, 7, 7]
    assert estimator.feature_names_in_.tolist() == ["c", "a", "b"]
    assert estimator.results_.model.endog_names == ["a", "b"]


def test_a_wide_table_gets_the_likeliest_plain_estimate_in_any_units():
    train, test, units = NORMAL[:300], NORMAL[300:], 10.0 ** np.arange(-6, 6)
    with pytest.warns(PlainEstimateWarning, match="X has 12 columns"):
        score = L1Density().fit(train * units).score(test * units) + 100 * np.log(units).sum()
    best = max(KernelDensity(bandwidth=h).fit(train).score(test) for h in np.arange(0.4, 1.2, 0.05))
    assert score == pytest.approx(best, rel=0.005)


def test_collinear_columns_warn_unless_an_option_cannot_be_kept():
    rows = np.c_[X, X.sum(axis=1)]
    with pytest.warns(PlainEstimateWarning, match="collinear"):
        assert np.isfinite(L1Density().fit(rows).score(rows + 0.01))
    with pytest.raises(ValueError, match="collinear"):
        L1Density(transformation="log").fit(rows)


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), L1Density())
    table = pd.DataFrame({"a": X[:, 0]})
    grid = {"l1density__bandwidth": [0.001, "yatracos", 5]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(table)
    assert search.best_params_ == {"l1density__bandwidth": "yatracos"}
    assert search.best_estimator_[-1].feature_names_in_.tolist() == ["a"]
    assert search.score_samples(table).shape == (400,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "box"}, "kernel must be one of gaussian, tophat"),
        ({"kernel": "exponential"}, "needs a number as bandwidth"),
        ({"bandwidth": -1}, "bandwidth must be positive"),
        ({"bandwidth": "wide"}, "bandwidth must be"),
        ({"bounds": (1, 2)}, "outside bounds"),
        ({"atoms": [0]}, "atoms must be"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        L1Density(**options).fit(X)


def test_each_of_many_columns_gets_its_own_width():
    rows = np.c_[NORMAL[:, :9], np.sign(NORMAL[:, 9])]
    with pytest.warns(PlainEstimateWarning):
        widths = L1Density().fit(rows).bandwidth_
    assert 0.01 < widths[-1] < 0.2 < widths[:-1].min()
