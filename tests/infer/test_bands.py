"""Bands cover the true density, whatever the fit and however the rows were recorded."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE, MinimumDistance
from pyl1kde._infer import flexible
from validation.densities import DENSITIES

LEVELS = (np.arange(40) + 0.5) / 40
ORDERED = [
    "simultaneous_ci_lower",
    "mean_ci_lower",
    "mean",
    "mean_ci_upper",
    "simultaneous_ci_upper",
]


def coverage(name, fit, samples=20):
    """The pointwise and simultaneous coverage, and the mean width over the density."""
    law, r, rows = DENSITIES[name], default_rng(0), []
    x = law.ppf(LEVELS)
    for _ in range(samples):
        res = fit(lambda n: law.large_sample(n, r), r)
        frame = res.get_prediction(x, resamples=100).summary_frame().div(law.pdf(x), axis=0)
        all_lower, lower, _, upper, all_upper = frame[ORDERED].to_numpy().T
        missed = ((all_lower > 1) | (all_upper < 1)).any()
        rows.append([np.mean((lower <= 1) & (upper >= 1)), not missed, np.mean(upper - lower)])
    return np.mean(rows, axis=0)


@pytest.mark.parametrize(
    "name", ["uniform", "lognormal", "laplace", "skewed_bimodal", "cauchy", "caliper"]
)
def test_the_default_fits_band(name):
    pointwise, simultaneous, width = coverage(name, lambda draw, _: L1KDE(draw(500)).fit())
    assert pointwise > 0.9
    assert simultaneous >= 0.8 or name == "caliper"
    assert width < 0.8


def heaped(draw, r):
    x = draw(2000)
    return L1KDE(np.where(r.random(2000) < 0.4, (2 * x).round() / 2, x.round(1))).fit()


def in_brackets(draw, _):
    edges = np.r_[0:9, 11, 30]
    counts = np.histogram(draw(2000), edges)[0]
    return L1KDE.from_intervals(edges[:-1], edges[1:], freq_weights=counts).fit()


FITS = {
    "oversmoothed": lambda draw, _: L1KDE(draw(500)).fit(bw=2.0),
    "the paper's": lambda draw, _: L1KDE(draw(200)).fit(bw=MinimumDistance()),
    "weighted": lambda draw, r: L1KDE(draw(1000), weights=r.lognormal(size=1000)).fit(),
    "repeated": lambda draw, _: L1KDE(draw(300).repeat(10)).fit(),
    "heaped": heaped,
    "brackets": in_brackets,
}


@pytest.mark.parametrize("kind", FITS)
def test_other_fits_and_data(kind):
    assert coverage("gamma_3", FITS[kind], 4 if kind == "brackets" else 10)[0] > 0.88


def test_a_sharp_peak_needs_the_narrower_kernel(monkeypatch):
    def pointwise():
        return coverage("laplace", lambda draw, _: L1KDE(draw(5000)).fit(), 10)[0]

    with_rule = pointwise()
    monkeypatch.setattr(flexible, "_FOR_A_PEAK", 0)
    assert pointwise() < 0.87 < with_rule


def test_a_mixtures_valley_is_not_taken_as_known(monkeypatch):
    def simultaneous():
        return coverage("two_lognormals", lambda draw, _: L1KDE(draw(500)).fit(), 12)[2]

    with_rule = simultaneous()
    monkeypatch.setattr(flexible, "_squeezes", lambda _, x, __: np.ones(len(x)))
    assert simultaneous() < 0.99 * with_rule


def test_the_frame_is_ordered_and_labelled():
    points = pd.Series([-1.0, 0.0, 1.5, np.nan], index=list("abcd"))
    prediction = L1KDE(default_rng(0).normal(size=400)).fit(bw=0.3).get_prediction(points)
    frame, narrower = prediction.summary_frame(), prediction.summary_frame(0.3)
    assert frame.index.tolist() == list("abcd")
    assert "true density" in frame.attrs["covers"]
    assert (np.diff(frame[ORDERED][:3], axis=1) >= 0).all()
    assert frame.loc["d"].isna().all()
    assert (narrower.mean_ci_upper < frame.mean_ci_upper)[:3].all()


def test_beyond_the_rows_the_density_can_be_three_over_the_distance():
    x = default_rng(0).uniform(-1, 1, 200)
    frame = L1KDE(x).fit().get_prediction(x.max() + np.array([0.001, 1, 100])).summary_frame()
    assert frame.mean_ci_upper[0] > stats.uniform(-1, 2).pdf(0)
    assert frame.mean_ci_upper[1:].tolist() == pytest.approx([3 / 200, 3 / 20_000], rel=0.03)
