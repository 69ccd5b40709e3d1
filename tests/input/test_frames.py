"""Frames of Polars, Arrow and Dask, beside the same columns in pandas."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyl1kde import L1KDE, JointL1KDE, bw_yatracos, yatracos_distances

R = np.random.default_rng(0)
A, B = R.normal(size=200), R.normal(50, 2, 200)
FRAME = pd.DataFrame({"a": A, "b": B})
each_library = pytest.mark.parametrize("table", [pl.DataFrame, pa.table], ids=["polars", "arrow"])


@each_library
def test_columns_go_by_name(table):
    data, reordered = table({"a": A, "b": B}), table({"b": B, "a": A})
    res = L1KDE(data, bounds={"b": (0, None)}).fit()
    assert res.model.endog_names == ["a", "b"]
    expected = L1KDE(FRAME, bounds={"b": (0, None)}).fit().logpdf(FRAME).tolist()
    assert res.logpdf(reordered).tolist() == expected
    with pytest.raises(ValueError, match="must have the columns"):
        res.pdf(table({"a": A, "c": B}))
    assert yatracos_distances(data, reordered, [1, 2]).tolist() == pytest.approx(
        yatracos_distances(FRAME, FRAME, [1, 2])
    )

    one = L1KDE(table({"a": A})).fit()
    assert isinstance(one.predict(reordered), np.ndarray)
    assert one.predict(reordered).tolist() == L1KDE(A).fit().pdf(A).tolist()


@each_library
def test_formulas_and_nulls(table):
    data = table({"n": [None, *range(199)], "g": ["u", None, "v", "v"] * 50, "w": B})
    fits = L1KDE.from_formula("np.sqrt(n) ~ g", data, weights="w").fit()
    assert {group: res.nobs for group, res in fits.items()} == {"u": 49, "v": 100}
    with pytest.raises(ValueError, match="1 missing"):
        L1KDE(data["n"])
    with pytest.raises(TypeError, match="text"):
        L1KDE(data["g"])


def test_a_series_keeps_its_name_and_an_enum_its_order():
    assert L1KDE(pl.Series("a", A)).endog_names == "a"
    assert L1KDE(pl.Series(A)).endog_names == "y"
    data = pl.DataFrame({"a": A, "g": pl.Series(["hi", "lo"] * 100, dtype=pl.Enum(["lo", "hi"]))})
    assert list(L1KDE.from_formula("a ~ g", data).models) == ["lo", "hi"]


def test_categories_are_not_taken_for_numbers():
    with pytest.raises(TypeError, match="categories"):
        L1KDE(pa.chunked_array([pa.array([1, 5, 9]).dictionary_encode()]))


def test_a_formula_refuses_a_lazy_frame():
    with pytest.raises(TypeError, match="data is a lazy frame"):
        L1KDE.from_formula("~ a", pl.LazyFrame({"a": A}))


@pytest.mark.parametrize("function", [L1KDE, JointL1KDE, bw_yatracos])
def test_several_columns_from_dask_are_refused(function):
    for data in (dd.from_pandas(FRAME, npartitions=2), da.from_array(FRAME.to_numpy())):
        with pytest.raises(ValueError, match="from Dask must be one column"):
            function(data)


def test_a_dask_table_of_one_column_is_that_column():
    expected = L1KDE(da.from_array(A)).fit().bw
    assert L1KDE(da.from_array(A[:, None])).fit().bw == expected
    res = L1KDE(dd.from_pandas(FRAME[["a"]], npartitions=1)).fit()
    assert (res.model.endog_names, res.bw) == ("a", expected)
