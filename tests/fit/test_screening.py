"""A mixture is smoothed only if it may win."""

import numpy as np
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._fit.judging import Judge
from pyl1kde.transforms import BoxCox, NormalScores
from validation.densities import DENSITIES


def test_the_density_of_a_mixture_under_a_map():
    x, scores = np.geomspace(0.01, 90, 30), NormalScores((0.3, 0.7), (0, 2), (1, 0.2), BoxCox(0))
    direct = 0.3 * stats.lognorm(1).pdf(x) + 0.7 * stats.lognorm(0.2, scale=np.e**2).pdf(x)
    assert np.allclose(scores.mixture_logpdf(x), np.log(direct))


def test_the_screen_turns_away_only_mixtures_that_would_lose(monkeypatch):
    r = np.random.default_rng(0)
    samples = [DENSITIES[name].sample(1000, r) for name in ("claw", "smooth_comb")]
    # Flat-topped clusters have valleys between them, and no normal curve suits them.
    samples += [r.beta(2, 2, 3000) + r.integers(0, 4, 3000) * 0.9 for _ in range(2)]
    samples += [np.r_[r.laplace(0, 1, 2000), r.lognormal(2, 0.7, 2000)] for _ in range(2)]
    screened = [L1KDE(x).fit() for x in samples]
    verdicts, screen = [], Judge.is_promising
    monkeypatch.setattr(Judge, "is_promising", lambda *a: verdicts.append(screen(*a)) or True)
    assert max(res.distance(res.model.fit()) for res in screened) < 0.01
    assert set(verdicts) == {True, False}
