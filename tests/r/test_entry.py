"""The entry point that R calls, tried from Python. r_bridge/tests holds the tests that run in R."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import pyl1kde
from pyl1kde.r._serve import entry, wire

X = np.random.default_rng(0).lognormal(size=50_000)
OPTIONS = {"bw": "yatracos", "kernel": None, "transform": "auto", "degree": "auto", "rng": 0.0}


def ask(operation, **arguments):
    return entry.call(operation, wire.encode(arguments))


def fit(x, operation="fit", weights=None, **more):
    rows = {"x": x, "weights": weights} if operation == "fit" else [{"x": each} for each in x]
    more |= {"names": "x", "dropped": 0} | ({} if operation == "fit" else {"by": "g"})
    return ask(operation, rows=rows, domain={"bounds": None}, options=OPTIONS, **more)


def leaves(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def test_a_matrix_travels_by_columns():
    matrix = np.arange(6).reshape(2, 3)
    sent = wire.encode(matrix)
    assert np.frombuffer(sent[".cells"]).tolist() == [0, 3, 1, 4, 2, 5]
    np.testing.assert_array_equal(wire.decode(sent), matrix)


@pytest.mark.parametrize(
    "more",
    [
        {"x": X},
        {"x": X, "weights": 1 + np.arange(len(X)) % 3},
        {"operation": "fit_groups", "x": [X[::2], X[1::2]], "labels": ["a", "b"]},
    ],
    ids=["plain", "weighted", "grouped"],
)
def test_a_reply_holds_only_portable_types_and_none_of_the_data(more):
    sent = list(leaves(fit(**more)["value"]))
    assert {type(leaf) for leaf in sent} <= {bytearray, float, str, bool, type(None)}
    assert len(sent) < 300
    arrays = [np.frombuffer(leaf) for leaf in sent if isinstance(leaf, bytearray)]
    assert np.isin(X, np.concatenate(arrays)).mean() < 0.01


def test_the_plan_and_the_curve_are_enough_to_evaluate():
    state = wire.decode(fit(X)["value"]["state"])
    del state["data"]
    reply = ask("evaluate", state=state, method="cdf", x=X[:9])
    np.testing.assert_array_equal(wire.decode(reply["value"]), pyl1kde.L1KDE(X).fit().cdf(X[:9]))


def test_errors_and_warnings_are_returned_in_the_words_of_r():
    error = fit(np.array([1, 2, np.nan]))["error"]
    assert error["class"] == "pyl1kde_value_error"
    assert re.fullmatch(r"x has 1 missing .* na\.rm = TRUE.*", error["message"])

    (warning,) = fit([X[:1], X[1:100]], "fit_groups", labels=["None", "b"])["warnings"]
    assert warning["class"] == "pyl1kde_group_warning"
    assert warning["message"].startswith("group 'None' was not fitted: x needs")


def test_the_entry_point_imports_neither_rpy2_nor_matplotlib():
    code = "import sys, pyl1kde.r._serve.entry; print({'rpy2', 'matplotlib'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


def test_the_r_package_has_the_same_version():
    description = (Path(__file__).parents[2] / "r_bridge" / "DESCRIPTION").read_text(
        encoding="utf-8"
    )
    assert f"Version: {pyl1kde.__version__}" in description.splitlines()


def test_the_r_package_declares_the_same_needs_and_carries_the_one_core():
    root = Path(__file__).parents[2]
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    code = (root / "r_bridge/R/transport.R").read_text(encoding="utf-8")
    assert re.findall(r'"([\w-]+>=[\d.]+)"', code) == project["dependencies"]
    assert f'least_python <- "{project["requires-python"].removeprefix(">=")}"' in code
    assert (root / "r_bridge/inst/python/pyl1kde").samefile(root / "pyl1kde")


@pytest.mark.parametrize(
    ("python", "r"),
    [
        (f"got {np.array([0.5, 0.9])!r}", "got c(0.5, 0.9)"),
        (f"got {np.array([-1.0, 20.0, np.inf])!r}", "got c(-1, 20, Inf)"),
        (f"got {np.float64(3)!r}", "got 3"),
        ("got [[1.0, 2.0], [3.0, nan]]", "got rbind(c(1, 2), c(3, NaN))"),
        (
            "outside bounds=(0, inf); x[np.isfinite(x)]",
            "outside bounds = c(0, Inf); x[is.finite(x)]",
        ),
        ("a user's ['a=[1.0] None', 'inf']", "a user's c('a=[1.0] None', 'inf')"),
        (
            'needs kernel="gaussian", lower <= 1 and >= 0',
            'needs kernel = "gaussian", lower <= 1 and >= 0',
        ),
    ],
)
def test_pythons_spelling_is_turned_into_rs(python, r):
    assert wire.in_r_words(python) == r
