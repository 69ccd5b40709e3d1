"""What must hold for every fit, on seeded random mixtures and options."""

import pickle

import numpy as np
import pytest

from pyl1kde import KERNELS, L1KDE
from tests.helpers import mass_by_quadrature

SHAPES = [
    lambda r, n: r.normal(size=n),
    lambda r, n: r.lognormal(0, r.uniform(0.3, 2), n),
    lambda r, n: r.standard_t(r.uniform(1.5, 5), n),
    lambda r, n: r.beta(r.uniform(0.5, 3), r.uniform(0.5, 3), n),
    lambda r, n: -r.gamma(r.uniform(0.5, 3), size=n),
    lambda r, n: r.random(n),
]


def random_case(seed):
    r = np.random.default_rng(seed)
    n = int(10 ** r.uniform(1, 3.5))
    x = SHAPES[seed % 6](r, n)
    if r.random() < 0.3:
        x = np.r_[x, r.normal(r.normal(0, 5), 10 ** r.uniform(-1.5, 0), n // 2)]
    if r.random() < 0.2:
        x = np.round(x * 16) / 16
    if r.random() < 0.2:
        x = np.r_[x, np.full(n // 2, x[0])]
    model = {"weights": r.exponential(size=len(x))} if r.random() < 0.25 else {}
    if r.random() < 0.25:
        model["bounds"] = (x.min() - r.choice([0, 0.01, 3]), None)
    options = [{}, {}, {"transform": None}, {"kernel": str(r.choice(list(KERNELS)))}][seed % 4]
    return x, model, options


@pytest.mark.parametrize("seed", range(90))
def test_a_fit_is_one_distribution(seed):
    x, model, options = random_case(seed)
    res = L1KDE(x, **model).fit(**options)
    atoms = sum(res.atoms.values())
    assert mass_by_quadrature(res) + atoms == pytest.approx(1, abs=3e-3)

    p = np.r_[1e-7, np.linspace(0.001, 0.999, 199), 1 - 1e-7]
    points = res.ppf(p)
    smooth = ~np.isin(points, list(res.atoms))
    assert (np.diff(points) >= 0).all()
    assert res.cdf(points[smooth]) == pytest.approx(p[smooth], abs=1e-8)
    assert (res.cdf(points) >= p - 1e-8).all()
    assert res.cdf(points) + res.sf(points) == pytest.approx(1, abs=1e-12)
    below = sum(mass for place, mass in res.atoms.items() if place <= points[80])
    assert mass_by_quadrature(res, points[80]) + below == pytest.approx(
        res.cdf(points[80]), abs=3e-3
    )

    assert res.pdf(points) == pytest.approx(np.exp(res.logpdf(points)))
    assert res.pdf(points)[::50].tolist() == [res.pdf(point) for point in points[::50]]
    assert res.cdf([-np.inf, np.inf]).tolist() == pytest.approx([0, 1], abs=1e-15)
    assert res.pdf([-np.inf, np.inf]).tolist() == [0, 0]
    assert np.isfinite([res.llf, res.mean, res.var, res.entropy]).all()
    assert res.hdr(0.9).mass.sum() >= 0.9 - 1e-6
    assert "Variable" in str(res)


@pytest.mark.parametrize("seed", range(100, 140))
def test_order_shift_and_units_change_nothing(seed):
    x, model, options = random_case(seed)
    # Zero is a bound for data that keep to one side of it, so these must cross it.
    centre = np.median(np.unique(x))
    x = x - centre
    if "bounds" in model:
        model["bounds"] = (model["bounds"][0] - centre, None)
    res = L1KDE(x, **model).fit(**options)
    points = np.quantile(x, np.linspace(0.02, 0.98, 25))

    order = np.random.default_rng(0).permutation(len(x))
    shuffled = {key: value[order] if key == "weights" else value for key, value in model.items()}
    assert L1KDE(x[order], **shuffled).fit(**options).pdf(points) == pytest.approx(
        res.pdf(points), rel=1e-6
    )

    def move(values):
        return (values - 0.417 * x.max()) * 3.3e-5

    moved = model | ({"bounds": (move(model["bounds"][0]), None)} if "bounds" in model else {})
    other = L1KDE(move(x), **moved).fit(**options)
    assert other.cdf(move(points)) == pytest.approx(res.cdf(points), abs=1e-3)


@pytest.mark.parametrize("seed", range(200, 224))
def test_the_reported_choices_give_the_curve_back(seed):
    x, model, options = random_case(seed)
    res = L1KDE(x, **model).fit(**options)
    again = res.model.fit(
        bw=res.bw or 1.0,
        kernel=res.kernel,
        transform=res.transform,
        degree=res.degree,
        atoms=res.atoms,
    )
    assert again.pdf(res.support) == pytest.approx(res.density, rel=1e-9)
    assert pickle.loads(pickle.dumps(res)).pdf(res.support).tolist() == res.density.tolist()


def extreme_case(seed):
    """Few rows, ties, weights of any size, outliers at any scale, and bounds close to the data."""
    r = np.random.default_rng(seed)
    n = int(10 ** r.uniform(0.7, 3))
    x = SHAPES[seed % 6](r, n) * 10 ** r.uniform(-3, 3)
    if r.random() < 0.3:
        step = x.std() / r.uniform(2, 30) * r.choice([1, 1, 5], n)
        x = np.round(x / step) * step
    if r.random() < 0.15:
        x = x.repeat(r.geometric(0.3, n))
    if r.random() < 0.4:
        far = x.std() * 10 ** r.choice([r.uniform(2, 17), r.uniform(17, 100)], p=[0.8, 0.2])
        x = np.r_[x, far * r.choice([-1, 1], r.integers(1, 3)) * r.uniform(1, 2)]
    model = {}
    if r.random() < 0.4:
        orders = r.choice([1, 10, 300])
        ranks = x.argsort().argsort() / len(x)
        shape = r.choice([r.random(len(x)), (ranks - r.random()) ** 2])
        model["weights"] = 10 ** (orders * (1 - 2 * shape))
    if r.random() < 0.4:
        room = np.ptp(np.quantile(x, [0.2, 0.8])) * r.choice([0, 1e-12, 0.01, 1, np.inf], 2)
        model["bounds"] = (x.min() - room[0], x.max() + room[1])
    return x, model


@pytest.mark.filterwarnings("ignore::pyl1kde.FitWarning")
@pytest.mark.parametrize("seed", [*range(200), 242, 361, 367, 540, 1016, 1309, 1457])
def test_extreme_input_gets_a_sound_fit(seed):
    x, model = extreme_case(seed)
    res = L1KDE(x, **model).fit()
    weights = model.get("weights", np.ones(len(x)))
    weights = weights / weights.max()
    low, high = model.get("bounds", (-np.inf, np.inf))
    low, high = max(low, 0 if x.min() >= 0 else low), min(high, 0 if x.max() <= 0 else high)
    assert res.cdf(np.nextafter(low, -np.inf)) < 1e-15
    assert res.sf(high) < 1e-15
    assert np.isfinite([res.llf, res.mean, res.var]).all()
    assert "Variable" in str(res)
    if res.transform is not None:
        smoothed = x[(weights > 1e-3) & (res.pmf(x) == 0)]
        assert res.transform.edges[0] <= smoothed.min() <= smoothed.max() <= res.transform.edges[1]

    # The fit's median lies among the rows', however far the outliers are.
    if res.nobs_effective > 8:
        doubt = min(0.05 + 1.5 / np.sqrt(min(res._fit.plan.effective_size or np.inf, len(x))), 0.45)
        lower, upper = np.quantile(
            x, [0.5 - doubt, 0.5 + doubt], weights=weights, method="inverted_cdf"
        )
        step = res._fit.plan.habits.step
        assert lower - step <= res.ppf(0.5) <= upper + step
