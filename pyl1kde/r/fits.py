"""Operations for R on fits. A `state` is a fit in the exchange form, which R holds."""

from typing import Any

import numpy as np

from pyl1kde import exchange, files, storage
from pyl1kde._typing import Floats
from pyl1kde.data import UNNAMED
from pyl1kde.exchange import Plain, read_array, read_pair
from pyl1kde.groups import GroupedResults
from pyl1kde.inputs import as_share
from pyl1kde.joint.model import JointL1KDE
from pyl1kde.joint.results import JointResults
from pyl1kde.migrations import migrate
from pyl1kde.model import L1KDE
from pyl1kde.presentation.wording import group_name
from pyl1kde.queries import frame
from pyl1kde.r.even_grid import even_grid
from pyl1kde.r.settings import describe_map, read_options
from pyl1kde.r.wire import in_r_words, whole
from pyl1kde.removed import RemovedData
from pyl1kde.results import L1KDEResults


def restore(state: Plain) -> Any:
    """The result that `state` describes. R leaves the data out where they are not needed."""
    state = migrate(state)
    if state["kind"] != "density" or "data" in state:
        return storage.from_plain(state)
    plan = exchange.read_plan(state["plan"])
    no_rows = RemovedData(UNNAMED, 0, 0, plan.bounds)
    return L1KDEResults(no_rows, plan, exchange.read_distribution(state, plan))


def _describe(res: Any, with_data: bool) -> Plain:
    """A result's state, beside what R users read off it without calling Python."""
    if isinstance(res, GroupedResults):
        return {
            "name": res.endog_names,
            "by": res.group_names,
            "dropped": res.n_dropped,
            "labels": list(map(group_name, res)),
            "fits": [_describe(member, with_data) for member in res.values()],
            "failed": list(map(group_name, res.failures)),
            "reasons": list(map(in_r_words, res.failures.values())),
        }
    state = storage.to_plain(res, storage.Keep())
    if not with_data:
        state["data"] |= {"values": None, "weights": None}
    shared = {name: getattr(res, name) for name in ("nobs", "bw", "kernel", "degree")}
    shared["state"] = state
    if isinstance(res, JointResults):
        return shared | {"H": res.H, "transform": list(map(describe_map, res.transform))}
    atoms = {"value": res.distribution.places, "probability": res.distribution.masses}
    x, y = even_grid(res.distribution)
    return shared | {"x": x, "y": y, "atoms": atoms, "transform": describe_map(res.transform)}


def fit(x: Floats, weights: Floats | None, bounds: Floats, options: Plain) -> Plain:
    model = L1KDE(np.atleast_1d(x), weights=weights, bounds=read_pair(bounds))
    return _describe(model.fit(**read_options(options)), with_data=False)


def fit_groups(
    x: Floats, weights: Floats | None, bounds: Floats, options: Plain, codes: Floats, labels: Any
) -> Plain:
    import pandas as pd

    groups = pd.Categorical.from_codes(read_array(codes).astype(int) - 1, np.atleast_1d(labels))
    columns = {"x": np.atleast_1d(x), "group": groups}
    model = L1KDE.from_formula(
        "x ~ group", columns, weights=weights, bounds=read_pair(bounds), missing="raise"
    )
    return _describe(model.fit(**read_options(options)), with_data=False)


def fit_joint(
    x: Floats, weights: Floats | None, bounds: list[Floats], options: Plain, names: list[str]
) -> Plain:
    model = JointL1KDE(frame(x, names), weights=weights, bounds=list(map(read_pair, bounds)))
    return _describe(model.fit(**read_options(options)), with_data=False)


def marginal(state: Plain, axis: float) -> Plain:
    return _describe(restore(state).marginal(int(axis)), with_data=False)


def load(file: str) -> Plain:
    return _describe(files.load(file), with_data=True)


def save(state: Plain, file: str, remove_data: bool) -> None:
    restore(state).save(file, remove_data)


def evaluate(state: Plain, method: str, x: Floats | None) -> Any:
    return getattr(restore(state), method)(None if x is None else np.atleast_1d(x))


def draw(state: Plain, n: float, rng: float) -> Any:
    return restore(state).rvs(whole(n), whole(rng))


def bands(state: Plain, x: Floats | None, level: float, resamples: float, rng: float) -> Any:
    alpha = 1 - as_share(level, "level")
    found = restore(state).get_prediction(x, resamples=whole(resamples), rng=whole(rng))
    return found.summary_frame(alpha).assign(x=found.points)


def summarise(state: Plain) -> Plain:
    summary = restore(state).summary()
    return {"text": summary.as_text().split("\n"), "notes": (summary.extra_txt or "").splitlines()}


def log_likelihood(state: Plain) -> Any:
    return restore(state).llf


def moments(state: Plain) -> Plain:
    res = restore(state)
    return {"mean": res.mean, "variance": res.var, "entropy": res.entropy}


def modes(state: Plain, least_excess: float) -> Any:
    return restore(state).modes(least_excess=least_excess)


def region(state: Plain, level: float) -> Any:
    res = restore(state)
    return res.hdr_level(level) if isinstance(res, JointResults) else res.hdr(level)


def distance(state: Plain, other: Plain) -> Any:
    return restore(state).distance(restore(other))


def compare(state: Plain, other: Plain | None, permutations: float, rng: float) -> Any:
    res, options = restore(state), {"permutations": whole(permutations), "rng": whole(rng)}
    if other is None:
        return res.compare(**options)
    return res.compare(restore(other), **options)._asdict()


OPERATIONS = (
    *(fit, fit_groups, fit_joint, marginal, load, save, evaluate, draw, bands, summarise),
    *(log_likelihood, moments, modes, region, distance, compare),
)
