"""The reading of ties: atoms, layers, noise, and the names that it gives to habits."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from scipy import stats

from pyl1kde import L1KDE, bw_yatracos
from pyl1kde._sample.layers import layers
from pyl1kde._sample.observations import Observations
from pyl1kde._sample.reading import read
from pyl1kde._sample.sample import Sample
from tests.helpers import count_modes, direct_sum
from validation.habits import HABITS, TRUTHS, l1_error, record


def reading(x):
    return read(Sample.from_data(np.asarray(x, float)), "auto", (-np.inf, np.inf))


def recorded(habit, n=3000, shape="normal", seed=0):
    return record(HABITS[habit], TRUTHS[shape], n, default_rng(seed))


def modes(x):
    return L1KDE(x).fit().modes().location.tolist()


class TestLayers:
    def test_a_lattice_is_spread_over_its_step(self):
        found = layers(0.3 * np.arange(20), np.full(20, 50.0))
        assert found.widths == pytest.approx(np.full(20, 0.3))

    def test_heaps_are_spread_over_their_own_spacing(self):
        rows = np.where(np.arange(41) % 5, 100.0, 1000.0)
        found = layers(np.arange(41.0), rows)
        at_twenty = found.owners == 20
        assert found.widths[at_twenty].tolist() == [1, 5]
        assert found.shares[at_twenty] == pytest.approx([0.1, 0.9], abs=0.04)
        assert np.bincount(found.owners, found.shares) == pytest.approx(1)

    def test_the_tops_of_two_modes_are_no_spacing(self):
        x = np.arange(60.0)
        rows = np.ceil(1e5 * (stats.norm.pdf(x, 15, 2) + stats.norm.pdf(x, 45, 2)))
        assert layers(x, rows).widths.max() == 1

    def test_nor_is_the_way_from_the_bulk_to_an_outlier(self):
        assert layers(np.r_[np.arange(9.0), 500], np.full(10, 20.0)).widths.max() == 1

    def test_a_heap_at_the_end_of_a_scale_stays_on_it(self):
        x = np.arange(101).repeat(np.where(np.arange(101) % 10, 20, 200))
        assert reading(x).ends == (-0.5, 100.5)

    def test_chance_makes_no_heaps(self):
        rows = default_rng(0).poisson(400, 200) * 1.0
        found = layers(np.arange(200.0), rows)
        assert (rows[found.owners] * found.shares)[found.widths > 1].sum() < 0.005 * rows.sum()


def test_filling_intervals_takes_out_the_variance_of_rounding():
    edges = np.arange(-8, 9) * 0.6
    mass = np.diff(stats.norm.cdf(edges))
    points = Observations(edges[:-1], edges[1:], mass / mass.sum(), 1e6 * mass).points
    assert points.moments == pytest.approx((0, 1), abs=0.01)


class TestNoise:
    @pytest.mark.parametrize("habit", ["whole units", "even digits", "coarse", "a few imputed"])
    def test_rounding_adds_none(self, habit):
        assert np.median([reading(recorded(habit, seed=s)).copies for s in range(9)]) < 1.1

    @pytest.mark.parametrize("copies", [2, 5, 20])
    def test_it_counts_repeated_rows(self, copies):
        x = default_rng(0).normal(size=1000).repeat(copies)
        assert reading(x).copies == pytest.approx(copies, rel=0.02)

    def test_it_sees_repeats_behind_rounding(self):
        x = default_rng(0).normal(size=(9, 2000)).round(2).repeat(8, axis=1)
        assert 6 < np.median([reading(row).copies for row in x]) < 20

    def test_true_fine_detail_is_no_noise(self):
        r = default_rng(0)
        x = (r.integers(12, size=20_000) + r.normal(0, 0.15, 20_000)).round(2)
        assert reading(x).copies < 2
        assert len(modes(x)) == 12

    def test_a_few_distinct_values_keep_enough_observations(self):
        x = np.repeat([0, 1, 2, 3, 5, 6, 8], [13, 4, 7, 3, 1, 3, 1])
        x = np.r_[x, 13, 15, 18, 24, 30, 32, 37, 45, 70, 71, 76, 127]
        assert L1KDE(x).fit()._fit.plan.effective_size > 15


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("n", [3000, 30_000])
def test_each_habit_is_undone(habit, n):
    ours, theirs = 0, 0
    for shape in ("normal", "bimodal", "skewed"):
        model = L1KDE(recorded(habit, n, shape))
        ours += l1_error(model.fit(), HABITS[habit], TRUTHS[shape])
        theirs += l1_error(model.fit(bw="nrd0"), HABITS[habit], TRUTHS[shape])
    assert ours < 0.85 * theirs


@pytest.mark.parametrize("habit", ["fives and tens", "deflated", "two instruments", "weak heaps"])
def test_the_plain_bandwidth_hides_the_comb_of_the_rows_themselves(habit):
    x = recorded(habit, 30_000)
    res, points = L1KDE(x).fit(transform=None), np.linspace(60, 120, 50)
    assert res.bw == bw_yatracos(x)
    assert res.pdf(points) == pytest.approx(direct_sum(points, x, res.bw), rel=1e-3)
    assert count_modes(res) == 1


@pytest.mark.parametrize("habit", ["fives and tens", "deflated", "repeated rows"])
def test_a_joint_fit_draws_no_comb(habit):
    x = recorded(habit)
    res = L1KDE(np.column_stack([x, x + default_rng(1).normal(0, 13, len(x))])).fit()
    assert l1_error(res.marginal(0), HABITS[habit], TRUTHS["normal"]) < 0.1


@pytest.mark.parametrize("habit", ["fives and tens", "zeros and heaps", "logged", "sticky chain"])
def test_the_reported_choices_give_the_curve_back(habit):
    res = L1KDE(recorded(habit, shape="skewed")).fit()
    again = res.model.fit(bw=res.bw, transform=res.transform, degree=res.degree, atoms=res.atoms)
    assert again.pdf(res.support) == pytest.approx(res.density, rel=1e-9)


def test_a_balanced_panel_always_counts_as_its_distinct_rows():
    fits = (L1KDE(x.repeat(10)).fit() for x in np.random.default_rng(0).gamma(3, size=(12, 300)))
    assert [round(res._fit.plan.effective_size) for res in fits] == [300] * 12


def test_bands_widen_with_repeats_and_not_with_rounding():
    def error(x):
        return (
            L1KDE(x)
            .fit(bw=0.8, degree=2, atoms=[])
            .get_prediction([0.0])
            .summary_frame()
            .mean_se[0]
        )

    x = default_rng(0).normal(size=1000)
    assert [error(x.repeat(9)), error(x.round(1))] == pytest.approx([error(x)] * 2, rel=0.2)


class TestConversions:
    def test_a_few_imputed_values_among_whole_numbers(self):
        r = default_rng(0)
        x = r.normal(r.choice([30, 60], 2000), 6)
        assert modes(np.r_[x[:10], x[10:].round()]) == pytest.approx([30, 60], abs=3)

    def test_square_roots_of_counts(self):
        r = default_rng(0)
        x = np.sqrt(r.poisson(r.choice([12, 40], 2000)))
        assert modes(x) == pytest.approx([3.4, 6.3], abs=0.3)

    def test_fahrenheit_as_celsius(self):
        r = default_rng(0)
        x = ((r.normal(r.choice([60, 76], 2000), 4).round() - 32) / 1.8).round(1)
        assert modes(x) == pytest.approx([15.6, 24.4], abs=1)
        assert L1KDE(x).fit()._fit.plan.effective_size > 1500

    def test_centimetres_and_inches(self):
        r = default_rng(0)
        x = r.normal(170, 10, 3000)
        x = np.where(r.random(3000) < 0.5, x.round(), (x / 2.54).round() * 2.54)
        assert modes(x) == pytest.approx([170], abs=3)

    def test_two_significant_figures(self):
        res = L1KDE([float(f"{v:.2g}") for v in default_rng(0).lognormal(0, 2, 30_000)]).fit()
        points = np.geomspace(0.05, 50, 200)
        assert res.pdf(points) == pytest.approx(stats.lognorm(2).pdf(points), rel=0.15)


class TestAtoms:
    def test_a_top_code_in_rounded_data(self):
        samples = np.minimum(default_rng(0).lognormal(3, 0.4, (20, 500)), 42).round(1)
        assert sum(list(reading(x).atoms) == [42] for x in samples) >= 18

    def test_sentinels_side_by_side(self):
        x = np.r_[default_rng(0).normal(40, 9, 1000).round(1), [97, 98, 99] * 100]
        assert list(reading(x).atoms) == [97, 98, 99]

    def test_a_sentinel_far_from_larger_heaps(self):
        x = np.r_[recorded("fives and tens", 5000), np.full(60, 999)]
        assert list(reading(x).atoms) == [999]

    def test_a_small_pile_far_from_a_large_count(self):
        r = default_rng(0)
        x = np.r_[r.normal(10, 2, 1000).round(), r.uniform(20, 40, 3000), np.full(60, 35.5)]
        assert list(reading(x).atoms) == [35.5]

    def test_chance_seldom_makes_one(self):
        r = default_rng(0)
        for draw in (
            lambda n: r.exponential(12, n).astype(int),
            lambda n: r.integers(30, size=n),
            lambda n: r.choice(r.normal(size=n), n),
            lambda n: r.normal(size=n).repeat(r.geometric(0.2, n)),
        ):
            assert sum(bool(reading(draw(n)).atoms) for n in [40, 150, 600] * 40) <= 5

    def test_a_sticky_chain_has_none(self):
        r, chain = default_rng(0), [0.1]
        for jump, threshold in zip(30 * r.normal(size=5000), np.log(r.random(5000)), strict=True):
            here = chain[-1]
            chain.append(here + jump if threshold < (here**2 - (here + jump) ** 2) / 2 else here)
        assert not reading(chain).atoms

    def test_a_scale_of_ten_is_discrete(self):
        assert len(reading(default_rng(0).integers(1, 11, 300)).atoms) == 10

    def test_the_rare_values_of_a_coarse_scale_are_atoms_too(self):
        assert len(reading(np.repeat([1, 2, 3, 4, 5], [2, 30, 50, 30, 1])).atoms) == 5
        assert len(reading(np.r_[np.zeros(95), default_rng(0).gamma(4, size=5)]).atoms) == 1

    def test_one_common_value_does_not_make_the_rest_discrete(self):
        r = default_rng(0)
        hours = np.r_[np.full(700, 40), np.full(350, 35), r.normal(38, 12, 1950).round()]
        assert len(reading(hours).rows) > 1700

    def test_one_atom_spelled_two_ways(self):
        r = default_rng(0)
        a, b = (L1KDE(np.r_[[atom] * 300, r.normal(size=500)]).fit() for atom in (0.3, 0.1 + 0.2))
        assert a.distance(b) < 0.2
        both = L1KDE(np.repeat([0.3, 0.1 + 0.2, 1, 2], 20)).fit()
        assert both.pmf([0.3, 0.1 + 0.2, 0.31]).tolist() == [0.5, 0.5, 0]
        assert np.isfinite(both.llf)

    def test_a_pile_that_is_smoothed_does_not_decide_the_bandwidth(self):
        x = default_rng(0).normal(size=500)
        piled = L1KDE(np.r_[x, np.full(400, 0.5)]).fit(atoms=None, transform=None)
        assert piled.bw == pytest.approx(bw_yatracos(x), rel=0.3)


class TestOneReading:
    def test_groups_share_their_atoms(self):
        x = default_rng(0).poisson(np.repeat([1, 3, 4, 8], 150))
        fits = L1KDE.from_formula("x ~ g", {"x": x, "g": np.repeat(list("abcd"), 150)}).fit()
        assert len({res.bw == 0 for res in fits.values()}) == 1

    def test_a_small_group_gets_the_atom_that_the_rest_show(self):
        x = np.r_[default_rng(0).gamma(3, size=520), np.zeros(102)]
        data = pd.DataFrame({"x": x, "g": np.repeat(list("baab"), [20, 500, 100, 2])})
        assert L1KDE.from_formula("x ~ g", data).fit()["b"].atoms == pytest.approx({0: 2 / 22})

    def test_a_group_may_cross_zero_if_another_does(self):
        x = default_rng(0).normal(np.repeat([0, 2], 20))
        data = {"x": np.r_[x[:20], np.abs(x[20:])], "g": np.repeat([0, 1], 20)}
        assert L1KDE.from_formula("x ~ g", data).fit()[1].cdf(0) > 0

    def test_a_discrete_fit_is_near_a_smooth_one_of_the_same_counts(self):
        x = default_rng(0).poisson(3, 5500)
        discrete, smooth = L1KDE(x[:5000]).fit(), L1KDE(x[5000:]).fit(atoms=None)
        assert discrete.bw == 0 < smooth.bw
        shares = [np.bincount(part, minlength=20) / len(part) for part in np.split(x, [5000])]
        expected = np.abs(shares[0] - shares[1]).sum()
        assert [discrete.distance(smooth), smooth.distance(discrete)] == pytest.approx(
            [expected] * 2
        )
        assert discrete.compare(smooth).distance == pytest.approx(expected)


@pytest.mark.parametrize(
    ("habit", "words"),
    [
        ("whole units", "a step of 1\n"),
        ("converted twice", "a step of "),
        ("fives and tens", "a step of 1, with heaps about 5 apart"),
        ("exact or fives", "heaps about 5 apart, for some of the rows"),
        ("two digits", "uneven steps"),
        ("repeated rows", "repeat more than rounding explains"),
    ],
)
def test_the_summary_names_the_habit(habit, words):
    text = str(L1KDE(recorded(habit, shape="skewed")).fit())
    assert words in text
    assert ("Rounded" in text) == (habit != "repeated rows")
