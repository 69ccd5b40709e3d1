"""What holds for every kind of model and result: their types, and that nothing can change them."""

import copy
import inspect
import pickle
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pytest

import pyl1kde
from pyl1kde import L1KDE, GroupWarning, JointL1KDE, MinimumDistance, load

R = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": R.lognormal(size=200), "y": R.normal(size=200), "w": R.random(200)})
FRAME["g"] = ["lone", *np.resize(["a", "b"], 199)]
CLASSES = [kind for name in pyl1kde.__all__ if inspect.isclass(kind := getattr(pyl1kde, name))]


@pytest.fixture(scope="module")
def received(tmp_path_factory):
    """One object of each kind, as made and as it comes back from storage."""
    one = L1KDE(FRAME.x.where(FRAME.x > 0.5, 0), weights=FRAME.w).fit()
    joint = L1KDE(FRAME[["x", "y"]], weights=FRAME.w).fit()
    paper = L1KDE(FRAME.x).fit(bw=MinimumDistance())
    groups = L1KDE.from_formula("x ~ g", FRAME)
    with pytest.warns(GroupWarning):
        fits = [one, joint, paper, groups.fit(), joint.marginal("x")]
    path, loaded = tmp_path_factory.mktemp("fits") / "fit.json", []
    for fit in fits:
        fit.save(path)
        loaded.append(load(path))
    answers = one.get_prediction([1.0]), one.compare(paper, permutations=9)
    copies = pickle.loads(pickle.dumps([*fits, one.model, joint.model, groups]))
    return [*fits, *loaded, *copies, *answers, groups]


def attributes(value):
    """The public attributes of one of our objects, and theirs, as (owner, name, value)."""
    if isinstance(value, Mapping):
        for item in value.values():
            yield from attributes(item)
    if is_ours(value):
        for name in dir(value):
            if not (name.startswith("_") or callable(item := getattr(value, name))):
                yield value, name, item
                yield from attributes(item)


def is_ours(value):
    return type(value).__module__.startswith("pyl1kde")


def test_nothing_can_be_changed(received):
    for owner, name, value in (found for each in received for found in attributes(each)):
        with pytest.raises(AttributeError):
            setattr(owner, name, value)
        if isinstance(value, np.ndarray) and getattr(owner, name) is value:
            assert not value.flags.writeable, name
        elif isinstance(value, dict | list | pd.Series):
            assert getattr(owner, name) is not value, name


def test_the_reasons_for_failures_cannot_be_changed(received):
    with pytest.raises(TypeError):
        received[3].failures["a"] = "none"


def test_every_class_that_a_user_receives_is_exported(received):
    values = [value for each in received for *_, value in attributes(each)]
    kinds = {type(value) for value in [*received, *values, received[0].summary()] if is_ours(value)}
    maps = {getattr(pyl1kde.transforms, name) for name in pyl1kde.transforms.__all__}
    assert not kinds - set(CLASSES) - maps


def test_public_members_have_help_and_a_return_type():
    members = [getattr(pyl1kde, name) for name in pyl1kde.__all__ if name != "load_pickle"]
    for kind in set(CLASSES) - {pyl1kde.TextSummary}:
        public = (getattr(kind, name) for name in dir(kind) if not name.startswith("_"))
        members += [getattr(member, "fget", member) for member in public]
    for function in filter(inspect.isfunction, members):
        if function.__module__.startswith("pyl1kde"):
            assert function.__doc__, function
            assert function.__annotations__["return"] is not Any, function


def test_a_model_of_several_variables_is_a_model(received):
    for model in (L1KDE(FRAME[["x", "y"]]), L1KDE.from_formula("~ x + y", FRAME)):
        assert isinstance(model, L1KDE)
        assert type(model) is type(copy.copy(model)) is JointL1KDE
    assert type(received[4].model) is L1KDE


@np.errstate(divide="ignore")
def test_a_joint_plan_replays_its_fit():
    res = L1KDE(FRAME[["x", "y"]]).fit(bw=MinimumDistance(m=150, a=0.2, b=1))
    again = res._fit.plan.apply(res._fit.data.cloud)
    assert len(again.mapped.free.mass) == 50
    assert again.pdf(res.model.endog.T).tolist() == res.predict().tolist()


def test_a_first_fit_imports_neither_scipy_nor_pandas():
    code = (
        "import sys, numpy as np, pyl1kde;"
        "pyl1kde.L1KDE(np.random.default_rng(0).lognormal(size=500)).fit().density;"
        "print({'scipy', 'pandas'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
