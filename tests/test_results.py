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


def test_formulas():
    def halve(x):
        return x / 2

    frame = FRAME.assign(income=FRAME.income.mask(FRAME.index < 9))
    res = L1KDE.from_formula("~ np.log(income)", frame, frame.index < 405, weights="w").fit()
    rows = FRAME.iloc[2:200]
    assert res.density.tolist() == L1KDE(np.log(rows.income), weights=rows.w).fit().density.tolist()
    assert res.predict(FRAME[:3]).tolist() == res.pdf(np.log(X[:3])).tolist()
    assert L1KDE.from_formula("income ~ 1", FRAME).endog.tolist() == X.tolist()
    assert L1KDE.from_formula("~ halve(income)", FRAME).endog.tolist() == (X / 2).tolist()
    assert L1KDE.from_formula("~ `a b`", {"a b": X}).endog_names == "a b"


@pytest.mark.parametrize("formula", ["~ wage", "~ 1", "~ (", "~ income:w"])
def test_bad_formulas(formula):
    with pytest.raises(ValueError, match="formula"):
        L1KDE.from_formula(formula, FRAME)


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
    assert res.plan.effective_size == 200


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
