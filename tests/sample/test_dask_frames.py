"""Dask frames, weights and counts, against the same rows in memory."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE, GroupWarning, load
from pyl1kde._infer.permutation import permutation_test
from pyl1kde._sample.sketch import Sketched

pytestmark = pytest.mark.usefixtures("cluster")

R, N = default_rng(0), 120_000
GROUP = R.choice(list("cab"), N)
FRAME = pd.DataFrame(
    {
        "y": R.gamma(np.where(GROUP == "a", 2, 6)),
        "g": GROUP,
        "w": R.exponential(size=N),
        "k": R.poisson(2, N),
    }
)
FRAME = FRAME.assign(hours=(8 * FRAME.y).round() * (FRAME.k > 0))


def chunked(frame):
    return dd.from_pandas(frame, npartitions=6)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ g", {}),
        ("np.log(y) ~ g + I(k > 1)", {}),
        ("y ~ g", {"weights": "w"}),
        ("hours ~ g", {"weights": "w"}),
        ("hours ~ g", {"freq_weights": "k"}),
    ],
)
def test_groups_agree_with_fits_in_memory(formula, options):
    fits, whole = (L1KDE.from_formula(formula, f, **options).fit() for f in (chunked(FRAME), FRAME))
    assert list(fits) == list(whole)
    for group, res in fits.items():
        assert res.nobs == whole[group].nobs
        assert res.nobs_effective == pytest.approx(whole[group].nobs_effective, rel=0.05)
        assert res.atoms == pytest.approx(whole[group].atoms)
        assert res.distance(whole[group]) < 0.012
        assert res.predict(FRAME[:3]).to_numpy() == pytest.approx(
            whole[group].predict(FRAME[:3]), abs=0.01
        )


@pytest.mark.parametrize("step", ["s", "D"])
def test_dates_in_order_share_one_clock_and_keep_their_ties(step):
    start = pd.Timestamp("2024-01-01", tz="Asia/Tokyo")
    when = (start + pd.to_timedelta(30 * np.sort(FRAME.y), "D").round(step)).where(
        FRAME.k > 0, start
    )
    frame = FRAME.assign(when=when)
    frame.loc[:20_000, "when"] = pd.NaT
    fits, whole = (L1KDE.from_formula("when ~ g", f).fit() for f in (chunked(frame), frame))
    assert fits["b"].atoms == pytest.approx(whole["b"].atoms)
    assert list(fits["b"].atoms) == [start]
    assert fits["b"].distance(whole["b"]) < 0.03
    alone = L1KDE(chunked(frame).when, missing="drop", bounds=(start, None)).fit()
    assert abs(alone.median - frame.when.median()) < pd.Timedelta("1D")
    assert str(alone.median.tz) == "Asia/Tokyo"


def test_angles():
    x = np.degrees(default_rng(0).vonmises(0, 3, 30_000))
    res = L1KDE(da.from_array(x, 7000), period=360).fit()
    assert res.distance(L1KDE(x, period=360).fit()) < 0.01


def test_weights_beside_an_array_are_saved(tmp_path):
    x, w = (da.from_array(FRAME[name].to_numpy(), 25_000) for name in "yw")
    res = L1KDE(x, weights=w).fit(bw=0.2)
    assert res.distance(L1KDE(FRAME.y, weights=FRAME.w).fit(bw=0.2)) < 1e-4
    assert "(weighted)" in str(res)
    res.save(tmp_path / "fit.json")
    assert str(load(tmp_path / "fit.json")) == str(res)


@pytest.mark.parametrize("by_name", [True, False])
def test_each_partition_is_read_once(tmp_path, by_name):
    def partition(i):
        with (tmp_path / str(i)).open("a", encoding="utf-8") as log:
            log.write("x")
        return pd.DataFrame({"y": default_rng(i).normal(size=900), "g": [1, 2, 3] * 300, "w": 2.0})

    frame = dd.from_map(partition, range(5), meta={"y": float, "g": int, "w": float})
    options = {"weights": "w"} if by_name else {"weights": frame.w, "subset": frame.g > 1}
    assert len(L1KDE.from_formula("y ~ g", frame, **options).fit()) == 2 + by_name
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["x"] * 5


def test_missing_rows_and_tiny_groups():
    frame = pd.DataFrame({"y": [*FRAME.y[:200], np.nan, 1, 2], "g": [*"a" * 201, None, "b"]})
    with pytest.warns(GroupWarning, match="'b'"):
        assert L1KDE.from_formula("y ~ g", chunked(frame)).fit().n_dropped == 2
    with pytest.raises(ValueError, match="2 missing"):
        L1KDE.from_formula("y ~ g", chunked(frame), missing="raise")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("~ scale(y)", "depends on other rows"),
        ("y ~ I(w > w.max() / 99)", "depends on other rows"),
        ("~ I(y - y.mean())", "depends on other rows"),
        ("~ y + w", "one variable"),
        ("~ z", "columns are"),
        ("y ~ w", "over 10,000 groups"),
    ],
)
def test_formulas_that_parts_cannot_serve(formula, message):
    with pytest.raises(ValueError, match=message):
        L1KDE.from_formula(formula, chunked(FRAME))


def sketch_of_a_billion(law, r):
    """Bins at slightly random quantiles, with the counts that so many rows would give."""
    cuts = np.sin(np.sort(r.uniform(0, np.pi / 2, 30_000))) ** 2
    shares = np.diff(cuts, prepend=0, append=1)
    counts = r.multinomial(2 * 10**9, shares)
    x, used = law.ppf(np.cumsum(shares) - shares / 2), counts > 0
    return Sketched(x[used], counts[used] / 2e9, counts[used], counts[used] > 1, rows=2 * 10**9)


def test_the_test_is_level_and_has_power_on_billions_of_rows():
    r = default_rng(1)

    def pvalue(shift):
        samples = [sketch_of_a_billion(stats.norm(mean), r) for mean in (0, shift)]
        return permutation_test(samples, 39, r)[1]

    assert np.mean([pvalue(0) for _ in range(8)]) > 0.3
    assert pvalue(0.001) == 1 / 40


def test_a_sketch_can_be_compared_with_rows():
    for name in ("y", "hours"):
        res = L1KDE(chunked(FRAME[:60_000])[name]).fit()
        rest = FRAME[name][60_000:]
        assert res.compare(L1KDE(rest).fit(), permutations=99).pvalue > 0.05
        assert res.compare(L1KDE(rest[FRAME.g != "b"]).fit(), permutations=99).pvalue == 0.01
