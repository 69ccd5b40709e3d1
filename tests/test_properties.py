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
