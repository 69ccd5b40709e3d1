"""Periodic data: one curve round the circle, whose answers turn with the data."""

import datetime as dt
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyl1kde import L1KDE, MinimumDistance, load

R = np.random.default_rng(0)
GRID = np.arange(0.25, 360, 0.5)
NORTH = np.degrees(R.vonmises(0, 4, 800)) % 360
TWO = np.degrees(np.append(R.vonmises(0, 8, 500), R.vonmises(2.5, 5, 300))) % 360
ARC = R.uniform(300, 420, 800) % 360


def apart(one, other):
    return np.abs((np.subtract(one, other) + 180) % 360 - 180)


def error(res, truth):
    return np.abs(res.pdf(GRID) - truth).mean() * 360


@pytest.fixture(scope="module")
def north():
    return L1KDE(NORTH, period=360).fit()


@pytest.mark.parametrize("bw", [4.0, 40.0, 150.0])
def test_the_plain_estimate_is_the_wrapped_sum(bw):
    offsets = GRID[:, None, None] - TWO[:100, None] + 360 * np.arange(-4, 5)
    direct = stats.norm.pdf(offsets, scale=bw).sum(axis=2).mean(axis=1)
    assert error(L1KDE(TWO[:100], period=360).fit(bw=bw), direct) < 3e-4


def test_north_has_one_mode_and_scipys_mean(north):
    assert error(north, stats.vonmises.pdf(np.radians(GRID), 4) * np.pi / 180) < 0.06
    (mode,) = north.modes(test=True).itertuples()
    assert mode.ci_lower < mode.location < mode.ci_upper < mode.ci_lower + 30
    assert apart([north.mean, north.median, mode.location], stats.circmean(NORTH, 360)).max() < 1
    assert north.std == pytest.approx(stats.circstd(NORTH, 360), rel=0.02)
    assert north.pdf([0, 360, -1e-7, 720]) == pytest.approx(north.pdf(0))
    assert north.cdf([0, 360, -10]) == pytest.approx([0, 1, north.cdf(350)])
    assert stats.kstest(north.rvs(2000, 0), north.cdf).pvalue > 0.01
    ((lower, upper, mass),) = north.hdr(0.9).to_numpy()
    assert lower < 360 < upper
    assert north.sf(lower) + north.cdf(upper) == pytest.approx(mass) == pytest.approx(0.9)
    assert north.interval(0.9) == pytest.approx((lower, upper), abs=1)
    assert "Period:" in str(north)


@pytest.mark.parametrize("x", [NORTH, TWO, ARC, TWO.round(-1), R.uniform(0, 360, 200), TWO[::100]])
@pytest.mark.parametrize("options", [{}, {"transform": None}, {"bw": "SJ"}])
def test_turning_the_data_turns_the_fit(x, options):
    res = L1KDE(x, period=360).fit(**options)
    turned = L1KDE(np.radians(x + 123.4), period=(-np.pi, np.pi)).fit(**options)
    assert error(res, turned.pdf(np.radians(GRID + 123.4)) * np.pi / 180) < 2e-3
    assert np.trapezoid(res.density, res.support) == pytest.approx(1, abs=2e-3)


def test_very_concentrated_data_keep_their_shape():
    res = L1KDE(R.normal(0, 1e-5, 500), period=360).fit()
    assert res.std == pytest.approx(1e-5, rel=0.1)
    assert res.pdf(-1e-5) == pytest.approx(stats.norm.pdf(1) / 1e-5, rel=0.1)


def test_an_arc_keeps_its_edges():
    res = L1KDE(ARC, period=360).fit()
    assert error(res, (apart(GRID, 0) < 60) / 120) < 0.08
    assert "Edges" in str(res)
    assert res.get_prediction([0]).summary_frame().mean_ci_lower[0] < 1 / 120


def test_the_test_of_modes_goes_round():
    modes = L1KDE(TWO, period=360).fit().modes(test=True)
    assert np.sort(apart(modes.location, 0)) == pytest.approx([0, 143], abs=6)
    assert modes.pvalue.max() < 0.01
    assert modes.mass.sum() == pytest.approx(1)


def test_the_seam_adds_no_width(north):
    south = L1KDE(NORTH + 180, period=360).fit()
    ours, theirs = (each.describe(resamples=300) for each in (north, south))
    widths = [(table.ci_upper - table.ci_lower).to_numpy() for table in (ours, theirs)]
    assert widths[0] == pytest.approx(widths[1], rel=0.3)
    assert widths[0][0] == pytest.approx(3.92 * north.std / 800**0.5, rel=0.2)
    assert apart(ours.estimate, ours["sample"]).max() < 2
    found = north.bootstrap(lambda fit: [fit.mean, fit.modes().location[0]], resamples=40)
    assert (np.diff(found.conf_int()).ravel() < [8, 40]).all()
    bands = north.get_prediction([359.999, 0.001]).summary_frame()
    same = south.get_prediction([180]).summary_frame()
    assert bands.iloc[0].tolist() == pytest.approx(bands.iloc[1].tolist(), rel=1e-3)
    assert bands.iloc[0].tolist() == pytest.approx(same.iloc[0].tolist(), rel=0.15)


def test_bands_cover_a_shape_that_is_no_von_mises_mixture():
    rng, truth = np.random.default_rng(1), stats.wrapcauchy(0.8)
    heights, covered = truth.pdf(np.radians(GRID)) * np.pi / 180, []
    for _ in range(12):
        res = L1KDE(np.degrees(truth.rvs(400, rng)), period=360).fit()
        band = res.get_prediction(GRID, resamples=100).summary_frame()
        covered.append(((band.mean_ci_lower < heights) & (heights < band.mean_ci_upper)) @ heights)
    assert np.mean(covered) / 2 > 0.88


@pytest.mark.parametrize("step", [10, 22.5, 45])
def test_rounded_angles_are_smoothed(step):
    x = (TWO / step).round() * step
    assert {0, 360} <= set(x)
    res = L1KDE(x, period=360).fit()
    assert not res.atoms
    assert len(res.modes()) == 2
    assert res.distance(L1KDE(TWO, period=360).fit()) < step / 250
    values, counts = np.unique(x, return_counts=True)
    assert L1KDE(values, freq_weights=counts, period=360).fit().distance(res) < 1e-6


def test_an_atom_on_the_seam_is_one_value():
    res = L1KDE(np.append(TWO + 90, [0.1, 360.1] * 100), period=(0.1, 360.1)).fit()
    assert res.atoms == {0.1: pytest.approx(0.2)}
    assert res.pmf([0.1, 360.1]) == pytest.approx(0.2)
    assert L1KDE([0, 90, 180, 270, 360] * 20, period=360).fit().atoms[0] == pytest.approx(0.4)


@pytest.mark.parametrize("x", [TWO, ARC])
def test_a_fit_is_saved_and_replayed(x, tmp_path):
    res = (model := L1KDE(x, period=360)).fit()
    res.save(tmp_path / "fit.json")
    again = model.fit(bw=res.bw, transform=res.transform, degree=res.degree, atoms=res.atoms)
    for back in (load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(res)), again):
        assert back.pdf(GRID - 360) == pytest.approx(res.pdf(GRID))
        assert back.mean == pytest.approx(res.mean)


def test_the_papers_rule_goes_round(north):
    assert L1KDE(NORTH[:200], period=360).fit(bw=MinimumDistance()).distance(north) < 0.4


def test_groups_and_their_plots():
    data = {"x": np.append(NORTH, TWO), "g": np.repeat(["a", "b"], 800)}
    fits = L1KDE.from_formula("x ~ g", data, period=360).fit()
    assert fits.compare(permutations=19).pvalue[0] == 0.05
    ax = fits["a"].plot(hist=True, band="pointwise")
    theta, radius = ax.lines[0].get_data()
    assert radius == pytest.approx(fits["a"].pdf(np.degrees(theta)))
    assert ax.name == fits.plot().name == fits.plot(kind="facet")[0].name == "polar"
    assert fits.plot(kind="ridge").name == fits["a"].plot(plt.subplots()[1]).name == "rectilinear"


def test_times_of_day_follow_the_local_clock():
    days = pd.to_timedelta(R.integers(0, 365, 800), "D") + pd.to_timedelta(NORTH * 240, "s")
    local = (pd.Timestamp("2023") + days).round("s")
    stamps = local.tz_localize("Europe/Paris", ambiguous="NaT", nonexistent="NaT").dropna()
    res, times = L1KDE(stamps, period="24h").fit(), L1KDE(stamps.time).fit()
    assert res.distance(times) < 1e-9
    assert res.pdf(stamps[0]) == res.pdf(stamps[0].time()) == res.pdf(stamps[0].tz_convert("UTC"))
    assert apart(res.mean / pd.Timedelta("4min"), 0) < 3
    assert isinstance(times.mean, dt.time)
    assert res.pdf("23:30") == pytest.approx(times.pdf(dt.time(23, 30)))
    mondays = L1KDE(pd.date_range("2024-01-01 12:00", periods=9, freq="169h"), period="7D").fit()
    assert "Mon 16:00" in str(mondays)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *((lambda p=p: L1KDE(TWO, period=p), "period must be") for p in (0, -1, np.nan, "a", True)),
        *((lambda p=p: L1KDE(TWO, period=p), "period must be") for p in ((9, 0), (0, 1, 2), ())),
        (lambda: L1KDE(pd.to_timedelta(TWO, "s"), period=360), "a duration such as"),
        (lambda: L1KDE(TWO, period=360, bounds=(0, 360)), "no ends"),
        (lambda: L1KDE(pd.cut(TWO, 9), period=360), "intervals"),
        (lambda: L1KDE(np.c_[TWO, ARC], period=360), "one variable"),
        (lambda: L1KDE([0, 360, 720], period=360), "constant"),
        (lambda: L1KDE([0, 9, np.inf], period=360), "must be finite"),
        (lambda: L1KDE(TWO, period=360).fit(transform="log"), "periodic"),
        (lambda: L1KDE(TWO, period=360).fit(bw=9).distance(L1KDE(TWO).fit(bw=9)), "period"),
        (lambda: L1KDE(TWO, period=360).fit(bw=9).plot(log=True), "true zero"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
