"""Tables, formulas, options, errors and presentation of joint fits."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyl1kde import L1KDE, load
from tests.estimate.direct import correlated

X = correlated(300)
FRAME = pd.DataFrame({"a": np.exp(X[:, 0]), "b": X[:, 1]}, index=np.arange(300) * 2)


@pytest.mark.parametrize(
    "container", [np.asfortranarray, np.ndarray.tolist, pd.DataFrame, np.ma.masked_array]
)
def test_any_container_gives_the_same_fit_and_is_left_alone(container):
    table = container(X.copy())
    assert (L1KDE(table).fit().H == L1KDE(X).fit().H).all()
    assert (np.asarray(table) == X).all()


def test_a_formula_drops_missing_rows_and_serves_new_data():
    frame = FRAME.assign(b=FRAME.b.mask(FRAME.index < 6))
    res = L1KDE.from_formula("~ np.log(a) + b", frame).fit()
    assert "297 (3 missing dropped)" in str(res)
    assert res.predict().index.equals(FRAME.index[3:])
    predicted = res.predict(frame[["b", "a"]])
    assert predicted.isna().sum() == 3
    assert predicted.dropna().to_numpy() == pytest.approx(res.pdf(X[3:]))


def test_columns_are_matched_by_name():
    res = L1KDE(FRAME, bounds={"a": (0, None)}).fit(transform={"a": "log", "b": None})
    assert [each and each.formula() for each in res.transform] == ["log(x)", None]
    assert res.pdf(FRAME[["b", "a"]]).equals(res.pdf(FRAME))
    assert res.marginal("a").cdf(0) == 0


@pytest.mark.parametrize("bw", [0.5, [0.5, 0.5], [[0.25, 0], [0, 0.25]]])
def test_bw_is_a_number_a_vector_or_a_matrix(bw):
    assert L1KDE(X).fit(bw=bw, adjust=2).H.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (np.outer(X[:80, 0], [1, 2]), "'y1', 'y2' are collinear"),
        (FRAME.assign(c=FRAME.b - 2 * FRAME.a, d=X[::-1, 0]), "'a', 'b', 'c' are collinear"),
        (FRAME.assign(c=3.0), "column 'c' is constant"),
        (X[:2], "more rows than its 2 columns"),
        (X.T, r"\(d, n\)"),
        (np.zeros((100, 9)), "limit is 8"),
        (np.broadcast_to(0.0, (10**9, 2)), "limit is 20,000,000"),
        (np.r_[X, [[np.nan, 1]]], 'missing="drop"'),
        (np.r_[X, [[np.inf, 1]]], "finite"),
        (FRAME.assign(c="text"), "column 'c' must hold real numbers"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        L1KDE(table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bw": [1, 2, 3]}, "2 numbers"),
        ({"bw": [[1, 2], [2, 1]]}, "positive definite"),
        ({"bw": "SJ"}, "several variables"),
        ({"kernel": "radial-cosine"}, "kernel must be"),
        ({"transform": {"c": "log"}}, "must name one of"),
        ({"transform": "log"}, "column 'b'"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        L1KDE(FRAME).fit(**options)


@pytest.mark.parametrize("n", [3, 5, 19, 20, 25])
def test_a_tiny_sample_gives_a_finite_fit(n):
    res = L1KDE(X[:n]).fit()
    assert np.isfinite(res.llf)
    assert ("normal reference" in str(res)) == (n < 20)


@pytest.mark.parametrize("options", [{}, {"kernel": "radial-epanechnikov", "transform": None}])
def test_a_fit_survives_saving_and_pickling(options, tmp_path):
    res = L1KDE(FRAME, weights=1 + FRAME.a, bounds={"a": (0, None)}).fit(**options)
    res.save(tmp_path / "fit.json", row_labels=True)
    for back in (load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(res))):
        assert str(back) == str(res)
        assert back.predict().equals(res.predict())


def test_hostile_names_stay_text():
    res = L1KDE(FRAME.set_axis(["<b>a_b&c,=1", r"$\oops{"], axis=1)).fit()
    assert "<b>a" not in res.summary().as_html()
    assert r"\oops" not in res.summary().as_latex()
    figure = res.plot().figure
    figure.canvas.draw()
    plt.close(figure)


def test_two_variables_give_contours_and_three_a_pairs_plot():
    ax = L1KDE(FRAME).fit().plot(levels=[0.9, 0.5])
    assert [text.get_text() for text in ax.get_legend().texts] == ["50%", "90%"]
    assert ax.get_ylabel() == "b"
    axes = L1KDE(correlated(200, 3)).fit().plot()
    assert sum(each.get_visible() for each in axes.flat) == 6
    plt.close("all")


@pytest.mark.parametrize("d", [2, 3])
def test_the_density_and_hns_agree_with_ks(d, live_r):
    model = L1KDE(correlated(300, d))
    check = model.fit().cross_validate()
    assert check.verdict == "agrees"
    assert check.H["Hns"] == pytest.approx(model.fit(bw="hns").H, rel=1e-10)
    assert check.frame.distance.between(0, 0.3).all()
    assert "Hpi" in str(check)
