"""Saving and loading."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyl1kde import L1KDE, L1KDEResults, MinimumDistance, load, transforms

SAVED = Path(__file__).with_name("saved")
R = np.random.default_rng(0)
X = pd.Series(R.exponential(size=200), name="délai", index=[f"r{i}" for i in range(200)])
FITS = {
    "default": lambda: L1KDE(X).fit(),
    "mapped": lambda: L1KDE(X**3, weights=X + 1, bounds=(0, None)).fit(),
    "atoms": lambda: L1KDE(X.where(X > 0.4, 0).mask(X > 4), missing="drop").fit(adjust=1.2),
    "discrete": lambda: L1KDE(X.astype(int)).fit(),
    "paper": lambda: L1KDE(X).fit(bw=MinimumDistance(), transform="log"),
}


@pytest.mark.parametrize("kind", FITS)
def test_a_fit_comes_back_whole(kind, tmp_path):
    res = FITS[kind]()
    res.save(tmp_path / "fit.json")
    json.loads((tmp_path / "fit.json").read_text(), parse_constant=pytest.fail)
    back = L1KDEResults.load(tmp_path / "fit.json")
    assert str(back) == str(res)
    assert back.transform == res.transform
    assert back.predict().equals(res.predict())
    assert back.selection.distances.tolist() == res.selection.distances.tolist()
    assert back.model.fit().bw == res.model.fit().bw


def test_groups_come_back_whole(tmp_path):
    data = {"x": X.to_numpy(), "g": np.resize(["a", "b"], 200), "k": np.repeat([1, 2], 100)}
    fits = L1KDE.from_formula("x ~ g + k", data).fit()
    fits.save(tmp_path / "fits.json")
    back = load(tmp_path / "fits.json")
    assert list(back) == list(fits)
    assert str(back) == str(fits)


@pytest.mark.parametrize("name", json.loads((SAVED / "expected.json").read_text()))
def test_files_from_format_version_1_still_open(name):
    """The files and values were written by the release that introduced the format."""
    expected = json.loads((SAVED / "expected.json").read_text())[name]
    back = load(SAVED / name)
    res = back[expected["group"]] if "group" in expected else back
    if "cdf" in expected:
        assert res.cdf(expected["x"]) == pytest.approx(expected["cdf"], abs=1e-12)
    assert res.pdf(expected["x"]) == pytest.approx(expected["pdf"], rel=1e-10)
    assert (np.ravel(res.bw).tolist(), res.nobs) == (expected["bw"], expected["nobs"])
    assert "Variable" in str(back)


def test_a_users_own_map_is_refused_and_the_old_file_kept(tmp_path):
    (tmp_path / "fit.json").write_text("old")
    own = transforms.Custom(np.log, np.exp, np.reciprocal, (0, np.inf))
    with pytest.raises(TypeError, match="own map"):
        L1KDE(X).fit(transform=own).save(tmp_path / "fit.json")
    assert (tmp_path / "fit.json").read_text() == "old"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "cannot be opened"),
        (lambda text: "[]", "not a saved"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "upgrade"),
        (lambda text: text.replace("BoxCox", "Custom"), "unknown"),
        (lambda text: text.replace('"widths": [', '"widths": [1, '), "do not match"),
    ],
)
def test_a_damaged_file(damage, message, tmp_path):
    path = tmp_path / "fit.json"
    L1KDE(X).fit(transform="log").save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        load(path)
