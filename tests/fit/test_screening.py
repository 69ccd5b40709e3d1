"""A mixture is smoothed only if it may win."""

import numpy as np
from scipy import stats

from pyl1kde import L1KDE
from pyl1kde._fit.judging import Judge
from pyl1kde.transforms import BoxCox, NormalScores


def test_the_density_of_a_mixture_under_a_map():
    x, scores = np.geomspace(0.01, 90, 30), NormalScores((0.3, 0.7), (0, 2), (1, 0.2), BoxCox(0))
    direct = 0.3 * stats.lognorm(1).pdf(x) + 0.7 * stats.lognorm(0.2, scale=np.e**2).pdf(x)
    assert np.allclose(scores.mixture_logpdf(x), np.log(direct))


def test_the_screen_turns_mixtures_away_at_no_cost_in_error(monkeypatch):
    # These clusters have valleys between them, and no normal curve suits them.
    r, shifts = np.random.default_rng(0), 0.9 * np.arange(4)
    points, *samples = r.beta(2, 2, (9, 3000)) + r.choice(shifts, (9, 3000))
    truth = stats.beta(2, 2).pdf(points[:, None] - shifts).mean(axis=1)

    def error():
        return np.mean([np.maximum(1 - L1KDE(x).fit().pdf(points) / truth, 0) for x in samples])

    screened, verdicts, screen = error(), [], Judge.is_promising
    monkeypatch.setattr(Judge, "is_promising", lambda *a: verdicts.append(screen(*a)) or True)
    assert screened < 1.01 * error()
    assert not all(verdicts)
