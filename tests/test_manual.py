"""The manual's Python examples run, its links lead somewhere, and its numbers are the code's."""

import re
from contextlib import chdir

import matplotlib.pyplot as plt
import pytest

import pyl1kde
from tests.manual import PAGES, ROOT, examples

PROGRAMS = examples("python")


def run(page, folder):
    names = {}
    with chdir(folder):
        exec(PROGRAMS[page], names)
    plt.close("all")
    return names


# That page attaches the functions to R for good; tests/r/test_export.py covers the same call.
@pytest.mark.parametrize("page", [page for page in PROGRAMS if page != "r"])
def test_the_examples_run(page, tmp_path, request):
    if "pyl1kde.r" in PROGRAMS[page]:
        request.getfixturevalue("live_r")
    made = [type(value).__module__ for value in run(page, tmp_path).values()]
    assert any(module.startswith("pyl1kde") for module in made)


def test_the_tutorial_reports_what_it_computes(tmp_path):
    names, text = (
        run("tutorial", tmp_path),
        (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"),
    )
    res, (early, late) = names["res"], names["fits"].values()
    region = res.hdr(0.9).iloc[0]
    for claim in (
        f"one, at {res.modes().location.item():.0f}",
        f"{region.lower:.0f} to {region.upper:.0f}",
        f"{res.cdf(700):.2f}, the chance",
        f"distance is {early.compare(late).total_variation:.2f}",
        f"{early.bw:.0f} and {late.bw:.0f}",
        f"from {early.ppf(0.5):.0f} to {late.ppf(0.5):.0f}",
    ):
        assert claim in text


def test_the_reference_names_every_export():
    text = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    names = {*pyl1kde.__all__, *pyl1kde.transforms.__all__}
    names |= {name for name in dir(pyl1kde.L1KDEResults) if not name.startswith("_")}
    assert not names - set(re.findall(r"\w+", text))


def test_the_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\(([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / path
            assert target.exists(), page
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
                assert anchor in [re.sub(",? ", "-", heading) for heading in headings], page
