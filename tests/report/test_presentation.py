"""Summaries and plots."""

import csv
import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from statsmodels.iolib.summary import Summary

from pyl1kde import L1KDE, L1KDEResults

X = np.random.default_rng(0).lognormal(size=400)
HOSTILE = ["<b>a_b&c,=1", "=1+1", r"$\oops{x^2~$ 50%", "_hidden"]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def fits(name):
    grouped = pd.DataFrame({name: X, "g": np.resize([name, "other"], 400)})
    return L1KDE(grouped[name]).fit(), L1KDE.from_formula(
        "x ~ g", grouped.rename(columns={name: "x"})
    ).fit()


def test_the_summary_reports_the_choices():
    res = L1KDE(X * 1e-3).fit(transform=None)
    summary = res.summary()
    assert isinstance(summary, Summary)
    cells = {str(row[0]).strip(): str(row[1]) for table in summary.tables for row in table}
    assert cells["No. observations:"] == "400"
    assert cells["Kernel:"] == "gaussian"
    assert float(cells["Bandwidth:"].split()[0]) == pytest.approx(res.bw, rel=1e-3)
    assert "Yatracos" in cells["Chosen by:"]
    assert "sampling noise 0.025" in cells["Yatracos distance:"]


def test_a_doubtful_fit_says_so():
    assert "Is 0 a bound?" in L1KDE(X).fit(bw=0.3).summary().extra_txt
    x = np.random.default_rng(1).pareto(0.5, 1000)
    assert "A transformation may help" in L1KDE(x).fit(transform=None).summary().extra_txt
    assert "sparse" not in L1KDE(x).fit().summary().extra_txt


def test_an_offset_keeps_its_digits():
    assert "17000000" in str(L1KDE(1.7e9 + X).fit())


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text(name):
    for res in fits(name):
        summary = res.summary(title=name)
        assert name in summary.as_text()
        assert "<b>" not in summary.as_html() + summary._repr_html_()
        cells = [cell for row in csv.reader(io.StringIO(summary.as_csv())) for cell in row]
        assert ("'" + name if name.startswith("=") else name) in cells
        assert not any(cell.startswith("=") for cell in cells)
        ax = res.plot()
        ax.figure.canvas.draw()
    assert len(ax.get_legend().get_texts()) == 2


def test_latex_is_escaped():
    latex = L1KDE(pd.Series(X, name=r"<a_b&c\d{^~%$#")).fit().summary().as_latex()
    assert (
        r"\textless{}a\_b\&c\textbackslash{}d\{\textasciicircum{}\textasciitilde{}\%\$\#" in latex
    )


@pytest.mark.parametrize("transform", ["auto", None])
def test_the_plot_resolves_the_bulk(transform):
    r = np.random.default_rng(2)
    for x in (np.r_[r.normal(size=500), 1e6], r.standard_cauchy(2000)):
        res = L1KDE(x).fit(transform=transform)
        ax = res.plot()
        low, high = ax.get_xlim()
        assert -20 < low < -2 < 2 < high < 20
        drawn_x, drawn_y = ax.lines[0].get_data()
        assert drawn_y.tolist() == res.pdf(drawn_x).tolist()


def test_the_plot_shows_a_small_far_cluster_atoms_and_bands():
    r = np.random.default_rng(3)
    res = L1KDE(np.r_[r.normal(size=900), r.normal(60, 1, 100), np.full(200, -9)]).fit()
    ax = res.plot(band="simultaneous", color="red")
    assert ax.get_xlim()[0] < -9 < 62 < ax.get_xlim()[1]
    assert "for the true curve" in ax.get_title(loc="right")
    assert ax.figure.axes[1].lines[0].get_xydata().tolist() == [[-9, pytest.approx(1 / 6)]]


def test_diagnostics_show_both_scales_and_the_criterion():
    res = L1KDE(X).fit()
    _, mapped, criterion = res.plot_diagnostics().axes
    assert mapped.get_xlabel() == res.transform.formula()
    assert criterion.lines[0].get_ydata().tolist() == res.selection.distances.tolist()
    assert len(L1KDE(X).fit(bw=1).plot_diagnostics().axes) == 1


def with_zeros(count):
    return L1KDE(np.r_[np.zeros(count), X]).fit()


@pytest.mark.parametrize("before", [True, False])
def test_log_axes(before):
    for res in (L1KDE(X).fit(), with_zeros(100), L1KDE(np.c_[X, X[::-1]]).fit()):
        ax = plt.subplots()[1]
        if before:
            ax.set(xscale="log", yscale="log")
        res.plot(ax).set(xscale="log", yscale="log")
        for low, high in (ax.get_xlim(), ax.get_ylim()):
            assert 1e-5 < low < 0.2 < 0.4 < high < 100


def test_shared_axes_show_every_fit_and_keep_their_scale():
    left, right = plt.subplots(1, 2, sharex=True, sharey=True)[1]
    spike = L1KDE(np.r_[X / 1000, 100 + X]).fit()
    spike.plot(left)
    L1KDE(X - 50).fit().plot(right)
    assert left.get_xlim()[0] < -50 < 105 < left.get_xlim()[1]
    assert (left.get_yscale(), left.get_ylim()[0]) == ("linear", 0)
    assert right.get_ylim()[1] > 0.9 * spike.density.max()
    assert spike.plot().get_yscale() == "log"


def test_the_users_limits_and_labels_stay():
    ax = plt.subplots()[1]
    ax.set(xlim=(1, 2), xlabel="mine")
    with_zeros(100).plot(ax)
    assert (ax.get_xlim(), ax.get_xlabel(), plt.gca()) == ((1, 2), "mine", ax)


def test_the_label_follows_the_limits():
    res = L1KDE(X).fit()
    ax = res.plot()
    ax.set_xlim(0, res.ppf(0.5))
    assert ax.get_xlabel() == f"y ({0.5 + res.cdf(0):.1%} lies off the axis)"
    ax.set_xlim(-1, 1e4)
    assert ax.get_xlabel() == "y"


def test_atoms_share_one_axis_on_which_a_small_one_is_small():
    ax = with_zeros(400).plot()
    L1KDE(np.r_[-999, X]).fit(atoms=[-999]).plot(ax)
    L1KDE([1, 1, 2, 2]).fit(atoms="all").plot(ax)
    _, atoms = ax.figure.axes
    assert [line.get_ydata()[0] for line in atoms.lines] == pytest.approx([0.5, 1 / 401, 0.5])
    assert atoms.get_ylim()[1] >= 1
    assert ax.get_xlim()[0] > -2


def test_a_curve_is_not_drawn_on_an_axis_of_probabilities():
    ax = L1KDE([1, 1, 2, 2]).fit(atoms="all").plot()
    res = L1KDE(X / 100).fit()
    res.plot(ax)
    assert [each.get_ylabel() for each in ax.figure.axes] == ["Probability", "Density"]
    assert ax.get_ylim()[1] < 1 < 0.9 * res.density.max() < ax.figure.axes[1].get_ylim()[1]


def test_a_fit_without_its_data_can_be_drawn(tmp_path):
    res = with_zeros(100)
    res.save(tmp_path / "fit.json", remove_data=True)
    drawn = L1KDEResults.load(tmp_path / "fit.json").plot().lines[0]
    assert drawn.get_xydata().tolist() == res.plot().lines[0].get_xydata().tolist()
