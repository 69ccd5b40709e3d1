"""The default selector, and its fast criterion against direct sums."""

import numpy as np
import pytest
from scipy import stats

from pyl1kde import KERNELS, L1KDE, bw_yatracos
from pyl1kde._estimate.tabulate import Smoother
from pyl1kde._select.bandwidth.tournament import Tournament
from pyl1kde._typing import WHOLE_LINE
from tests.helpers import direct_sum, l1_error


def brute_force_gaps(halves, bandwidths, kernel):
    gaps = np.zeros((len(bandwidths), len(bandwidths)))
    for train, held_out in (halves, halves[::-1]):
        reach = np.geomspace(0.01 * bandwidths[-1], 5 * bandwidths[0], 60)
        edges = np.unique(train[:, None] + np.r_[-reach, reach])
        x, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
        curves = np.array([direct_sum(x, train, h, kernel) for h in bandwidths])
        at_held_out = np.array([direct_sum(held_out, train, h, kernel) for h in bandwidths])
        for k, j in zip(*np.tril_indices(len(bandwidths), -1), strict=True):
            share = np.mean(at_held_out[k] > at_held_out[j])
            inside = widths * (curves[k] > curves[j])
            gaps[k, j] += (curves[k] @ inside - share) / 2
            gaps[j, k] -= (curves[j] @ inside - share) / 2
    return gaps


@pytest.mark.parametrize("kernel", ["gaussian", "biweight"])
@pytest.mark.parametrize("law", [stats.norm(), stats.cauchy(), stats.expon()])
def test_the_tournament_matches_direct_sums(law, kernel):
    """The lattice blurs each set's boundary, so they agree only to about the sampling noise."""
    r = np.random.default_rng(0)
    x, first = np.sort(law.rvs(600, random_state=r)), r.permutation(600) < 300
    smoother = Smoother(KERNELS[kernel], 0, WHOLE_LINE)
    tournament = Tournament(x, np.array([first, ~first]) / 300, 300, smoother, widest=1.5)
    while len(tournament.gaps) < 15:
        tournament.play_round(least=0.05)
    exact = brute_force_gaps((x[first], x[~first]), tournament.bandwidths, kernel)
    assert np.ptp(exact) > 0.15
    assert np.abs(tournament.gaps - exact).mean() < 0.006
    assert tournament.distances == pytest.approx(np.abs(exact).max(axis=1), abs=0.5 / 600**0.5)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "rectangular"])
@pytest.mark.parametrize("law", [stats.norm(), stats.lognorm(1), stats.cauchy(), stats.uniform()])
def test_its_error_is_near_the_best_fixed_bandwidths(law, kernel):
    models = [L1KDE(law.rvs(1000, random_state=seed)) for seed in range(4)]

    def mean_error(**options):
        return np.mean(
            [l1_error(m.fit(kernel=kernel, transform=None, **options), law) for m in models]
        )

    assert mean_error() < 1.25 * min(mean_error(bw=h) for h in np.geomspace(0.03, 0.5, 5))


@pytest.mark.parametrize(("count", "n"), [(40, 3000), (300, 10_000), (300, 200_000)])
def test_the_range_grows_down_to_fine_structure(count, n):
    r = np.random.default_rng(1)
    teeth = r.integers(0, count, n) + r.normal(0, 0.05, n)
    assert 0.01 < bw_yatracos(teeth) < 0.05


def test_the_range_grows_up_past_a_narrow_core():
    r = np.random.default_rng(2)
    selection = (
        L1KDE(np.r_[r.normal(0, 0.01, 52), r.normal(0, 1, 48)]).fit(transform=None).selection
    )
    assert 0 < selection.distances.argmin() < len(selection.distances) - 1


def test_the_record_is_on_the_result():
    x = np.random.default_rng(3).normal(size=400)
    res = L1KDE(x).fit(transform=None, adjust=2)
    selection = res.selection
    assert res.bw == 2 * selection.bandwidth == 2 * bw_yatracos(x)
    assert (np.diff(selection.candidates) > 0).all()
    assert selection.distance == selection.distances.min() < 4 * selection.noise
    assert selection.bandwidth == pytest.approx(
        selection.candidates[selection.distances.argmin()], rel=0.5
    )


def test_rng_governs_the_splits():
    x = np.random.default_rng(4).normal(size=400)
    assert bw_yatracos(x, rng=1) == bw_yatracos(x, rng=np.random.default_rng(1)) != bw_yatracos(x)


@pytest.mark.parametrize("step", [0.01, 0.1, 0.5, 2])
def test_rounding_does_not_drive_it_to_zero(step):
    x = np.random.default_rng(5).normal(size=20_000)
    assert bw_yatracos(np.round(x / step) * step) > max(0.5 * bw_yatracos(x), 0.69 * step)
