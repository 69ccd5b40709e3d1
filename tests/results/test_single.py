"""The model and result objects, as a statsmodels user meets them."""

import dataclasses
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyl1kde import L1KDE, MinimumDistance

X = np.random.default_rng(0).gamma(3, size=300)
FRAME = pd.DataFrame({"income": X, "w": np.linspace(1, 2, 300)}, index=np.arange(300) * 2 + 5)


def test_labels_follow_the_input():
    res = L1KDE(FRAME.income).fit(transform="asinh")
    assert res.model.endog_names == "income"
    assert res.params.index.tolist() == ["bw", "center", "scale", "power"]
    assert res.predict().index.equals(FRAME.index)
    new = pd.Series([1.0, np.nan], index=["a", "b"])
    for method in (res.predict, res.evaluate, res.logpdf, res.cdf, res.sf, res.ppf):
        assert method(new).isna().to_dict() == {"a": False, "b": True}

    bare = L1KDE(X).fit(transform="asinh")
    assert bare.model.endog_names == "y"
    assert bare.params.tolist() == res.params.tolist()
    assert isinstance(bare.predict(), np.ndarray)


def test_shapes_are_kept():
    res = L1KDE(X).fit()
    assert type(res.pdf(1)) is type(res.cdf(np.float32(1))) is type(res.rvs()) is float
    assert res.pdf(np.ones((2, 3))).shape == res.rvs((2, 3)).shape == (2, 3)
    assert res.cdf([]).shape == (0,)


def test_llf_and_draws():
    res = L1KDE(X).fit()
    assert res.llf == pytest.approx(res.logpdf(X).sum())
    assert stats.kstest(res.rvs(20_000, rng=0), res.cdf).pvalue > 0.01
    assert res.rvs(3, rng=1).tolist() == res.rvs(3, rng=np.random.default_rng(1)).tolist()


def test_a_result_cannot_be_changed():
    x = X.copy()
    res = L1KDE(x).fit()
    x[:] = 0
    assert res.model.endog.tolist() == X.tolist()
    with pytest.raises(dataclasses.FrozenInstanceError):
        res.bw = 1
    for array in (res.support, res.density, res.model.endog, res.selection.distances):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_only_the_ratios_of_weights_matter_and_zero_drops_a_row():
    weights = np.random.default_rng(1).exponential(size=300)
    res = L1KDE(X, weights=weights).fit()
    assert L1KDE(X, weights=weights * 1e-200).fit().density == pytest.approx(res.density)
    padded = L1KDE(np.r_[X, -50], weights=np.r_[weights, 0], bounds=(-1, None))
    assert padded.fit().pdf(X) == pytest.approx(
        L1KDE(X, weights=weights, bounds=(-1, None)).fit().pdf(X)
    )
    assert padded.nobs == 300
    assert (
        L1KDE(X, weights=np.full(300, 7)).fit().density.tolist() == L1KDE(X).fit().density.tolist()
    )


def test_a_given_bandwidth_takes_ties_as_they_are():
    x = np.r_[np.zeros(300), X]
    res = L1KDE(x).fit(bw=0.1)
    assert not res.atoms
    assert res.pdf(0) == pytest.approx(0.5 * stats.norm.pdf(0) / 0.1, rel=1e-3)


def test_the_user_can_overrule_the_atoms():
    x = np.random.default_rng(2).poisson(9, 500)
    assert not L1KDE(x).fit().atoms
    assert len(L1KDE(x).fit(atoms="all").atoms) == len(set(x))
    assert L1KDE(x).fit(atoms=[9]).atoms == pytest.approx({9: np.mean(x == 9)})
    spiked = L1KDE(np.r_[np.zeros(300), X]).fit(atoms=None)
    assert not spiked.atoms
    assert spiked.cdf(1.0) > 0.3


@pytest.mark.parametrize("kind", ["continuous", "rounded", "resampled"])
def test_false_atoms_are_rare(kind):
    r, false = np.random.default_rng(3), 0
    for _ in range(200):
        x = r.normal(size=int(10 ** r.uniform(1.5, 3.5)))
        tied = {
            "continuous": x,
            "rounded": np.round(x * r.uniform(3, 30)),
            "resampled": r.choice(x, len(x)),
        }
        false += bool(L1KDE(tied[kind]).fit(transform=None).atoms)
    assert false < 4


def test_the_papers_rule_says_how_many_points_it_used():
    res = L1KDE(X).fit(bw=MinimumDistance(m=100, c=5))
    assert res.kernel == "epanechnikov"
    assert "Estimated from:" in str(res)
    assert res._fit.plan.effective_size == 200


@pytest.mark.parametrize(
    "options",
    [
        {"bw": -1},
        {"bw": np.nan},
        {"bw": "scott"},
        {"bw": None},
        {"bw": lambda x: 0},
        {"kernel": "gau"},
        {"degree": 1},
        {"degree": 2, "kernel": "cosine"},
        {"degree": 2, "bw": MinimumDistance(kernel="gaussian")},
        {"adjust": 0},
        {"atoms": "some"},
        {"atoms": [-5]},
        {"rng": -1},
        {"transform": np.log},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        L1KDE(X).fit(**options)


@pytest.mark.parametrize("options", [{"bounds": 0}, {"bounds": (9, 0)}, {"missing": "none"}])
def test_bad_model_options_are_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        L1KDE(X, **options)


def test_bad_queries():
    res = L1KDE(X).fit()
    with pytest.raises(ValueError, match="between 0 and 1"):
        res.ppf([0.5, 1.5])
    with pytest.raises(TypeError, match="real numbers"):
        res.pdf("1")
    with pytest.raises(ValueError, match="size"):
        res.rvs(-1)


def test_a_fit_loads_only_numpy():
    script = (
        "import sys, pyl1kde; pyl1kde.L1KDE([i ** 1.5 for i in range(99)]).fit().density;"
        "print([m for m in ('scipy', 'pandas', 'statsmodels', 'matplotlib') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("weights", [None, np.r_[0, np.linspace(1, 3, 399)]])
def test_loglikeobs_scores_atoms_by_their_mass_and_sums_to_llf(weights):
    x = pd.Series(np.r_[-1, X[1:], np.zeros(100)], index=np.arange(400) + 7)
    res = L1KDE(x, weights=weights).fit()
    assert res.loglikeobs().index.equals(x.index)
    assert res.loglikeobs().sum() == pytest.approx(res.llf)
    assert res.loglikeobs([0, 2]) == pytest.approx([np.log(res.atoms[0]), res.logpdf(2)])
    assert res.loglikeobs(x).max() == res.loglikeobs(0.0)

    joint = L1KDE(np.c_[x, np.sqrt(np.arange(400))], weights=weights).fit()
    assert joint.loglikeobs().sum() == pytest.approx(joint.llf)
    assert joint.loglikeobs([[1, 9]]) == joint.logpdf([1, 9])


def test_pmf():
    res = L1KDE([0, 0, 0, 1]).fit(atoms="all")
    np.testing.assert_array_equal(res.pmf([0, 1, 0.5, -np.inf, np.nan]), [0.75, 0.25, 0, 0, np.nan])
    assert L1KDE(X).fit().pmf(X[0]) == 0


def test_absurd_work_is_refused():
    res = L1KDE(X).fit()
    with pytest.raises(ValueError, match="resamples must be at most 100,000"):
        res.get_prediction([1], resamples=10**8)
    with pytest.raises(ValueError, match="permutations must be at most 1,000,000"):
        res.compare(res, permutations=10**9)
