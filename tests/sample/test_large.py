"""The digest of a large array and the sketch of Dask data, against the sorted rows."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyl1kde import L1KDE, bw_yatracos, load
from pyl1kde._estimate.finder import Finder
from pyl1kde._sample.sample import Sample
from tests.helpers import count_modes, direct_sum, l1_error, normal_error
from validation.densities import DENSITIES

N = 400_000
CONTINUOUS = {
    "normal": lambda r: r.normal(size=N),
    "lognormal": lambda r: r.lognormal(size=N),
    "cauchy": lambda r: r.standard_cauchy(N),
    "uniform": lambda r: 1.7e9 + r.random(N) * 1e4,
    "outlier": lambda r: np.r_[r.normal(size=N), -1e4],
}
TIED = {
    "rounded": lambda r: r.normal(size=N).round(2),
    "small atom": lambda r: np.r_[r.normal(size=N), np.full(400, 0.3)],
    "zero inflated": lambda r: np.r_[r.gamma(3, size=N), np.zeros(N)],
    "counts": lambda r: r.poisson(1.5, N) * 1.0,
}
SKEWED = [stats.lognorm(2), stats.pareto(1)]


@pytest.mark.parametrize("name", CONTINUOUS)
def test_the_digest_gives_the_direct_sum_in_any_row_order(name):
    x = CONTINUOUS[name](np.random.default_rng(0))
    res = L1KDE(x).fit(transform=None)
    assert res._fit.data.digest is not None
    points = np.quantile(x, np.linspace(0, 1, 41))
    exact = direct_sum(points, x, res.bw)
    assert res.pdf(points) == pytest.approx(exact, abs=1e-4 * exact.max())
    assert bw_yatracos(np.sort(x)) == pytest.approx(res.bw, rel=1e-6)
    assert bw_yatracos(x * 7.3 + 11) == pytest.approx(7.3 * res.bw, rel=0.02)


def test_the_digest_carries_weights():
    r = np.random.default_rng(1)
    x = r.uniform(-5, 5, N)
    weights = np.exp(-x * x / 2)
    res = L1KDE(x, weights=weights).fit()
    assert res._fit.data.digest.size == pytest.approx(res.nobs_effective, rel=0.01)
    assert normal_error(res) < 0.01


def test_a_bandwidth_near_the_bins_width_uses_the_rows():
    x = np.random.default_rng(2).normal(size=N)
    points = np.linspace(-1, 1, 30)
    exact = direct_sum(points, x, 0.002)
    assert L1KDE(x).fit(bw=0.002).pdf(points) == pytest.approx(exact, abs=1e-4 * exact.max())


@pytest.mark.parametrize("law", SKEWED)
def test_bins_wider_than_the_bandwidth_give_way_to_the_rows(law):
    x = law.rvs(10**6, random_state=0)
    res = L1KDE(x).fit(transform=None)
    points = np.quantile(x, np.linspace(0.01, 0.99, 20))
    exact = direct_sum(points, x, res.bw)
    assert res.pdf(points) == pytest.approx(exact, abs=1e-4 * exact.max())
    assert l1_error(res, law) < 1.1 * l1_error(res.model.fit(bw="SJ"), law)


@pytest.mark.parametrize("name", ["triangle", "caliper", "kurtotic", "sawtooth"])
@pytest.mark.parametrize("transform", [None, "auto"])
def test_merged_points_do_not_sway_the_bandwidth(name, transform, monkeypatch):
    law, levels = DENSITIES[name], np.linspace(1e-6, 1 - 1e-6, 20_000)
    x = np.interp(np.random.default_rng(0).random(1_500_000), levels, law.ppf(levels))
    res = L1KDE(x).fit(transform=transform)
    monkeypatch.setattr(Sample, "condense", lambda sample, _, forward: sample.mapped(forward))
    assert l1_error(res, law) < 1.15 * l1_error(L1KDE(x).fit(transform=transform), law)


@pytest.mark.parametrize("name", [*TIED, "resampled"])
def test_ties_are_not_binned_away(name):
    r = np.random.default_rng(3)
    x = r.choice(r.normal(size=N), N) if name == "resampled" else TIED[name](r)
    assert L1KDE(x)._data.digest is None


def test_rounding_can_be_coarse_at_the_peak_of_very_many_distinct_values():
    law = stats.lognorm(2, scale=150)
    x = law.rvs(N, random_state=0)
    assert l1_error(L1KDE(x.round()).fit(), law) < 0.01


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_finder_agrees_with_bisection(side):
    r = np.random.default_rng(4)
    knots = np.sort(np.r_[r.standard_cauchy(3000), np.zeros(5)])
    points = np.r_[r.standard_cauchy(9000), knots, -np.inf, np.inf]
    assert (Finder(knots, (-5, 5), side)(points) == knots.searchsorted(points, side)).all()


@pytest.mark.usefixtures("cluster")
class TestDask:
    @pytest.mark.parametrize("name", CONTINUOUS | TIED)
    def test_agrees_with_the_fit_in_memory(self, name):
        x = (CONTINUOUS | TIED)[name](np.random.default_rng(5))
        res, reference = L1KDE(da.from_array(x, chunks=37_000)).fit(), L1KDE(x).fit()
        assert res.nobs == len(x)
        assert res.atoms == pytest.approx(reference.atoms)
        assert res._fit.plan.habits.step == pytest.approx(reference._fit.plan.habits.step)
        assert res.distance(reference) < 0.01

    @pytest.mark.parametrize(
        ("law", "digits", "copies"),
        [
            (stats.norm(), 4, 1),
            (stats.lognorm(1), 2, 1),
            (stats.uniform(), 6, 1),
            (stats.norm(), 15, 3),
        ],
    )
    @pytest.mark.filterwarnings("ignore:Sending large graph")
    def test_ties_that_bins_partly_hide_are_read_rightly(self, law, digits, copies):
        x = law.rvs(3_000_000 // copies, random_state=0).round(digits).repeat(copies)
        chunked, whole = L1KDE(da.from_array(x, 300_000)), L1KDE(x)
        for transform in ("auto", None):
            res, reference = chunked.fit(transform=transform), whole.fit(transform=transform)
            assert not res.atoms
            assert res._fit.plan.habits.repeated == (copies > 1)
            assert res.distance(reference) < 0.005

    @pytest.mark.parametrize("law", SKEWED)
    def test_groups_wider_than_the_bandwidth_are_split(self, law):
        x = law.rvs(10**6, random_state=0)
        res, reference = (L1KDE(rows).fit(transform=None) for rows in (da.from_array(x, 10**5), x))
        assert res.bw == pytest.approx(reference.bw, rel=0.5)
        assert l1_error(res, law) < 1.1 * l1_error(reference, law)

    def test_reads_each_chunk_once(self, tmp_path):
        def chunk(block_id=None):
            with (tmp_path / f"{block_id[0]}").open("a", encoding="utf-8") as log:
                log.write("x")
            return np.random.default_rng(block_id).normal(size=5000)

        x = da.map_blocks(chunk, chunks=((5000,) * 20,), meta=np.empty(0))
        assert 0.05 < bw_yatracos(x) < 0.2
        assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["x"] * 20

    def test_a_column_keeps_its_name_and_survives_saving(self, tmp_path):
        x = np.r_[np.random.default_rng(6).normal(size=50_000), np.nan]
        column = dd.from_pandas(pd.DataFrame({"height": x}), npartitions=5).height
        with pytest.raises(ValueError, match="1 missing"):
            L1KDE(column)
        res = L1KDE(column[column.index >= 10_000], missing="drop").fit()
        assert count_modes(res) == 1
        assert "height" in str(res)
        assert "40,000 (1 missing dropped)" in str(res)
        res.save(tmp_path / "fit.json")
        assert str(load(tmp_path / "fit.json")) == str(res)

    @pytest.mark.parametrize(
        ("x", "options", "message"),
        [
            ([1, 2, np.inf], {}, "finite"),
            ([2.0, 2.0, 2.0], {}, "constant"),
            ([-1.0, -1.0, 2.0], {"bounds": (0, None)}, r"2 value\(s\) outside"),
            ([1.0, 2.0, 3.0], {"weights": [1, 1, 2]}, "weights for Dask data"),
        ],
    )
    def test_bad_input(self, x, options, message):
        with pytest.raises(ValueError, match=message):
            L1KDE(da.from_array(np.array(x), chunks=2), **options)
