"""Agreement with values stored from converged R, so that it is checked without R too."""

import json
from pathlib import Path

import numpy as np
import pytest

import pyl1kde
from pyl1kde import bandwidths

STORED = json.loads(Path(__file__).with_name("r_values.json").read_text(encoding="utf-8"))
SAMPLES = [name for name in STORED if name != "versions"]

SELECTORS = {
    "nrd0": (bandwidths.bw_nrd0, 1e-12),
    "nrd": (bandwidths.bw_nrd, 1e-12),
    "hns": (bandwidths.bw_hns, 1e-12),
    "ucv": (bandwidths.bw_ucv, 1e-4),
    "bcv": (bandwidths.bw_bcv, 1e-4),
    "SJ-ste": (bandwidths.bw_sj, 2e-5),
    "SJ-dpi": (lambda x: bandwidths.bw_sj(x, method="dpi"), 2e-5),
    "hpi": (bandwidths.bw_hpi, 1e-6),
    "hscv": (bandwidths.bw_hscv, 1e-3),
}

KERNELS = "gaussian epanechnikov rectangular triangular biweight cosine optcosine"
CURVES = ["ks::kde gaussian", *(f"density {kernel}" for kernel in KERNELS.split())]


@pytest.mark.filterwarnings("ignore::pyl1kde.BandwidthWarning")
@pytest.mark.parametrize("rule", SELECTORS)
@pytest.mark.parametrize("name", SAMPLES)
def test_bandwidth(name, rule):
    function, tolerance = SELECTORS[rule]
    expected = STORED[name]["bandwidths"][rule]
    assert function(STORED[name]["x"]) == pytest.approx(expected, rel=tolerance, abs=0)


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("name", SAMPLES)
def test_curve(name, curve):
    stored = STORED[name]
    fit = pyl1kde.L1KDE(stored["x"]).fit(bw=stored["bandwidths"]["nrd0"], kernel=curve.split()[1])
    expected = np.array(stored["curves"][curve])
    gaps = np.abs(fit.pdf(stored["points"]) - expected) / expected.max()
    if "rectangular" in curve:  # A grid blurs the jumps, and rounds the width to whole cells.
        assert gaps.max() < 3e-2
        assert np.quantile(gaps, 0.8) < 1e-3
    else:
        assert gaps.max() < 1e-4
