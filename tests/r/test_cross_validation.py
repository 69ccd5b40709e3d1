"""cross_validate against a live R."""

import pickle
from dataclasses import replace

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pyl1kde import L1KDE
from pyl1kde.r import cross_validate
from pyl1kde.r._check import held_out
from pyl1kde.r._check.references import SELECTORS

IN_R = list(SELECTORS)


@pytest.fixture(scope="module")
def faithful(r_data):
    return cross_validate(r_data("datasets::faithful$eruptions"))


def test_everything_agrees_on_faithful(faithful):
    frame = faithful.frame
    assert set(frame.verdict[IN_R]) == set(faithful.kernels.verdict) == {"agrees"}
    assert list(frame.verdict[["l1", "yatracos"]]) == ["not in R"] * 2
    assert len(faithful.kernels) == 8
    assert frame.r_converged["SJ-ste"] == pytest.approx(0.139683, rel=1e-5)
    assert frame.r_default["SJ-ste"] == pytest.approx(0.140044, rel=1e-5)
    # The rules of thumb blur the two modes, and the held-out half shows it.
    assert frame.distance["hns"] > 1.3 * frame.distance[["SJ-ste", "yatracos"]].max()


def test_summary_and_plot(faithful, live_r):
    text = str(faithful.summary())
    assert f"ks {live_r.versions()['ks']}" in text
    line = next(line for line in text.splitlines() if line.startswith("SJ-ste"))
    assert line.split()[1:4] == ["0.13968", "0.14004", "0.13968"]
    assert repr(pickle.loads(pickle.dumps(faithful))) == text

    widths, distances, _ = faithful.plot(Figure()).axes
    np.testing.assert_array_equal(widths.lines[0].get_xdata(), faithful.frame.ours)
    assert [bar.get_width() for bar in distances.patches] == list(faithful.frame.distance)


def test_a_fit_stands_for_its_data_in_any_order(live_r):
    x = np.random.default_rng(0).normal(size=40)
    from_fit, from_data = cross_validate(L1KDE(pd.Series(x)).fit()), cross_validate(x[::-1])
    pd.testing.assert_series_equal(from_fit.frame.ours.drop("fit"), from_data.frame.ours)


def test_a_fit_is_scored_beside_the_plain_estimates(live_r):
    x = np.random.default_rng(0).lognormal(0, 2, size=2000)
    good, bad = (L1KDE(x).fit(**options).cross_validate() for options in ({}, {"bw": 50}))
    assert good.frame.distance.idxmin() == "fit"
    assert 0 < good.frame.distance_se["fit"] < 0.03
    assert "the fit is better than" in good.conclusion
    assert "the fit is worse than" in bad.conclusion
    assert str(good).splitlines()[2].startswith("Verdict:")


def test_an_outlier_breaks_rs_default_and_not_ours(live_r):
    result = cross_validate(np.r_[np.random.default_rng(0).normal(size=300), 1e4])
    row = result.frame.loc["SJ-ste"]
    assert row.r_default < row.ours / 10
    assert abs(row.gap) < 0.01
    assert "differs" not in {*result.frame.verdict, *result.kernels.verdict}
    assert result.kernels.verdict["gaussian", "ks::kde"] == "agrees"
    assert any("ucv" in text and "default call warned" in text for text in result.warnings)


def test_a_failure_in_r_is_a_row(live_r):
    result = cross_validate(np.r_[np.full(90, 6.0), np.random.default_rng(0).normal(6, 2, 10)])
    assert set(result.frame.verdict[["nrd", "SJ-ste", "hpi"]]) == {"both fail"}
    assert result.frame.verdict["nrd0"] == "agrees"
    assert "too sparse" in " ".join(result.warnings)
    assert "interquartile range" in " ".join(str(result).split())


def test_slow_calls_are_skipped_with_the_reason(live_r):
    result = cross_validate(np.random.default_rng(0).normal(size=20_001))
    assert set(result.frame.verdict[["ucv", "SJ-ste", "hscv"]]) == {"skipped"}
    assert result.frame.verdict["hpi"] == "agrees"
    assert result.frame.r_default[IN_R].notna().all()
    assert any("skipped" in text and "n = 1,000" in text for text in result.warnings)


def test_another_rule_in_r_is_seen_to_differ(live_r, monkeypatch):
    other = replace(SELECTORS["SJ-ste"], converged=SELECTORS["SJ-dpi"].converged)
    monkeypatch.setitem(SELECTORS, "SJ-ste", other)
    result = cross_validate(np.random.default_rng(0).normal(size=40))
    assert result.frame.verdict["SJ-ste"] == "differs"


def test_rules_never_see_the_half_that_scores_them(monkeypatch):
    seen, held = [], []

    def rival(x):
        seen.append(frozenset(x))
        return held_out.plain(0.3)

    monkeypatch.setattr(held_out, "yatracos_of_fits", lambda _, x: held.append(set(x)) or [0.0])
    rng = np.random.default_rng(0)
    held_out.held_out(np.sort(rng.normal(size=100)), np.zeros(100), [rival], rng)
    assert [len(a ^ b) for a, b in zip(seen, held, strict=True)] == [100] * 8
    assert len(set(seen)) == 8


def test_a_comb_does_not_win_on_rounded_data(live_r):
    frame = cross_validate(np.round(np.random.default_rng(0).normal(0, 2, 300))).frame
    assert frame.ours["ucv"] < 0.1
    assert frame.distance["ucv"] > 3 * frame.distance["yatracos"]


def test_bad_data_are_refused_before_r_starts():
    with pytest.raises(ValueError, match="missing"):
        cross_validate([1.0, 2.0, np.nan])


def test_a_fit_from_dask_is_checked_on_draws_from_its_sketch(live_r):
    x = np.random.default_rng(0).normal(size=3000)
    result = L1KDE(da.from_array(x, 1000)).fit().cross_validate()
    assert result.frame.ours["nrd0"] == pytest.approx(0.9 * 3000**-0.2, rel=0.06)
    assert "random draws from their sketch" in " ".join(result.notes)
