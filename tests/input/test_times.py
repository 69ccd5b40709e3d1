"""Dates, times and durations go in and come out as such, and give the fit of their numbers."""

import datetime as dt
import pickle
from zoneinfo import ZoneInfo

import matplotlib.dates as mdates
import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyl1kde import L1KDE, load
from pyl1kde._input.variable import as_numbers, read_variable

R = np.random.default_rng(0)
SECONDS = (R.gamma(4, 20, 600) * 86_400).round()
DAYS, START, ZONE = SECONDS / 86_400, pd.Timestamp("2021-01-01"), "America/New_York"
WAITS = pd.Series(pd.to_timedelta(SECONDS, "s"), name="wait")
NAIVE = (START + WAITS).rename("when")
ZONED = NAIVE.dt.tz_localize("UTC").dt.tz_convert(ZONE)
DATES = NAIVE.to_numpy().astype("M8[D]")
DAY = pd.Timedelta(days=1)


@pytest.fixture(scope="module")
def zoned():
    return L1KDE(ZONED).fit()


@pytest.fixture(scope="module")
def plain():
    """The same values as numbers that cross zero."""
    return L1KDE(DAYS - 70).fit()


@pytest.mark.parametrize(
    ("x", "kind"),
    [
        *((NAIVE.to_numpy().astype(f"M8[{unit}]"), np.datetime64) for unit in ("s", "us", "ns")),
        (list(NAIVE.to_numpy()), np.datetime64),
        (NAIVE, pd.Timestamp),
        (NAIVE.to_frame(), pd.Timestamp),
        (pd.DatetimeIndex(ZONED), pd.Timestamp),
        (list(ZONED.dt.to_pydatetime()), dt.datetime),
        (pl.Series(NAIVE.to_numpy().astype("M8[ms]")), pd.Timestamp),
        (pl.Series(list(ZONED.dt.to_pydatetime())), pd.Timestamp),
    ],
)
def test_every_container_gives_the_density_per_day(plain, x, kind):
    res = L1KDE(x).fit()
    assert type(res.median) is type(res.mean) is type(res.rvs()) is kind
    assert np.asarray(res.predict()) == pytest.approx(plain.predict(), rel=1e-6)
    assert res.cdf(res.ppf([0.1, 0.9])) == pytest.approx([0.1, 0.9])
    assert res.std / DAY == pytest.approx(plain.std)
    assert res.pdf(res.support) == pytest.approx(res.density)
    is_zoned = ZONE in repr(x)
    assert str(getattr(res.median, "tzinfo", None)) == (ZONE if is_zoned else "None")


@pytest.mark.parametrize("x", [WAITS, WAITS.to_numpy(), WAITS.to_numpy().astype("m8[s]").tolist()])
def test_durations_are_seconds_and_keep_their_zero(x):
    res, numbers = L1KDE(x).fit(), L1KDE(SECONDS).fit()
    assert res.pdf("50 days") == pytest.approx(numbers.pdf(50 * 86_400))
    assert type(res.mean) is type(x[0])
    assert res.mean / DAY == pytest.approx(numbers.mean / 86_400)
    assert res.cdf(dt.timedelta(0)) == 0
    assert "per second" in str(res)


@pytest.mark.parametrize("x", [DATES, DATES.tolist(), pl.Series(DATES)])
def test_a_date_is_a_rounded_value(plain, x):
    res = L1KDE(x).fit()
    assert not res.atoms
    assert np.asarray(res.rvs(3, 0), "M8").dtype == "M8[D]"
    assert abs(res.cdf("2021-03-12") - plain.cdf(0.5)) < 0.01
    assert "a step of 1 day" in str(res)


def test_nanoseconds_keep_their_digits_beside_a_far_outlier():
    offsets = R.normal(0, 300, 2000).round().astype("m8[ns]")
    centre = np.datetime64("2024-05-05T12:00:00.123456789")
    res = L1KDE(np.append(centre + offsets, np.datetime64(0, "ns"))).fit()
    assert abs((res.median - centre - np.median(offsets)).astype(int)) < 20
    assert "12:00:00.123456" in str(res)


def test_answers_are_in_the_zone(zoned, plain):
    origin = (START + 70 * DAY).tz_localize("UTC")
    for ours, theirs in ((zoned.hdr(0.5), plain.hdr(0.5)), (zoned.modes(), plain.modes())):
        column = ours.columns[0]
        assert str(ours[column].dt.tz) == ZONE
        assert list((ours[column] - origin) / DAY) == pytest.approx(list(theirs[column]), abs=1e-4)
    table, same = (each.describe([0.5, 0.9999], resamples=50) for each in (zoned, plain))
    assert table.ci_lower["std"] / DAY == pytest.approx(same.ci_lower["std"])
    assert (table.ci_upper["mean"] - origin) / DAY == pytest.approx(same.ci_upper["mean"])
    assert table.ci_upper["99.99%"] is pd.NaT
    assert zoned.cdf(origin) == zoned.cdf("2021-03-11 19:00") == pytest.approx(plain.cdf(0))
    assert zoned.expect(lambda t: (t - origin) / DAY, origin) == pytest.approx(
        plain.expect(lambda x: x, 0), rel=1e-4
    )
    bands = zoned.get_prediction([origin]).summary_frame()
    assert bands.to_numpy() == pytest.approx(plain.get_prediction([0]).summary_frame(), rel=1e-3)
    assert np.isnan(zoned.pdf([origin, pd.NaT, None])[1:]).all()
    assert zoned.loglikeobs(ZONED.to_frame()).sum() == pytest.approx(plain.llf)


def test_a_statistic_may_mix_dates_durations_and_numbers(zoned):
    def statistic(fit):
        return {"mean": fit.mean, "sd": fit.std, "p": fit.sf("2021-04-01"), "far": fit.isf(1e-5)}

    found = zoned.bootstrap(statistic, resamples=200).summary_frame()
    assert found.ci_lower["mean"] < zoned.mean < found.ci_upper["mean"] < zoned.mean + 5 * DAY
    assert DAY < found.se["mean"] < 2.5 * DAY
    assert found.ci_lower["sd"] < zoned.std
    assert 0 < found.ci_lower["p"] < found.ci_upper["p"] < 1
    assert found.ci_upper["far"] is pd.NaT


def test_options_take_dates_and_durations():
    pile = pd.Timestamp("2021-02-03 04:05:06.789")
    x = pd.concat([NAIVE, pd.Series([pile] * 60)], ignore_index=True)
    res = L1KDE(x, bounds=("2021-01-01", None)).fit(bw=5 * DAY, atoms=[pile])
    assert res.bw == 5
    assert res.atoms == L1KDE(x).fit().atoms == {pile: pytest.approx(1 / 11)}
    assert res.pmf(pile) == pytest.approx(1 / 11)
    assert res.model.bounds == (START, pd.NaT)
    assert (res.model.endog == x).all()
    assert res.distance(L1KDE(x[200:]).fit()) < 0.25


def test_tables_groups_and_intervals():
    values, counts = np.unique(DATES, return_counts=True)
    assert L1KDE(values, freq_weights=counts).fit().distance(L1KDE(DATES).fit()) < 1e-6
    fits = L1KDE.from_formula("d ~ g", pl.DataFrame({"d": DATES, "g": DAYS > 70})).fit()
    assert fits[False].median < dt.date(2021, 3, 12) < fits[True].median
    assert "2021-0" in str(fits)
    limit = 100 * DAY
    lives = L1KDE.from_intervals(WAITS.clip(upper=limit), WAITS.where(limit > WAITS)).fit()
    assert lives.mass_beyond == pytest.approx(np.mean(DAYS >= 100), abs=0.01)
    assert lives.mean is pd.NaT
    assert abs(lives.median - WAITS.median()) < 3 * DAY
    binned = L1KDE(pd.cut(ZONED, 12)).fit()
    assert abs(binned.median - ZONED.median()) < 3 * DAY


def test_fits_with_other_origins_are_compared_on_one_line(zoned, plain):
    later, numbers = L1KDE(ZONED.dt.tz_convert("UTC") + 9 * DAY).fit(), L1KDE(DAYS - 61).fit()
    assert zoned.distance(later) == pytest.approx(plain.distance(numbers), rel=1e-5)
    assert later.distance(zoned) == pytest.approx(zoned.distance(later))
    found = zoned.compare(later, permutations=19)
    assert found.distance == pytest.approx(plain.compare(numbers, permutations=19)[0], abs=0.02)


def test_saving_keeps_the_type_and_the_zone(zoned, tmp_path):
    zoned.save(tmp_path / "all.json")
    zoned.save(tmp_path / "curve.json", remove_data=True)
    for back in (*map(load, tmp_path.iterdir()), pickle.loads(pickle.dumps(zoned))):
        assert back.ppf([0.2, 0.7]).equals(zoned.ppf([0.2, 0.7]))
        assert back.distance(zoned) == 0


def test_a_plot_lies_on_matplotlibs_dates(zoned):
    ax = zoned.plot(hist=True)
    x, y = ax.lines[0].get_data()
    assert x[y.argmax()] == pytest.approx(mdates.date2num(zoned.modes().location[0]), abs=0.5)
    assert (ax.get_xlabel(), ax.get_ylabel()) == (f"when ({ZONE})", "Density per day")


def test_a_sentinel_at_the_end_of_the_calendar_can_be_drawn():
    res = L1KDE(DATES.tolist() + [dt.date.max] * 30).fit()
    assert list(res.atoms) == [dt.date.max]
    res.plot().figure.canvas.draw()


def test_a_chunk_is_measured_from_the_first_ones_origin():
    _, _, units, circle = read_variable(ZONED[:50], None, None)
    numbers = as_numbers(ZONED[50:], units, circle, "endog")
    assert np.diff(numbers) == pytest.approx(np.diff(DAYS[50:]))
    assert (units.places(numbers) == ZONED[50:]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda res: res.pdf(3.0), "x must hold dates and times in America/New_York"),
        (lambda res: res.cdf(START), "x has no time zone"),
        (lambda res: res.cdf(DAY), "got durations"),
        (lambda res: res.cdf("soon"), "must be written like"),
        (lambda res: res.plot(log=True), "true zero"),
        (lambda res: res.distance(L1KDE(DAYS).fit()), "got one of numbers"),
        (lambda res: res.compare(L1KDE(NAIVE).fit()), "other must be a fit of"),
        (lambda res: res.model.fit(transform="log"), "no zero"),
        (lambda res: res.model.fit(bw=-DAY), "positive duration"),
        (lambda res: res.model.fit(bw=DAY, transform="asinh"), "only with no transform"),
        (lambda _: L1KDE(DAYS).fit(bw=np.timedelta64(1, "ns")), "positive number"),
        (lambda _: L1KDE(NAIVE.where(DAYS < 100)), "missing value"),
        (lambda _: L1KDE([START, START.tz_localize(ZoneInfo(ZONE))]), "mixes the time zones"),
        (lambda _: L1KDE([START, 3.0, DAY]), "only dates, only durations"),
        (lambda _: L1KDE([START] * 3), "constant at 2021-01-01"),
        (lambda _: L1KDE(NAIVE, bounds=("2021-03-01", None)), "outside bounds=.2021-03-01"),
        (lambda _: L1KDE(np.arange(5).astype("m8[M]")), "no fixed length"),
        (lambda _: L1KDE.from_intervals(NAIVE + DAY, NAIVE), "reversed"),
        (lambda _: L1KDE.from_intervals(NAIVE, WAITS), "upper must hold dates"),
        (lambda _: L1KDE(pd.DataFrame({"a": NAIVE, "b": DAYS})), "a joint fit needs numbers"),
    ],
)
def test_bad_input_is_named(zoned, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(zoned)
