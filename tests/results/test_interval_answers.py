"""What results and plots add for tables and intervals."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyl1kde import L1KDE

EDGES = np.array([0, 1, 2, 4, 8, np.inf])


@pytest.fixture(scope="module")
def lives():
    life = pd.Series(np.random.default_rng(0).exponential(2, 3000), range(5, 3005))
    return L1KDE.from_intervals(life.clip(upper=3), life.where(life < 3, np.inf)).fit()


@pytest.fixture(scope="module")
def brackets():
    return L1KDE.from_intervals(EDGES[:-1], EDGES[1:], None, [90, 260, 370, 220, 60]).fit()


def test_hazard_and_the_mass_beyond(lives, brackets):
    np.testing.assert_allclose(lives.hazard([0.5, 1.5, 2.5, 4]), [0.5, 0.5, 0.5, np.nan], rtol=0.1)
    assert lives.mass_beyond == pytest.approx(np.isinf(lives.model.endog[:, 1]).mean())
    assert (lives.known_range, brackets.mass_beyond) == ((-np.inf, 3), 0)
    assert lives.hdr(0.5).mass.sum() == pytest.approx(0.5)
    with pytest.raises(ValueError, match="censoring hides"):
        lives.hdr(0.9)


def test_the_terms_sum_to_the_likelihood(lives, brackets):
    table = L1KDE([1, 2, 3, 9], weights=[1, 2, 1, 1], freq_weights=[4, 9, 2, 0]).fit(bw=1.0)
    for res in lives, brackets, table:
        assert res.loglikeobs().sum() == pytest.approx(res.llf)
    assert lives.loglikeobs().index[0] == 5
    terms = brackets.loglikeobs(pd.IntervalIndex.from_breaks(EDGES))
    np.testing.assert_allclose(np.exp(terms), np.diff(brackets.cdf(EDGES)))


def test_plots_show_no_invented_rows(lives, brackets):
    assert "lies beyond the curve" in lives.plot().get_xlabel()
    plt.close("all")
    assert not any(len(marks.get_paths()) for marks in brackets.plot().collections)
    plt.close("all")
