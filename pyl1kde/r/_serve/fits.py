"""Operations for R on fits. A `state` is a fit as plain values, which R holds."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyl1kde import files
from pyl1kde._fit.replay import JointMaps
from pyl1kde._infer.fit import Fit
from pyl1kde._infer.records import AnyFit, GroupedFit
from pyl1kde._input.queries import at_probabilities
from pyl1kde._input.units import Clock, Units
from pyl1kde._report.wording import group_name
from pyl1kde._store.plain import Keep, from_plain, to_plain
from pyl1kde._store.plans import Plain, read_texts
from pyl1kde._typing import Floats
from pyl1kde.models import _results_of
from pyl1kde.r._serve.even_grid import even_grid
from pyl1kde.r._serve.rows import Domain, Rows, grouped_model
from pyl1kde.r._serve.settings import describe_map, read_options
from pyl1kde.r._serve.wire import argument, in_r_words, whole

# The resamples that R's statistics are working on. R holds only a key, so none is copied.
LENT: dict[int, AnyFit] = {}


class _Unconverted(Clock):
    """Dates that go in and out as numbers, but still have no zero."""

    numbers, places, spans, holds = Units.numbers, Units.places, Units.spans, Units.holds


def restore(state: Plain) -> Any:
    """The record of a fit. R sends groups as their members, and data only where needed."""
    if "lent" in state:
        if state["lent"] not in LENT:
            raise ValueError("a resample lasts only while statistic runs, so it cannot be kept")
        return LENT[state["lent"]]
    if "members" in state:
        members = zip(read_texts(state["labels"]), map(restore, state["members"]), strict=True)
        failures = zip(read_texts(state["failed"]), read_texts(state["reasons"]), strict=True)
        return GroupedFit(
            dict(members), dict(failures), state["name"], state["by"], int(state["dropped"])
        )
    no_rows = {"name": "", "nobs": 0, "dropped": 0, "bounds": state["plan"].get("bounds")}
    no_rows |= {"period": state["period"]} if "period" in state else {}
    return from_plain({"data": no_rows} | state)


def results_of(state: Plain) -> Any:
    """The result in the fit's own numbers. R turns those into dates and durations."""
    return _results_of(_in_numbers(restore(state)))


def with_units(state: Plain) -> Any:
    return _results_of(restore(state))


def _in_numbers(fit: Any) -> Any:
    if isinstance(fit, GroupedFit):
        return replace(fit, members={key: _in_numbers(one) for key, one in fit.members.items()})
    if not isinstance(clock := fit.data.units, Clock):
        return fit
    return replace(fit, data=replace(fit.data, units=_Unconverted(**vars(clock))))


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
        beyond = fit.distribution.beyond
        shared |= {"mass_beyond": beyond.mass, "known_range": np.array(beyond.known)}
        return shared | {"x": x, "y": y, "atoms": atoms}
    matrix, maps = fit.plan.bandwidth, list(map(describe_map, fit.plan.transforms))
    shared |= {"H": matrix, "bw": np.sqrt(matrix.diagonal()), "transform": maps}
    piles = [
        {"value": np.array(list(each)), "probability": np.array(list(each.values()))}
        for each in fit.strata.atoms
    ]
    return shared | {"atoms": piles, "has_parts": bool(fit.plan.parts) or any(fit.plan.atoms)}


def _without_copy(reply: Plain, *path: str | int) -> Plain:
    """Have R fill in the rows from the vectors that it sent, which saves copying them back."""
    data = reply["state"]["data"]
    if not {"names", "clock", "period"} & set(data):
        data["values"] = argument(*path, "x")
    if len(data["weights"]):
        data["weights"] = argument(*path, "weights")
    return reply


def _read_options(options: Plain) -> Plain:
    """The maps of an earlier joint fit bring its atoms and clusters, unless they were changed."""
    read = read_options(options)
    if earlier := read.pop("earlier", None):
        maps = JointMaps._of(restore(earlier).plan)
        read["transform"] = maps if list(maps) == read["transform"] else read["transform"]
    return read


def fit(rows: Plain, domain: Plain, options: Plain, names: Any, dropped: float) -> Plain:
    """`dropped` counts the incomplete rows that R left out."""
    model = Rows.sent(rows).model(Domain(**domain), names=read_texts(names), dropped=int(dropped))
    return _without_copy(_describe(model.fit(**_read_options(options))._fit), "rows")


def fit_groups(
    rows: list[Plain],
    domain: Plain,
    options: Plain,
    labels: Any,
    names: Any,
    by: str,
    dropped: float,
) -> Plain:
    """`rows` has an item for each of the groups that `labels` names."""
    members = dict(zip(read_texts(labels), map(Rows.sent, rows), strict=True))
    model = grouped_model(members, Domain(**domain), read_texts(names), by)
    found = model.fit(**_read_options(options))._fit
    reply = _describe(replace(found, dropped=int(dropped)))
    places: dict[Any, int] = {key: place for place, key in enumerate(members)}
    for key, member in zip(found.members, reply["members"], strict=True):
        _without_copy(member, "rows", places[key])
    return reply


def marginal(state: Plain, axis: float) -> Plain:
    return _describe(restore(state).marginal(int(axis)))


def conditional(state: Plain, given: Plain) -> Plain:
    return _describe(restore(state).conditional(given))


def load(file: str) -> Plain:
    return _describe(files.load(file)._fit)


def answer(state: Plain, member: str, **arguments: Any) -> object:
    """A property of the result, or what one of its methods gives for these arguments."""
    opened = with_units if member in ("save", "distance", "compare") else results_of
    given = {name: opened(v) if name == "other" else whole(v) for name, v in arguments.items()}
    found = getattr(opened(state), member)
    return found(**given) if callable(found) else found


def evaluate(state: Plain, method: str, x: Floats | None, upper: Floats | None = None) -> object:
    points = None if x is None else Rows.sent({"x": x, "upper": upper}).endog
    if method == "quantiles":
        return at_probabilities(restore(state).quantiles, points)
    return getattr(results_of(state), method)(points)


OPERATIONS = fit, fit_groups, marginal, conditional, load, answer, evaluate
