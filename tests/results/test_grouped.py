"""Fits by group."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pyl1kde import L1KDE, GroupWarning, load

R = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "income": R.lognormal(np.repeat([0, 0, 1], 150)),
        "region": np.repeat(["b", "a", "c"], 150),
        "year": np.resize([2020, 2021], 450),
        "w": R.uniform(1, 2, 450),
    },
    index=np.zeros(450, int),
)


def test_each_group_is_its_own_fit():
    fits = L1KDE.from_formula("income ~ C(region)", FRAME, weights="w").fit(transform=None)
    assert list(fits) == ["a", "b", "c"]
    rows = FRAME[FRAME.region == "c"]
    assert fits["c"].bw == L1KDE(rows.income, weights=rows.w).fit(transform=None).bw
    assert len(fits.summary().tables[1]) == 4


def test_several_grouping_columns():
    assert ("a", 2021) in L1KDE.from_formula("income ~ region + year", FRAME).fit()


def test_pairs_are_compared():
    pairs = L1KDE.from_formula("income ~ region", FRAME).fit().compare(permutations=199)
    assert (pairs.pvalue > 0.05).tolist() == [True, False, False]
    assert pairs.total_variation.tolist()[1:] == pytest.approx([0.38, 0.38], abs=0.1)


def test_tiny_groups():
    data = {"x": R.normal(size=304), "g": ["one", "two", "two", None] + ["many"] * 300}
    with pytest.warns(GroupWarning, match="'one' was not fitted"):
        fits = L1KDE.from_formula("x ~ g", data).fit()
    assert list(fits) == ["many", "two"]
    assert "one was not fitted" in str(fits)
    assert "1 missing dropped" in str(fits)
    with pytest.raises(KeyError, match="at least 2"):
        fits["one"]
    with pytest.raises(ValueError, match="no group"):
        L1KDE.from_formula("x ~ g", data, missing="raise")


def test_a_bad_option_is_an_error_and_not_a_warning():
    with pytest.raises(ValueError, match="kernel must be"):
        L1KDE.from_formula("income ~ region", FRAME).fit(kernel="gau")


@pytest.mark.parametrize(("groups", "message"), [(101, "5,050 pairs"), (50, "over all 1,225")])
def test_too_many_comparisons_are_refused(groups, message):
    fits = L1KDE.from_formula("income ~ g", FRAME.assign(g=np.arange(450) % groups)).fit(bw=1.0)
    with pytest.raises(ValueError, match=message):
        fits.compare(permutations=9999)


@pytest.mark.parametrize("option", ["bandwidth", "bounds"])
def test_an_unknown_option_is_named(option):
    with pytest.raises(TypeError, match=f"^got an unexpected keyword argument '{option}'"):
        L1KDE.from_formula("income ~ region", FRAME).fit(**{option: 1})


class TestJointGroups:
    ROWS = (
        np.random.default_rng(0).normal(size=(303, 2))
        + np.repeat([0, 5, 9], [150, 151, 2])[:, None]
    )
    FRAME = pd.DataFrame(ROWS, columns=["a", "b"]).assign(g=np.repeat(list("uvw"), [150, 151, 2]))

    @pytest.fixture(scope="class")
    @classmethod
    def fits(cls):
        with pytest.warns(GroupWarning, match="'w'"):
            return L1KDE.from_formula("a + b ~ g", cls.FRAME).fit(degree=2)

    def test_each_group_is_fitted_as_it_would_be_alone(self, fits):
        alone = L1KDE(self.FRAME[self.FRAME.g == "v"][["a", "b"]]).fit(degree=2)
        assert list(fits) == ["u", "v"]
        assert fits["v"].pdf([5, 5]) == alone.pdf([5, 5])
        assert "Median b" in str(fits)
        assert "w was not fitted" in str(fits)

    def test_they_are_saved_described_and_drawn(self, fits, tmp_path):
        fits.save(tmp_path / "fits.json")
        for back in (load(tmp_path / "fits.json"), pickle.loads(pickle.dumps(fits))):
            assert back["u"].pdf([0, 0]) == pytest.approx(fits["u"].pdf([0, 0]))
        frame = fits.describe([], resamples=50).set_index(["g", "variable", "statistic"])
        assert frame.ci_lower["v", "b", "mean"] < 5 < frame.ci_upper["v", "b", "mean"]
        found = fits.bootstrap(lambda fit: fit.marginal("a").mean, resamples=60)
        assert found.bse.tolist() == pytest.approx([150**-0.5] * 2, rel=0.35)
        ax = fits.plot(Figure().subplots())
        assert [text.get_text() for text in ax.get_legend().texts] == ["u (n = 150)", "v (n = 151)"]
