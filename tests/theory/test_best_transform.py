import numpy as np
import pytest
from scipy import stats

from pyl1kde.theory.best_transform import best_transform
from pyl1kde.theory.difficulty import difficulty
from pyl1kde.transforms import Asinh, BoxCox, Custom, RuppertWand


def peaked(weight, sd, location=0.0, scale=1.0):
    parts = [stats.Normal(mu=location, sigma=scale * each) for each in (1, sd)]
    return stats.Mixture(parts, weights=[1 - weight, weight])


def test_the_papers_lognormal_example():
    best = best_transform(stats.lognorm(1), "box-cox")
    assert best.transform == BoxCox(0)
    assert (best.before.q, best.after.q, best.are) == pytest.approx((4.60, 1.99, 0.12), abs=0.005)


@pytest.mark.parametrize(("location", "scale"), [(0, 1), (1e6, 50)])
def test_the_papers_kurtotic_example(location, scale):
    best = best_transform(peaked(1 / 3, 0.1, location, scale), "ruppert-wand")
    found = best.transform
    parameters = found.alpha, found.sigma / scale, (found.center - location) / scale
    assert parameters == pytest.approx((0.1731, 0.1011, 0), abs=0.001)
    assert best.after.q == pytest.approx(2.011, abs=0.005)


def test_a_narrow_valley_is_found():
    # This member nearly makes the mixture normal; a search from a grid stops at Q = 3.2.
    mixture = peaked(0.5, 0.05)
    good = difficulty(mixture, transform=RuppertWand(1 / 21, 0.05))
    assert best_transform(mixture, "ruppert-wand").after.q <= good.q


def test_a_map_can_make_q_finite():
    best = best_transform(stats.cauchy(3, 2), "asinh")
    assert best.after.q < difficulty(stats.cauchy(), transform=Asinh()).q
    assert best.transform.center == pytest.approx(3, abs=0.05)
    assert best.are == 0


@pytest.mark.parametrize(
    ("distribution", "sign"), [(stats.expon(5, 3), 1), (stats.weibull_max(1, 5), -1)]
)
def test_shifted_power_starts_from_the_edge_on_either_side(distribution, sign):
    best = best_transform(distribution, "shifted-power")
    assert (best.transform.origin, np.sign(best.transform.scale)) == (5, sign)
    # A power of an exponential variable has a Weibull density.
    weibull = [difficulty(stats.weibull_min(shape)).q for shape in np.arange(3, 4.2, 0.1)]
    assert best.after.q == pytest.approx(min(weibull), abs=1e-3)


def test_a_users_family():
    def powers(p):
        return Custom(
            lambda x: x**p, lambda y: y ** (1 / p), lambda x: p * x ** (p - 1), (0, np.inf)
        )

    own = best_transform(stats.gamma(3), powers, start=[1])
    assert own.after.q == pytest.approx(best_transform(stats.gamma(3), "box-cox").after.q, abs=1e-3)


@pytest.mark.parametrize(
    ("distribution", "family", "start", "error", "message"),
    [
        (stats.norm(), "log", None, ValueError, "family must be one of"),
        (stats.norm(), "asinh", [1], ValueError, "start is for"),
        (stats.norm(), Asinh, None, ValueError, "start must give"),
        (stats.norm(), np.exp, [1], TypeError, "must return a Transform"),
        (stats.norm(), "box-cox", None, ValueError, "leaves out a mass"),
        (stats.norm(), "shifted-power", None, ValueError, "finite end"),
        (stats.uniform(1), "asinh", None, ValueError, "no member with a finite Q"),
    ],
)
def test_bad_input(distribution, family, start, error, message):
    with pytest.raises(error, match=message):
        best_transform(distribution, family, start=start)
