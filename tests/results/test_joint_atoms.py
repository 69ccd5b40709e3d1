"""Joint fits with atoms and discrete columns, their conditionals, grids and frames of draws."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyl1kde import L1KDE, JointResults, load


def workers(n=1500, seed=0):
    """Hours are zero more often with age and with children, who come with youth."""
    r = np.random.default_rng(seed)
    age = r.normal(40, 8, n)
    kids = r.binomial(3, stats.norm.sf(age, 30, 15) / 1.5)
    works = r.random(n) < stats.norm.sf(age + 5 * kids, 48, 12)
    return pd.DataFrame({"age": age, "hours": works * r.gamma(4, 10 * age), "kids": kids})


FRAME = workers()
FIT = L1KDE(FRAME).fit()
PAIR = L1KDE(FRAME[["age", "hours"]]).fit()


@pytest.mark.parametrize("options", [{}, {"transform": None}, {"transform": {"hours": "log"}}])
def test_draws_keep_the_atoms_and_their_dependence(options):
    draws = L1KDE(FRAME).fit(**options).rvs(40_000, rng=0, as_frame=True)
    assert set(draws.kids) == {0, 1, 2, 3}
    assert draws.hours.min() == 0 or options == {"transform": None}
    ours, theirs = (each.assign(idle=each.hours == 0) for each in (draws, FRAME))
    assert ours.idle.mean() == pytest.approx(theirs.idle.mean(), abs=0.01)
    assert ours.corr().to_numpy() == pytest.approx(theirs.corr().to_numpy(), abs=0.05)


def test_a_tiny_table_of_positive_values_gives_no_negative_draws():
    assert L1KDE(FRAME[:25]).fit().rvs(5000, rng=0).min() == 0


def test_pdf_sums_and_integrates_to_the_marginals():
    ages, hours = np.linspace(0, 80, 81), np.linspace(1e-6, 12_000, 301)
    heights = FIT.grid({"age": ages, "hours": np.append(0, hours)}).to_numpy().reshape(81, 302, 4)
    idle, working = heights[:, 0], np.trapezoid(heights[:, 1:], hours, axis=1)
    assert idle.sum() == pytest.approx(FIT.atoms["hours"][0], abs=1e-3)
    assert FIT.marginal("hours").atoms == pytest.approx({0: (FRAME.hours == 0).mean()})
    assert (idle + working).sum(axis=1) == pytest.approx(FIT.marginal("age").pdf(ages), abs=1e-4)
    assert (idle + working).sum(axis=0) == pytest.approx(FIT.marginal(2).pmf(range(4)), abs=1e-3)
    assert "The data are discrete" in str(FIT.marginal("kids"))
    assert FIT.pdf([[40, 100, 0.5], [40, -1, 0]]).tolist() == [0, 0]
    assert np.isnan(FIT.pdf([40, np.nan, 0]))
    assert FIT.loglikeobs().sum() == pytest.approx(FIT.llf)


@pytest.mark.parametrize("given", [["age"], ["kids"], ["hours"], ["age", "kids"], ["hours", "age"]])
def test_the_chain_rule_holds(given):
    for row in (FRAME[FRAME.hours == 0].iloc[0], FRAME[FRAME.hours > 0].iloc[0]):
        first, *others = given
        step = FIT.conditional(row[[first]])
        logs = [FIT.marginal(first).loglikeobs([row[first]]).item()]
        for name in others:
            logs.append(step.marginal(name).loglikeobs([row[name]]).item())
            step = FIT.conditional(row[given])
        logs.append(step.loglikeobs(row.to_frame().T).item())
        assert sum(logs) == pytest.approx(FIT.logpdf(row), abs=2e-3)


def test_a_conditional_follows_the_truth():
    for kids in (0, 1):
        for age in (32, 48):
            res = FIT.conditional({"age": age, "kids": kids})
            assert res.pmf(0) == pytest.approx(stats.norm.cdf(age + 5 * kids, 48, 12), abs=0.08)
            assert res.mean / res.sf(0) == pytest.approx(40 * age, rel=0.15)


def test_a_level_counts_the_atoms_first():
    draws = PAIR.rvs(20_000, rng=0)
    inside = (draws[:, 1] == 0) | (PAIR.pdf(draws) >= PAIR.hdr_level(0.8))
    assert inside.mean() == pytest.approx(0.8, abs=0.015)
    assert PAIR.hdr_level(0.1) == np.inf


@pytest.mark.parametrize(
    "res",
    [FIT, FIT.conditional({"kids": 1}), FIT.conditional({"hours": 0}), PAIR.conditional({0: 40})],
    ids=["joint", "two left", "one discrete", "one left"],
)
def test_every_kind_is_saved_and_drawn(res, tmp_path):
    res.save(tmp_path / "fit.json")
    for back in (load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(res))):
        assert str(back) == str(res) != repr(res)
        assert (back.rvs(20, rng=0) == res.rvs(20, rng=0)).all()
    assert np.ravel(back.plot())[0].has_data()
    plt.close("all")


def test_a_fit_without_its_data_gives_marginals_conditionals_and_plots(tmp_path):
    PAIR.save(tmp_path / "fit.json", remove_data=True)
    back = load(tmp_path / "fit.json")
    assert back.marginal("hours").ppf(0.7) == PAIR.marginal("hours").ppf(0.7)
    assert back.conditional({"age": 50}).mean == PAIR.conditional({"age": 50}).mean
    assert back.plot().get_legend()
    plt.close("all")
    with pytest.raises(ValueError, match="outside the data"):
        back.conditional({"age": 200})


def test_atoms_can_be_named_refused_and_replayed():
    model = FIT.model
    assert model.fit(atoms={"kids": None}).atoms["kids"] == {}
    assert "smooths the piles" in str(model.fit(atoms=None))
    assert model.fit(atoms=FIT.atoms).llf == pytest.approx(FIT.llf)
    choices = {"bw": FIT.H, "transform": FIT.transform, "degree": FIT.degree}
    assert model.fit(**choices, atoms=FIT.atoms).llf == pytest.approx(FIT.llf)
    with pytest.raises(ValueError, match="other atoms"):
        L1KDE(FRAME.assign(kids=FRAME.kids + 0.5)).fit(**choices)
    with pytest.raises(ValueError, match="values of the data"):
        model.fit(atoms={"hours": [-7]})
    with pytest.raises(ValueError, match='only with bw="yatracos"'):
        model.fit(bw=1.0, atoms={"hours": [0]})


A, B = np.random.default_rng(1).lognormal(size=(2, 400))
HALF = np.arange(400) % 2


@pytest.mark.parametrize(
    "columns",
    [
        (HALF, np.arange(400) % 3),
        (A * HALF, B * (1 - HALF)),
        (A * HALF, B * np.append(1 - HALF[:-4], [1] * 4)),
        (HALF, A, np.where(HALF, 2 * A, B)),
        (HALF, np.where(HALF, 1.5, B)),
        (HALF[:14], A[:14]),
        (A, np.where(HALF, -999, B), np.minimum(B[::-1], 2)),
        (A, *np.random.default_rng(2).integers(0, 10, (4, 400))),
    ],
    ids=["table", "apart", "all but apart", "collinear", "constant", "tiny", "codes", "sparse"],
)
def test_awkward_tables_give_one_distribution(columns):
    x = np.column_stack(columns)
    res = L1KDE(x, weights=1 + (np.arange(len(x)) % 5)).fit()
    assert np.isfinite([res.llf, *res.logpdf(res.rvs(200, rng=0))]).all()
    assert any(res.atoms.values())
    assert "at " in str(res)
    assert "Given" in str(res.conditional({0: x[3, 0]}))
    assert np.isfinite(res._fit.resampled(np.random.default_rng(0)).llf)


def test_too_many_combinations_smooth_the_richest_column():
    x = np.random.default_rng(0).integers(0, [12, 10, 10, 10], (3000, 4))
    assert [len(each) for each in L1KDE(x).fit().atoms.values()] == [0, 10, 10, 10]
    with pytest.raises(ValueError, match="limit is 2,000"):
        L1KDE(x).fit(atoms="all")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"age": 140}, "age = 140, outside the data"),
        ({"age": np.nan}, "finite value for 'age'"),
        ({"wage": 3}, "must name one of"),
        ({"kids": 1.5}, "takes only 0, 1, 2, 3"),
        ({"age": FRAME.age.min(), "hours": FRAME.hours.max()}, "no rows lie at or near"),
        ({"age": [30, 40]}, "one number"),
        ({"age": "40"}, "one number"),
        ({"age": 40, 0: 41}, "twice"),
        ({}, "at least one"),
        ({"age": 40, "hours": 0, "kids": 0}, "leave at least one"),
        (40, "must be a dict"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(given, message):
    with pytest.raises((ValueError, TypeError), match=message):
        FIT.conditional(given)


def test_a_conditional_refuses_what_needs_rows():
    one, two = PAIR.conditional({"age": 40}), FIT.conditional({"age": 40})
    assert isinstance(two, JointResults)
    for ask in (
        lambda: one.llf,
        lambda: one.get_prediction([1.0]),
        lambda: one.compare(one),
        one.predict,
        one.plot_diagnostics,
        one.model.fit,
        lambda: one.bootstrap(lambda fit: fit.mean),
        lambda: two.bootstrap(lambda fit: fit.pdf([100, 0])),
        lambda: two.llf,
        lambda: two.marginal("hours").llf,
    ):
        with pytest.raises(ValueError, match="given age = 40 has none"):
            ask()
    plt.close("all")


def test_a_table_of_counts_is_its_rows_and_can_be_resampled():
    table, counts = FRAME[["age", "hours"]][:300], 1 + np.arange(300) % 2
    res = L1KDE(table, freq_weights=counts).fit()
    assert res.llf == pytest.approx(L1KDE(table.to_numpy().repeat(counts, axis=0)).fit().llf)
    interval = PAIR.bootstrap(lambda fit: fit.conditional({"age": 40}).pmf(0), resamples=40)
    assert 0.005 < interval.bse < 0.04


def test_a_formulas_conditional_reads_new_frames():
    res = L1KDE.from_formula("~ np.log(age) + hours + kids", FRAME).fit().conditional({"kids": 0})
    assert res.predict(FRAME).to_numpy() == pytest.approx(
        res.pdf(np.c_[np.log(FRAME.age), FRAME.hours])
    )


def test_frames_of_draws_and_grids():
    assert (FIT.rvs(5, rng=1, as_frame=True).to_numpy() == FIT.rvs(5, rng=1)).all()
    assert FIT.rvs(as_frame=True).shape == (1, 3)
    assert FIT.rvs(0).shape == (0, 3)
    grid = PAIR.grid(20).reset_index()
    assert (grid.age.nunique(), grid.hours.nunique()) == (20, 21)
    assert grid.density.to_numpy() == pytest.approx(PAIR.pdf(grid).to_numpy())
    assert PAIR.grid([30, 40, 50]).unstack().shape == (3, 3)
    assert PAIR.grid([[30, 40, 50], [0, 1.0]]).unstack().shape == (3, 2)
    with pytest.raises(ValueError, match="limit is 10,000,000"):
        PAIR.grid(10_000)
    with pytest.raises(ValueError, match="one count"):
        FIT.rvs((2, 3), as_frame=True)
