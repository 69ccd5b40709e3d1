"""The R package's functions, in rpy2's embedded R."""

from contextlib import chdir

import numpy as np
import pytest

import pyl1kde
import pyl1kde.r
from tests.manual import ROOT, examples

X = np.random.default_rng(0).lognormal(size=20_000)


@pytest.fixture(scope="module")
def r(live_r):
    """Run R code as a notebook cell would, with X as x."""
    import rpy2.robjects as robjects

    pyl1kde.r.export()
    robjects.globalenv["x"] = robjects.FloatVector(X)
    robjects.r("pdf(NULL)")
    yield lambda code: list(robjects.r(f"local({{\n{code}\n}})"))
    robjects.r("dev.off(); rm(x); detach('pyl1kde')")


def test_the_numbers_are_pythons(r):
    res = pyl1kde.L1KDE(X).fit()
    assert r("density(x, bw = bw.yatracos(x, gridsize = Inf))$bw") == [pyl1kde.bw_yatracos(X)]
    assert r("dl1kde(1:3, l1kde(x))") == res.pdf([1, 2, 3]).tolist()
    assert r("quantile(l1kde(x), 0.3)") == [res.ppf(0.3)]
    assert r("summary(l1kde(x))$text") == res.summary("x").as_text().splitlines()


def test_python_can_call_back_into_r(r):
    assert r("l1kde(x, bw = sd)$bw") == pytest.approx([X.std(ddof=1)])


def test_conditions_keep_their_classes(r):
    assert r("tryCatch(l1kde(1), error = class)")[0] == "pyl1kde_value_error"
    assert r("tryCatch(l1kde(mpg ~ carb, mtcars), warning = class)")[0] == "pyl1kde_group_warning"


def test_exporting_again_attaches_once_and_needs_no_reticulate(r):
    assert set(pyl1kde.r.export()) == set(r("ls('pyl1kde')")) > {"l1kde", "bw.yatracos"}
    assert r("sum(search() == 'pyl1kde')") == [1]
    assert r("l1kde(precip); isNamespaceLoaded('reticulate')") == [False]


def test_the_layers_and_the_methods_of_other_packages_generics_work(r):
    layer = "ggplot2::ggplot(iris, ggplot2::aes(Sepal.Length)) + geom_l1kde(n = 50)"
    assert r(f"nrow(ggplot2::layer_data({layer}))") == [50]
    assert r("inherits(ggplot2::autoplot(l1kde(precip)), 'ggplot')") == [True]
    assert r("glance(l1kde(precip))$nobs") == [70]


HELP = [
    page for page in sorted(ROOT.glob("r_bridge/man/*.Rd")) if b"examples{" in page.read_bytes()
]


@pytest.mark.parametrize("page", HELP, ids=lambda page: page.stem)
def test_the_help_pages_examples_run(r, page):
    run = "source(textConnection(capture.output(tools::Rd2ex(page))), local = TRUE, echo = TRUE)"
    assert r(f"page <- {page.as_posix()!r}; capture.output({run})")


@pytest.mark.parametrize("page", examples("r"))
def test_the_manuals_examples_run(r, page, tmp_path):
    code = examples("r")[page].replace("library(pyl1kde)", "")
    with chdir(tmp_path):
        assert r(f"capture.output(withAutoprint({{{code}}}))")
