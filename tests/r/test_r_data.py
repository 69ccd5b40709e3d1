"""The estimator and the rules against a live R, mostly on its own data sets."""

import numpy as np
import pytest
from scipy.signal import find_peaks

from pyl1kde import L1KDE
from pyl1kde.r._check.references import SELECTORS

DATA = ["datasets::precip", "datasets::rivers", "datasets::islands", "MASS::galaxies"]


@pytest.mark.filterwarnings("ignore::pyl1kde.BandwidthWarning")
@pytest.mark.parametrize("name", DATA)
def test_rules_match_converged_r(name, r_data, live_r):
    x = r_data(name)
    for rule, reference in SELECTORS.items():
        (expected,) = live_r.call(reference.converged, x).values
        assert L1KDE(x).fit(bw=rule).bw == pytest.approx(expected, rel=reference.tolerance), rule


@pytest.mark.parametrize("name", [*DATA, "datasets::faithful$eruptions", "datasets::quakes$mag"])
def test_pdf_matches_unbinned_ks(name, r_data, live_r):
    x = r_data(name)
    fit = L1KDE(x).fit(bw="hpi")
    points = np.r_[x + 0.3 * fit.bw, np.linspace(x.min(), x.max(), 200)]
    source = "function(x, h, at) ks::kde(x, h = h, eval.points = at, binned = FALSE)$estimate"
    expected = live_r.call(source, x, fit.bw, points).values
    assert np.abs(fit.pdf(points) - expected).max() < 1e-4 * expected.max()


@pytest.mark.parametrize(
    ("name", "modes"), [("datasets::faithful$eruptions", 2), ("datasets::quakes$mag", 1)]
)
def test_rounded_data_give_no_comb(name, modes, r_data):
    x = r_data(name)
    fit = L1KDE(x).fit()
    density = fit.pdf(np.linspace(x.min() - 1, x.max() + 1, 4000))
    assert len(find_peaks(density, prominence=0.01 * density.max())[0]) == modes
    assert "step" in str(fit.summary()).lower()


@pytest.mark.parametrize(
    "name",
    [
        *DATA,
        *(f"datasets::faithful${column}" for column in ("eruptions", "waiting")),
        *(f"datasets::quakes${column}" for column in ("mag", "depth", "stations", "long")),
    ],
)
def test_the_default_suits_real_data(name, r_data):
    x = r_data(name)
    res, levels = L1KDE(x).fit(), np.array([0.25, 0.5, 0.75])
    error = 2 * np.sqrt(levels * (1 - levels) / len(x))
    low, high = np.quantile(x, [levels - error, levels + error])
    half_step = res._fit.plan.habits.step / 2
    assert (low - half_step <= res.ppf(levels)).all()
    assert (res.ppf(levels) <= high + half_step).all()
    assert res.cdf(0) < 0.02


@pytest.mark.parametrize(("rule", "tolerance"), [("SJ", 2e-5), ("ucv", 1e-4), ("bcv", 1e-4)])
def test_rules_match_r_at_a_size_where_its_default_bins_fail(rule, tolerance, live_r):
    x = np.random.default_rng(0).logistic(size=100_000)
    source = """function(x, name) {
        getExportedValue("stats", name)(x - min(x), nb = 5e4, tol = 1e-10)
    }"""
    (expected,) = live_r.call(source, x, f"bw.{rule}").values
    assert L1KDE(x).fit(bw=rule).bw == pytest.approx(expected, rel=tolerance)
