"""Operations for R on fits. A `state` is a fit as plain values, which R holds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyl1kde import files
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.records import AnyFit, GroupedFit
from pyl1kde._input.scalars import as_share
from pyl1kde._report.wording import group_name
from pyl1kde._sample.data import read_data
from pyl1kde._store.plain import Keep, from_plain, to_plain
from pyl1kde._store.plans import Plain, read_texts
from pyl1kde._typing import Floats
from pyl1kde.models import L1KDE, _results_of
from pyl1kde.r._serve.even_grid import even_grid
from pyl1kde.r._serve.settings import describe_map, read_options
from pyl1kde.r._serve.wire import argument, in_r_words, whole


def restore(state: Plain) -> Any:
    """The record of a fit. R sends groups as their members, and data only where needed."""
    if "members" in state:
        members = zip(read_texts(state["labels"]), map(restore, state["members"]), strict=True)
        failures = zip(read_texts(state["failed"]), read_texts(state["reasons"]), strict=True)
        return GroupedFit(
            dict(members), dict(failures), state["name"], state["by"], int(state["dropped"])
        )
    no_rows = {"name": "", "nobs": 0, "dropped": 0, "bounds": state["plan"].get("bounds")}
    return from_plain({"data": no_rows} | state)


def results_of(state: Plain) -> Any:
    return _results_of(restore(state))


def _describe(fit: AnyFit) -> Plain:
    """A fit's state, beside what R users read off it without calling Python."""
    if isinstance(fit, GroupedFit):
        return {
            "name": fit.name,
            "by": fit.by,
            "dropped": fit.dropped,
            "labels": list(map(group_name, fit.members)),
            "members": list(map(_describe, fit.members.values())),
            "failed": list(map(group_name, fit.failures)),
            "reasons": list(map(in_r_words, fit.failures.values())),
        }
    plan = fit.plan
    shared = {"state": to_plain(fit, Keep()), "kernel": plan.kernel.name, "degree": plan.degree}
    shared |= {"nobs": fit.data.nobs, "names": fit.data.names, "dropped": fit.data.dropped}
    if isinstance(fit, Fit):
        x, y = even_grid(fit.distribution)
        atoms = {"value": fit.distribution.places, "probability": fit.distribution.masses}
        shared |= {"bw": plan.bandwidth, "transform": describe_map(fit.plan.transform)}
        return shared | {"x": x, "y": y, "atoms": atoms}
    matrix, maps = fit.plan.bandwidth, list(map(describe_map, fit.plan.transforms))
    return shared | {"H": matrix, "bw": np.sqrt(matrix.diagonal()), "transform": maps}


def _without_copy(reply: Plain, *place: int) -> Plain:
    """Have R fill in the rows from the vectors that it sent, which saves copying them back."""
    data = reply["state"]["data"]
    data["values"] = argument("x", *place)
    if len(data["weights"]):
        data["weights"] = argument("weights", *place)
    return reply


def fit(
    x: Floats, weights: Floats | None, bounds: Any, options: Plain, names: Any, dropped: float
) -> Plain:
    """`x` is a vector or a matrix. `dropped` counts the incomplete rows that R left out of it."""
    is_joint = np.ndim(x) == 2
    known: Plain = {"names": read_texts(names), "dropped": int(dropped)}
    data = read_data(np.atleast_1d(x), weights, bounds, joint=is_joint, **known)
    reply = _describe(L1KDE._holding(data).fit(**read_options(options))._fit)
    return reply if is_joint else _without_copy(reply)


def grouped_model(
    x: list[Floats], weights: list[Floats] | None, bounds: Floats, keys: Sequence[str]
) -> Any:
    import pandas as pd

    codes = np.arange(len(keys)).repeat(list(map(np.size, x)))
    columns = {"x": np.hstack(x or [np.empty(0)]), "group": pd.Categorical.from_codes(codes, keys)}
    pooled = np.hstack(weights) if weights else None
    return L1KDE.from_formula("x ~ group", columns, weights=pooled, bounds=bounds, missing="raise")


def fit_groups(
    x: list[Floats],
    weights: list[Floats] | None,
    bounds: Floats,
    options: Plain,
    labels: Any,
    name: str,
    by: str,
    dropped: float,
) -> Plain:
    """`x` and `weights` have a vector for each of the groups that `labels` names."""
    keys = read_texts(labels)
    found: Any = grouped_model(x, weights, bounds, keys).fit(**read_options(options))._fit
    members = {g: replace(f, data=replace(f.data, names=(name,))) for g, f in found.members.items()}
    reply = _describe(GroupedFit(members, found.failures, name, by, int(dropped)))
    places = {key: place for place, key in enumerate(keys)}
    for key, member in zip(members, reply["members"], strict=True):
        _without_copy(member, places[key])
    return reply


def marginal(state: Plain, axis: float) -> Plain:
    return _describe(restore(state).marginal(int(axis)))


def load(file: str) -> Plain:
    return _describe(files.load(file)._fit)


def answer(state: Plain, member: str, **arguments: Any) -> object:
    """A property of the result, or what one of its methods gives for these arguments."""
    given = {name: results_of(v) if name == "other" else whole(v) for name, v in arguments.items()}
    found = getattr(results_of(state), member)
    return found(**given) if callable(found) else found


def evaluate(state: Plain, method: str, x: Floats | None) -> object:
    return getattr(results_of(state), method)(None if x is None else np.atleast_1d(x))


def bands(state: Plain, x: Floats | None, level: float, resamples: float, rng: float) -> object:
    alpha = 1 - as_share(level, "level")
    found = results_of(state).get_prediction(x, resamples=whole(resamples), rng=whole(rng))
    return found.summary_frame(alpha).assign(x=found.points)


OPERATIONS = fit, fit_groups, marginal, load, answer, evaluate, bands
