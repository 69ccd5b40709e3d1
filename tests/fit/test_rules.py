"""Each tuned rule of the default fit, with data on which the fit is worse without it."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._fit import adapting, judging
from pyl1kde._sample import layers, noise
from pyl1kde._select import cuts
from pyl1kde._select.bandwidth import averaged
from pyl1kde._select.maps import candidates, choose
from tests.helpers import l1_error
from validation import densities, habits
from validation.densities import DENSITIES


def on_density(name, n, samples):
    law = DENSITIES[name]
    draws = law.ppf(default_rng(0).random(samples * n)).reshape(samples, n)
    # The shift keeps zero from being a bound.
    centre = law.ppf(np.array([0.5 + 1e-9]))
    points = law.ppf((np.arange(2000) + 0.5) / 2000)
    ratios = [L1KDE(x - centre).fit().pdf(points - centre) / law.pdf(points) for x in draws]
    return 2 * np.maximum(1 - np.array(ratios), 0).mean()


def on_habit(name, n, shape, samples):
    habit, truth, r = habits.HABITS[name], habits.TRUTHS[shape], default_rng(0)
    fits = (L1KDE(habits.record(habit, truth, n, r)).fit() for _ in range(samples))
    return np.mean([habits.l1_error(res, habit, truth) for res in fits])


def at_a_pole():
    law, r = DENSITIES["matterhorn"], default_rng(0)
    return np.mean(
        [densities.l1_error(L1KDE(law.sample(100, r)).fit().pdf, law) for _ in range(60)]
    )


def without_neighbours(marks):
    return (replace(each, neighbours=list) for each in candidates.automatic(marks))


LONE = candidates.FAMILIES | {"auto": without_neighbours}
RULES = [
    (choose, "_MAP_PRICE", 0, lambda: on_density("uniform", 100, 20)),
    (choose, "_SEARCH_PRICE", 0, lambda: on_density("pareto", 100, 30)),
    (choose, "_DEGREE_PRICE", 0, lambda: on_density("uniform", 1000, 15)),
    (choose, "_NARROWING_PRICE", 0, lambda: on_density("normal", 100, 20)),
    (choose, "FAMILIES", LONE, lambda: on_density("pareto", 1000, 10)),
    (candidates, "_GAPS_IF_OPEN", 3, lambda: on_density("infinite_peak", 1000, 10)),
    (averaged, "_NEAR_TIE", 0.01, lambda: on_density("uniform", 1000, 15)),
    (averaged, "_LEANING", 1e9, lambda: on_density("normal", 1000, 15)),
    (judging, "_MOST_GAIN", 1e9, lambda: on_density("normal_cubed", 10_000, 4)),
    (judging, "_FREEDOM_PRICE", 0, lambda: on_density("skewed_bimodal", 1000, 8)),
    (judging, "_DOUBLE_PRICE_SIZE", 0, lambda: on_density("trimodal", 60, 30)),
    (
        judging,
        "_CUT_PRICES",
        judging._CUT_PRICES | {"gap": 1},
        lambda: on_density("marronite", 100, 20),
    ),
    (
        judging,
        "_CUT_PRICES",
        judging._CUT_PRICES | {"sharp peak": -1},
        lambda: on_density("normal_cubed", 100, 20),
    ),
    (adapting, "_POLE", 0, at_a_pole),
    (cuts, "_JUMP_SCORE", 1e9, lambda: on_density("uniform_scale_mixture", 1000, 4)),
    (cuts, "_GAP_MARGIN", 1e9, lambda: on_density("trimodal_uniform", 300, 10)),
    (noise, "_COMB", 1e9, lambda: on_habit("deflated", 3000, "seasons", 8)),
    (noise, "_LEAST_WINDOW", 0.6, lambda: on_habit("rounded panel", 10_000, "normal", 8)),
    (noise, "_HIDDEN", 1, lambda: on_habit("rounded panel", 3000, "normal", 8)),
    (layers, "_CHANCE", 0.01, lambda: on_habit("rounded panel", 3000, "normal", 8)),
    (noise.Resolution, "near", lambda *_: 0.0, lambda: on_habit("deflated", 30_000, "seasons", 3)),
]


@pytest.mark.parametrize(("owner", "name", "off", "error"), RULES, ids=[rule[1] for rule in RULES])
def test_the_error_is_larger_without(owner, name, off, error, monkeypatch):
    with_rule = error()
    monkeypatch.setattr(owner, name, off)
    assert error() > 1.05 * with_rule


def test_a_flat_density_gets_the_plain_estimate_between_two_edges():
    fits = [L1KDE(x).fit() for x in default_rng(0).uniform(-1, 1, (10, 1000))]
    assert np.mean([l1_error(res, stats.uniform(-1, 2)) for res in fits]) < 0.025


def test_a_band_is_zero_where_the_density_is():
    res = L1KDE(default_rng(0).exponential(size=300)).fit()
    assert res.get_prediction([-1.0]).summary_frame().mean_ci_upper.item() == 0


def test_the_simultaneous_band_is_never_the_narrower():
    res = L1KDE(default_rng(0).random(300), bounds=(0, 1)).fit(bw=0.6)
    frames = (res.get_prediction([0.1], resamples=20, rng=s).summary_frame(0.01) for s in range(20))
    assert all((frame.simultaneous_ci_upper >= frame.mean_ci_upper).all() for frame in frames)
