"""Pickles, of this release and of the first."""

import gzip
import pickle
import pickletools
import sys

import numpy as np
import pytest

from pyl1kde import L1KDE, GroupWarning, load_pickle
from tests.saved.make_pickles import FRAME, STORED, answers, make_fits


def halve(x):
    return x / 2


@pytest.fixture(scope="module")
def fits():
    with pytest.warns(GroupWarning):
        return make_fits()


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    path = tmp_path_factory.mktemp("old") / "fits.pickle"
    path.write_bytes(gzip.decompress(STORED.read_bytes()))
    return load_pickle(path)


def test_pickles_from_0_1_0_give_the_same_numbers(old, fits):
    loaded, expected = old
    assert list(loaded) == list(fits)
    for name, fit in loaded.items():
        assert type(fit) is type(fits[name])
        assert answers(fit) == pytest.approx(expected[name], rel=1e-9), name
        assert "Variable" in str(fit)
        assert answers(pickle.loads(pickle.dumps(fit))).tolist() == answers(fit).tolist()


def test_pickles_from_0_1_0_keep_labels_keys_and_maps(old):
    loaded, _ = old
    assert loaded["weighted"].predict().index.names == ["plot", "visit"]
    assert [*loaded["groups"], *loaded["groups"].failures] == list(FRAME.day.unique())
    assert loaded["custom"].transform.base.function is np.log
    assert loaded["subclass"].transform.formula() == "2 asinh(x / 1)"
    assert loaded["atoms"].model.n_dropped == 1


def test_a_pickle_comes_back_whole(fits, tmp_path):
    (tmp_path / "fits.pickle").write_bytes(pickle.dumps(fits))
    for name, back in load_pickle(tmp_path / "fits.pickle").items():
        assert answers(back).tolist() == answers(fits[name]).tolist(), name
        assert str(back) == str(fits[name])


def test_a_pickle_names_no_module_of_ours(fits):
    data = pickle.dumps([fit for name, fit in fits.items() if name != "subclass"])
    texts = {text for _, text, _ in pickletools.genops(data) if isinstance(text, str)}
    assert {text for text in texts if text.startswith(("pyl1kde", "formulaic"))} == {"pyl1kde"}


def test_a_pickle_keeps_the_callers_names(monkeypatch):
    model = L1KDE.from_formula("np.sqrt(halve(x)) ~ I(y > 0)", FRAME)
    res = model.fit()[True]
    data = pickle.dumps(res)
    assert pickle.loads(data).predict(FRAME).equals(res.predict(FRAME))
    assert pickle.loads(pickle.dumps(model)).fit()[True].predict(FRAME).equals(res.predict(FRAME))

    monkeypatch.delattr(sys.modules[__name__], "halve")
    assert pickle.loads(data).bw == res.bw


def test_a_name_that_cannot_be_pickled_is_not_replaced_by_another():
    def log(x):
        return np.log10(x)

    res = L1KDE.from_formula("~ log(x)", FRAME).fit()
    back = pickle.loads(pickle.dumps(res))
    assert back.predict().equals(res.predict())
    with pytest.raises(ValueError, match="without its formula"):
        back.predict(FRAME)


@pytest.mark.parametrize("content", [b"", b"{}", pickle.dumps(L1KDE([1, 2]))], ids=len)
def test_a_file_that_is_no_pickled_fit(content, tmp_path):
    (tmp_path / "fit.pickle").write_bytes(content)
    with pytest.raises(ValueError, match="cannot be opened"):
        load_pickle(tmp_path / "fit.pickle")
