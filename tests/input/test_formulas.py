"""Formulas, on the data and on new rows."""

import numpy as np
import pandas as pd
import pytest

from pyl1kde import L1KDE, load

R = np.random.default_rng(0)
X, Y = R.lognormal(size=300), np.r_[np.full(50, np.nan), R.normal(size=250)]
FRAME = pd.DataFrame(
    {"x": X, "y": Y, "g": np.resize(["a", "b"], 300), "w": np.linspace(1, 2, 300)},
    index=np.arange(300) * 2 + 5,
)
NEW = pd.DataFrame({"x": [3.0, np.nan]}, index=["p", "q"])


def sizes(formula, data=FRAME):
    return {key: model.nobs for key, model in L1KDE.from_formula(formula, data).models.items()}


def test_subset_weights_and_names():
    frame = FRAME.assign(x=FRAME.x.mask(FRAME.index < 9))
    res = L1KDE.from_formula("~ np.log(x)", frame, frame.index < 405, weights="w").fit()
    rows = FRAME.iloc[2:200]
    assert res.density.tolist() == L1KDE(np.log(rows.x), weights=rows.w).fit().density.tolist()
    assert res.predict(FRAME[:3]).tolist() == res.pdf(np.log(X[:3])).tolist()
    assert L1KDE.from_formula("x ~ 1", FRAME).endog.tolist() == X.tolist()
    assert L1KDE.from_formula("~ `a b`", {"a b": X}).endog_names == "a b"


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("~ wage", "names 'wage'"),
        ("~ log(wage)", "wage"),
        ("~ 1", "must name a variable"),
        ("~ (", "cannot be parsed"),
        ("~ x:w", "join terms with"),
        ("x ~ g | w", "join terms with"),
        ("~ x | w", "join terms with"),
        ("~ np.mean(x)", "one value for each row"),
        ("~ bs(x, df=4)", "one value for each row"),
    ],
)
def test_bad_formulas(formula, message):
    with pytest.raises((TypeError, ValueError), match=f"formula.*{message}"):
        L1KDE.from_formula(formula, FRAME)


def test_groups_and_marginals_predict_through_the_formula():
    group = L1KDE.from_formula("np.log(x) ~ g", FRAME).fit()["a"]
    marginal = L1KDE.from_formula("~ np.log(x) + w", FRAME).fit().marginal(0)
    for res in (group, marginal):
        pd.testing.assert_series_equal(res.predict(NEW), res.pdf(np.log(NEW.x)), check_names=False)


@pytest.mark.parametrize("formula", ["~ np.log(x)", "~ np.log(x) + w"])
def test_a_loaded_fit_does_not_skip_its_formula(formula, tmp_path):
    res = L1KDE.from_formula(formula, FRAME).fit()
    res.save(tmp_path / "fit.json")
    back = load(tmp_path / "fit.json")
    with pytest.raises(ValueError, match="without its formula"):
        back.predict(FRAME[["x", "w"] if "w" in formula else ["x"]])
    assert back.predict(res.model.endog) == pytest.approx(res.predict().to_numpy())


def test_the_callers_names_are_kept_as_they_were():
    log, shift = np.log10, 1.0
    res = L1KDE.from_formula("~ log(x + shift)", FRAME).fit()
    expected, shift = res.pdf(log(3 + shift)), 100.0
    assert res.predict(NEW)["p"] == expected


def test_the_callers_arrays_are_columns():
    z = np.arange(300.0)
    assert L1KDE.from_formula("~ z", FRAME, z < 9).endog.tolist() == z[:9].tolist()
    assert L1KDE.from_formula("~ I(y * z)", FRAME).endog.tolist() == (Y * z)[50:].tolist()
    z = FRAME.w[::-1]
    with pytest.raises(ValueError, match="z has another index"):
        L1KDE.from_formula("~ I(y * z)", FRAME)


@pytest.mark.parametrize("term", ["scale(y)", "scale(`y 2`)", "scale(Q('y 2'))"])
def test_what_a_term_learned_is_reused(term):
    data = FRAME.assign(**{"y 2": Y})
    res = L1KDE.from_formula(f"~ {term}", data).fit()
    assert res.model.endog == pytest.approx((Y[50:] - Y[50:].mean()) / Y[50:].std(ddof=1))
    assert res.predict(data[50:53]).tolist() == res.predict()[:3].tolist()


@pytest.mark.parametrize(
    "term",
    [
        "I(y > 0)",
        "I(y > np.median(y))",
        "np.where(y > 0, 'up', 'down')",
        "pd.qcut(y, 2)",
        "pd.qcut(y, 2, labels=False)",
        "C(y > 0)",
    ],
)
def test_a_row_with_a_missing_value_is_in_no_group(term):
    found = sizes(f"x ~ {term}")
    assert (len(found), sum(found.values())) == (2, 250)
    with pytest.raises(ValueError, match="50 row"):
        L1KDE.from_formula(f"x ~ {term}", FRAME, missing="raise")


def test_a_term_may_handle_missing_values_itself():
    assert sizes("x ~ y.isna()") == {False: 250, True: 50}
    assert L1KDE.from_formula("~ y.fillna(0)", FRAME).nobs == 300


def test_categories():
    assert sizes("x ~ C(g, Treatment('b'))") == {"a": 150, "b": 150}
    assert list(sizes("x ~ C(g, levels=['b', 'a'])")) == ["b", "a"]
    assert sizes("x ~ C(`a b`)", {"x": X, "a b": [1, 2] * 150}) == {1: 150, 2: 150}


def test_a_lone_label_as_subset_selects_its_rows():
    assert L1KDE.from_formula("~ x", FRAME.set_index("g"), "a").nobs == 150
    with pytest.raises(ValueError, match="at least 2 values"):
        L1KDE.from_formula("~ x", FRAME, 5)
