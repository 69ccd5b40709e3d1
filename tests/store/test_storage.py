"""Saving and loading."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyl1kde import L1KDE, L1KDEResults, MinimumDistance, load, transforms

SAVED = Path(__file__).parents[1] / "saved"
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
    res.save(tmp_path / "fit.json", row_labels=True)
    json.loads((tmp_path / "fit.json").read_text(encoding="utf-8"), parse_constant=pytest.fail)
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


@pytest.mark.parametrize("name", json.loads((SAVED / "expected.json").read_text(encoding="utf-8")))
def test_files_from_format_version_1_still_open(name):
    """The files and values were written by the release that introduced the format."""
    expected = json.loads((SAVED / "expected.json").read_text(encoding="utf-8"))[name]
    back = load(SAVED / name)
    res = back[expected["group"]] if "group" in expected else back
    if "cdf" in expected:
        assert res.cdf(expected["x"]) == pytest.approx(expected["cdf"], abs=1e-12)
    assert res.pdf(expected["x"]) == pytest.approx(expected["pdf"], rel=1e-10)
    assert (np.ravel(res.bw).tolist(), res.nobs) == (expected["bw"], expected["nobs"])
    assert "Variable" in str(back)


def test_a_users_own_map_is_refused_and_the_old_file_kept(tmp_path):
    (tmp_path / "fit.json").write_text("old", encoding="utf-8")
    own = transforms.Custom(np.log, np.exp, np.reciprocal, (0, np.inf))
    with pytest.raises(TypeError, match="own map"):
        L1KDE(X).fit(transform=own).save(tmp_path / "fit.json")
    assert (tmp_path / "fit.json").read_text(encoding="utf-8") == "old"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "cannot be opened"),
        (lambda text: "[]", "not a saved"),
        (lambda text: "[" * 100_000, "cannot be opened"),
        (lambda text: text.replace('"BoxCox"', '"Custom", "own": {"function": "id"}'), "cannot be"),
        (lambda text: text.replace('"adjust": 1', '"adjust": -1'), "bandwidth is not positive"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "upgrade"),
        (lambda text: text.replace("BoxCox", "Custom"), "unknown"),
        (lambda text: text.replace('"widths": [', '"widths": [1, '), "do not match"),
    ],
)
def test_a_damaged_file(damage, message, tmp_path):
    path = tmp_path / "fit.json"
    L1KDE(X).fit(transform="log").save(path)
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        load(path)


def damaged(value):
    """Copies of plain values in which one field is gone, cut short, or of the wrong kind."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: wrong} for wrong in damaged(item))
    elif isinstance(value, list) and value:
        yield value[1:]
        yield from ([wrong, *value[1:]] for wrong in damaged(value[0]))
    yield from (None, "nan", [])


@pytest.mark.parametrize("name", ["atoms", "discrete", "joint", "joint-plain"])
def test_damage_to_any_field_is_refused_or_harmless(name, tmp_path):
    path, refused = tmp_path / "fit.json", 0
    res = load(SAVED / f"{name}.json")
    res.save(path)
    points = res.rvs(5, rng=0)
    for plain in damaged(json.loads(path.read_bytes())):
        path.write_text(json.dumps(plain), encoding="ascii")
        try:
            back = load(path)
        except ValueError as error:
            refused += f"{path} cannot be opened" in str(error) or pytest.fail(str(error))
        else:
            assert not np.isnan(back.loglikeobs(points)).any()
            assert np.isfinite(back.rvs(5, rng=0)).all()
    assert refused > 80


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("no space")

    path = tmp_path / "fit.json"
    L1KDE(X[:50]).fit().save(path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        L1KDE(X).fit().save(path)
    assert load(path).nobs == 50
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")
def test_saving_again_keeps_the_files_mode_and_links(tmp_path):
    path, link = tmp_path / "fit.json", tmp_path / "link.json"
    path.touch(0o600)
    link.symlink_to(path)
    L1KDE(X).fit().save(link)
    assert (load(path).nobs, path.stat().st_mode & 0o777) == (200, 0o600)
    with pytest.raises(ValueError, match="regular file"):
        L1KDE(X).fit().save(tmp_path)


FRAME = pd.DataFrame({"x": X, "y": R.normal(size=200), "g": np.resize(["a", "b"], 200)})


@pytest.mark.parametrize("formula", ["~ x", "x ~ g", "~ x + y"])
def test_row_labels_are_saved_only_on_request(formula, tmp_path):
    res, path = L1KDE.from_formula(formula, FRAME).fit(), tmp_path / "fit.json"
    res.save(path)
    assert b'"r199"' not in path.read_bytes()
    res.save(path, row_labels=True)
    assert b'"r199"' in path.read_bytes()


def test_a_fit_without_its_labels_still_goes_by_name(tmp_path):
    L1KDE(X).fit().save(tmp_path / "one.json")
    assert "bw" in load(tmp_path / "one.json").params
    L1KDE(FRAME[["x", "y"]]).fit().save(tmp_path / "two.json")
    with pytest.raises(ValueError, match="must have the columns"):
        load(tmp_path / "two.json").pdf({"y": 1, "z": 1})


@pytest.mark.parametrize("kind", FITS)
def test_without_its_data_a_fit_is_the_same_distribution(kind, tmp_path):
    res, path = FITS[kind](), tmp_path / "fit.json"
    res.save(path, remove_data=True, row_labels=True)
    assert set(json.loads(path.read_bytes())["data"]) == {"name", "nobs", "dropped", "bounds"}
    load(path).save(path)
    back = load(path)
    assert back.loglikeobs(X).equals(res.loglikeobs(X))
    assert back.modes().equals(res.modes())
    assert (back.nobs, back.mean, back.distance(res)) == (res.nobs, res.mean, 0)
    assert str(back) == repr(res)
    for needs_rows in (back.summary, back.predict, lambda: back.llf, lambda: res.compare(back)):
        with pytest.raises(ValueError, match="saved with remove_data=True"):
            needs_rows()


def test_groups_and_joint_fits_without_their_data(tmp_path):
    path, fits = tmp_path / "fit.json", L1KDE.from_formula("x ~ g", FRAME).fit()
    fits.save(path, remove_data=True)
    assert (load(path)["b"].cdf(1), str(load(path))) == (fits["b"].cdf(1), repr(fits))

    model = L1KDE(FRAME[["x", "y"]])
    model.fit(degree=2).save(path, remove_data=True)
    assert load(path).pdf(FRAME).equals(model.fit(degree=2).pdf(FRAME))
    with pytest.raises(ValueError, match="remove_data=True"):
        load(path).marginal("x").summary()
    with pytest.raises(ValueError, match="degree 0"):
        model.fit(degree=0).save(path, remove_data=True)


def test_a_marginal_keeps_its_tails(tmp_path):
    res = L1KDE(FRAME[["x", "y"]]).fit().marginal("y")
    res.save(tmp_path / "fit.json")
    assert load(tmp_path / "fit.json").logpdf(30) == res.logpdf(30)


def test_many_rows_are_written_as_bytes_and_come_back_exactly(tmp_path):
    x, weights = np.random.default_rng(0).lognormal(size=(2, 20_000))
    path, name = tmp_path / "fit.json", '{"float64": "'
    L1KDE(pd.Series(x, name=name), weights=weights).fit().save(path)
    plain = json.loads(path.read_bytes())
    assert list(plain["data"]["values"]) == ["float64"]
    (tmp_path / "indented.json").write_text(json.dumps(plain, indent=1), encoding="utf-8")
    for model in (load(path).model, load(tmp_path / "indented.json").model):
        assert (model.endog.tolist(), model.weights.tolist()) == (x.tolist(), weights.tolist())
        assert model.endog_names == name
