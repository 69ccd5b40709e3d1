"""Each kind of plot shows the fit's own numbers, and groups can be told apart."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pyl1kde
from pyl1kde import L1KDE
from pyl1kde._report.choices import Choices
from pyl1kde._report.layouts import lay_out

R = np.random.default_rng(0)
X, W = R.lognormal(size=600), R.exponential(size=600)
SKEWED, INFLATED = L1KDE(X).fit(), L1KDE(np.r_[np.zeros(200), X]).fit()
DISCRETE = L1KDE([0, 0, 1, 3]).fit(atoms="all")
ARRANGEMENTS = ["overlay", "ridge", "violin", "facet", "cdf", "sf"]


def grouped(samples, weights=None, **options):
    table = {
        "x": np.concatenate(samples),
        "g": np.repeat(range(len(samples)), [*map(len, samples)]),
    }
    return L1KDE.from_formula("x ~ g", table, weights=weights).fit(**options)


TWELVE = grouped([R.normal(k, 1, 80) for k in range(12)], bw=0.4)
UNEQUAL = grouped([X[:450], 3 * X[450:]])
MIXED = grouped([np.r_[np.zeros(100), X[:200]], np.r_[np.zeros(40), np.full(60, 2.0)], X[200:]])


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def layers(res, **options):
    fits = [each._fit for each in res.values()] if hasattr(res, "values") else [res._fit]
    return lay_out(fits, [], Choices(**options), options.get("log", False)).layers


@pytest.mark.parametrize("kind", ["cdf", "sf"])
def test_probabilities_step_upright_at_atoms(kind):
    for res in (SKEWED, INFLATED, DISCRETE):
        ax = res.plot(kind=kind)
        x, y = ax.lines[0].get_data()
        last = np.append(np.diff(x) > 0, True)
        assert y[last] == pytest.approx(getattr(res, kind)(x[last]))
        steps = dict(zip(x[~last], np.abs(np.diff(y))[~last[:-1]], strict=True))
        assert steps == pytest.approx(res.atoms)
        assert x[0] <= ax.get_xlim()[0] + 1e-9
        assert len(ax.figure.axes) == 1


def test_a_log_plot_has_the_density_of_the_logarithm():
    ax = INFLATED.plot(log=True)
    x, y = ax.lines[0].get_data()
    assert ax.get_xscale() == "log"
    assert np.trapezoid(y, np.log10(x)) == pytest.approx(0.75, abs=1e-3)
    assert y == pytest.approx(0.75 * stats.norm(0, 1 / np.log(10)).pdf(np.log10(x)), abs=0.08)
    assert y.max() < ax.get_ylim()[1] < 1.2 * y.max()
    assert "25.0% lies off the axis" in ax.get_xlabel()


@pytest.mark.parametrize("log", [False, True])
def test_the_histogram_holds_the_weight_that_is_not_in_atoms(log):
    res = L1KDE(np.r_[X, np.zeros(200)], weights=np.r_[W, np.ones(200)]).fit()
    (bars,) = layers(res, hist=True, log=log)[0].areas
    edges = np.unique(bars.x)
    expected = np.histogram(X, edges, weights=W)[0] / (W.sum() + 200)
    assert bars.upper[::2] * np.diff(np.log10(edges) if log else edges) == pytest.approx(expected)
    assert res.plot(hist=True, log=log).get_ylim()[1] > bars.upper.max()


@pytest.mark.parametrize("options", [{}, {"bw": 2}])
def test_rounding_makes_no_comb_in_the_histogram(options):
    res = L1KDE(np.arange(53).repeat(60) * 0.1).fit(atoms=None, **options)
    (bars,) = layers(res, hist=True)[0].areas
    assert bars.upper[2:-2] == pytest.approx(1 / 5.3)


def test_a_cdf_comes_with_the_samples_steps_and_known_bands():
    ((_, y, (steps, band), *_),) = layers(SKEWED, curve="cdf", hist=True, band="simultaneous")
    assert steps.upper[1::2] == pytest.approx(stats.ecdf(X).cdf.evaluate(steps.x[1::2]))
    assert (band.upper - y).max() == pytest.approx(stats.kstwo(600).ppf(0.95), rel=0.01)
    (band,) = layers(DISCRETE, curve="cdf", band="pointwise")[0].areas
    wilson = stats.binomtest(3, 4).proportion_ci(method="wilson")
    assert np.interp(2, band.x, band.lower) == pytest.approx(wilson.low)
    assert np.interp(2, band.x, band.upper) == pytest.approx(wilson.high)


def test_a_cdf_over_a_density_gets_its_own_axis():
    ax = SKEWED.plot(SKEWED.plot(), kind="cdf")
    assert [each.get_ylabel() for each in ax.figure.axes] == ["Density", "Cumulative probability"]


def test_fill_shades_under_the_curve():
    ax = SKEWED.plot(fill=True, rug=False, color="red")
    (area,) = ax.collections
    assert area.get_paths()[0].vertices[:, 1].max() == ax.lines[0].get_ydata().max()
    assert area.get_facecolor()[0, :3].tolist() == [1, 0, 0]


def test_groups_scale_by_their_rows_or_weights():
    weighted = grouped([X[:450], 3 * X[450:]], np.repeat([1, 9], [450, 150]))
    for fits, scaled, areas in (
        (UNEQUAL, False, [1, 1]),
        (UNEQUAL, True, [0.75, 0.25]),
        (weighted, True, [0.25, 0.75]),
    ):
        ax = fits.plot(scale_by_size=scaled)
        drawn = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines]
        assert drawn == pytest.approx(areas, abs=2e-3)
        assert [t.get_text() for t in ax.get_legend().texts] == ["0 (n = 450)", "1 (n = 150)"]


def test_twelve_lines_all_differ():
    assert len({(line.get_color(), line.get_linestyle()) for line in TWELVE.plot().lines}) == 12


@pytest.mark.parametrize(
    ("fits", "options"),
    [
        (TWELVE, {}),
        (TWELVE, {"kind": "cdf"}),
        (TWELVE, {"kind": "sf", "fill": True}),
        (grouped([-X[:300], -2 * X[300:]]), {}),
        (UNEQUAL, {"log": True}),
        (grouped(np.split(X, 50), bw=1), {}),
        (grouped([np.r_[R.random(99), np.ones(900)], np.r_[R.random(99), np.zeros(900)]]), {}),
        (grouped([np.r_[X / 1000, 100 + X], np.r_[100 - X / 1000, X]]), {}),
    ],
)
def test_the_legend_covers_no_curve_and_no_atom(fits, options):
    ax = fits.plot(**options)
    ax.figure.draw_without_rendering()
    box = ax.get_legend().get_window_extent()
    assert ax.bbox.contains(*box.min)
    assert ax.bbox.contains(*box.max)
    for line in (line for each in ax.figure.axes for line in each.lines):
        path = line.get_transform().transform_path(line.get_path())
        assert not box.count_contains(path.vertices)
        assert line.get_linestyle() == "None" or not path.intersects_bbox(box, filled=False)


@pytest.mark.parametrize("kind", ["ridge", "violin"])
def test_rows_share_one_scale_and_their_names_do_not_touch(kind):
    ax = TWELVE.plot(kind=kind)
    ax.figure.draw_without_rendering()
    names = ax.get_yticklabels()
    assert [name.get_text() for name in names] == [f"{k} (n = 80)" for k in range(12)]
    boxes = [name.get_window_extent() for name in names]
    assert all(boxes[k].y0 > boxes[k + 1].y1 for k in range(11))
    ratios = [
        np.abs(line.get_ydata() - base).max() / res.density.max()
        for line, base, res in zip(ax.lines, ax.get_yticks(), TWELVE.values(), strict=True)
    ]
    assert ratios == pytest.approx([ratios[0]] * 12, rel=1e-3)


def test_violins_keep_apart_and_give_quartiles_and_atoms():
    for layer, res in zip(layers(MIXED, arrangement="violin"), MIXED.values(), strict=True):
        assert np.abs(np.r_[layer.y, layer.masses] - layer.base).max() < 0.5
        assert layer.quartiles == pytest.approx(res.ppf([0.25, 0.5, 0.75]))
    assert [text.get_text() for text in MIXED.plot(kind="violin").texts] == ["33%", "60%", "40%"]


def test_a_spike_does_not_flatten_the_ridges():
    ax = grouped([np.r_[X[:100] / 1e4, 1 + X], 1 + X]).plot(kind="ridge")
    assert ax.lines[1].get_ydata().max() > 0.1
    assert "cut off" in ax.get_title(loc="right")


def test_facets_share_their_axes_and_can_use_the_callers():
    cells = MIXED.plot(kind="facet")
    assert [cell.get_title() for cell in cells] == ["0 (n = 300)", "1 (n = 100)", "2 (n = 400)"]
    assert len({(cell.get_xlim(), cell.get_ylim()) for cell in cells}) == 1
    own = plt.subplots(1, 2)[1]
    assert UNEQUAL.plot(own, kind="facet").tolist() == own.tolist()
    x, y = own[1].lines[0].get_data()
    assert (y.tolist(), own[1].get_xlabel()[0]) == (UNEQUAL[1].pdf(x).tolist(), "x")


@pytest.mark.parametrize("kind", ARRANGEMENTS)
def test_every_option_at_once_and_a_fit_without_its_data(kind, tmp_path):
    def curves(fits, **options):
        cells = np.ravel(fits.plot(kind=kind, log=True, fill=True, scale_by_size=True, **options))
        return [line.get_xydata().tolist() for cell in cells for line in cell.lines]

    MIXED.save(tmp_path / "fits.json", remove_data=True)
    bare = pyl1kde.load(tmp_path / "fits.json")
    assert curves(bare) == curves(MIXED, band="pointwise")
    assert np.isfinite(np.concatenate(list(filter(None, curves(MIXED, hist=True))))).all()
    with pytest.raises(ValueError, match="hist needs the data"):
        bare.plot(kind=kind, hist=True)


@pytest.mark.parametrize("kind", ["ridge", "facet"])
def test_group_names_stay_text(kind):
    table = pd.DataFrame({"x": X, "g": np.resize([r"$\oops{$", "_b"], 600)})
    ax = np.ravel(L1KDE.from_formula("x ~ g", table).fit(bw=1).plot(kind=kind))[0]
    ax.figure.draw_without_rendering()
    assert r"\$\oops{\$" in ax.get_title() + ax.get_yticklabels()[0].get_text()


@pytest.mark.parametrize(
    ("res", "options", "error", "message"),
    [
        (SKEWED, {"kind": "ridge"}, ValueError, "kind must be one of density, cdf, sf for one"),
        (UNEQUAL, {"kind": "box"}, ValueError, "overlay, ridge, violin, facet"),
        (SKEWED, {"log": "x"}, TypeError, "log must be True or False"),
        (SKEWED, {"kind": "cdf", "band": "wide"}, ValueError, "band"),
        (L1KDE(-X).fit(), {"log": True}, ValueError, "needs positive values"),
        (UNEQUAL, {"kind": "facet", "ax": []}, ValueError, "an Axes for each of the 2 groups"),
        (UNEQUAL, {"ax": []}, TypeError, "ax must be one Axes"),
    ],
)
def test_a_refusal_is_clear_and_leaves_no_figure(res, options, error, message):
    with pytest.raises(error, match=message):
        res.plot(**options)
    assert not plt.get_fignums()


def test_a_notebook_shows_the_summary_with_names_as_text(tmp_path):
    table = pd.DataFrame({"<b>": X, "w": W, "g": np.resize(["<b>", "c"], 600)})
    single = L1KDE(table["<b>"]).fit()
    for res in (single, L1KDE(table[["<b>", "w"]]).fit(), L1KDE.from_formula("w ~ g", table).fit()):
        assert res._repr_html_() == res.summary().as_html()
        assert "&lt;b&gt;" in res._repr_html_()
    single.save(tmp_path / "fit.json", remove_data=True)
    assert "&lt;b&gt;" in pyl1kde.load(tmp_path / "fit.json")._repr_html_()
