"""Whole results as versioned plain values."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pyl1kde import exchange
from pyl1kde._sample.sample import Sample
from pyl1kde._typing import Floats
from pyl1kde.data import Data
from pyl1kde.exchange import Plain, read_array, read_pair
from pyl1kde.groups import GroupedResults
from pyl1kde.joint import exchange as joint_exchange
from pyl1kde.joint.data import JointData
from pyl1kde.joint.model import JointL1KDE
from pyl1kde.joint.results import JointResults
from pyl1kde.migrations import FORMAT, VERSION, migrate
from pyl1kde.model import L1KDE
from pyl1kde.removed import RemovedData, RemovedJointData
from pyl1kde.results import L1KDEResults


class Keep(NamedTuple):
    """Whether to write the rows and their labels, and to leave labels and keys as objects."""

    rows: bool = True
    labels: bool = False
    objects: bool = False


def to_plain(results: Any, keep: Keep) -> Plain:
    """Any kind of result as plain values."""
    kind, write = _WRITERS[type(results)]
    return {"format": FORMAT, "version": VERSION, "kind": kind, **write(results, keep)}


def from_plain(plain: Plain) -> Any:
    """The result that `to_plain` describes, in this release or an earlier one."""
    plain = migrate(plain)
    return _READERS[plain["kind"]](plain)


def _write_density(results: L1KDEResults, keep: Keep) -> Plain:
    return {
        "data": _write_data(results.model, keep),
        "plan": exchange.write_plan(results.plan, results.distribution),
        "curve": exchange.write_curve(results.distribution),
    }


def _read_density(plain: Plain) -> L1KDEResults:
    plan = exchange.read_plan(plain["plan"])
    distribution = exchange.read_distribution(plain, plan)
    return L1KDEResults(_read_data(plain["data"]), plan, distribution)


def _write_groups(fits: GroupedResults, keep: Keep) -> Plain:
    def key(group: Any) -> list[Any]:
        return list(_write_labels(group if isinstance(group, tuple) else [group], keep))

    return {
        "name": fits.endog_names,
        "by": fits.group_names,
        "dropped": float(fits.n_dropped),
        "groups": [{"key": key(group), **_write_density(res, keep)} for group, res in fits.items()],
        "failures": [{"key": key(group), "reason": why} for group, why in fits.failures.items()],
    }


def _read_groups(plain: Plain) -> GroupedResults:
    def group(entry: Plain) -> Any:
        parts = entry["key"] if isinstance(entry["key"], list) else [entry["key"]]
        return tuple(parts) if len(parts) > 1 else parts[0]

    return GroupedResults(
        {group(entry): _read_density(entry) for entry in plain["groups"]},
        {group(entry): str(entry["reason"]) for entry in plain["failures"]},
        str(plain["name"]),
        str(plain["by"]),
        int(plain["dropped"]),
    )


def _write_joint(results: JointResults, keep: Keep) -> Plain:
    if not (keep.rows or results.degree):
        raise ValueError(
            "remove_data=True cannot be used for a joint fit of degree 0, which is a sum over "
            "its rows; save it with its data, or fit with degree=2"
        )
    return {
        "data": {"names": list(results.model.endog_names), **_write_rows(results.model, keep)},
        "plan": joint_exchange.write_plan(results.plan),
        "mixture": joint_exchange.write_mixture(results.plan, results.estimate),
    }


def _read_joint(plain: Plain) -> JointResults:
    plan, model = joint_exchange.read_plan(plain["plan"]), _read_joint_data(plain["data"])
    return JointResults(model, plan, joint_exchange.read_estimate(plain["mixture"], plan, model))


_WRITERS: dict[type, tuple[str, Callable[[Any, Keep], Plain]]] = {
    L1KDEResults: ("density", _write_density),
    GroupedResults: ("groups", _write_groups),
    JointResults: ("joint", _write_joint),
}
_READERS: dict[str, Callable[[Plain], Any]] = {
    "density": _read_density,
    "groups": _read_groups,
    "joint": _read_joint,
}


def _write_data(data: Data, keep: Keep) -> Plain:
    plain = {"name": data.endog_names, **_write_rows(data, keep)}
    if "nobs" not in plain and not len(data.endog):
        # Rows from Dask are not kept, so their sketch stands for them.
        sample = data.sample
        columns = {"values": sample.values, "counts": sample.counts, "binned": sample.binned}
        plain["sketch"] = {name: read_array(column) for name, column in columns.items()}
    return plain


def _write_rows(data: Data | JointData, keep: Keep) -> Plain:
    plain = {"dropped": float(data.n_dropped), "bounds": read_array(data.bounds).ravel()}
    if not (keep.rows and data.has_rows):
        return plain | {"nobs": float(data.nobs)}
    has_labels = keep.labels and data.row_labels is not None
    return plain | {
        "values": data.endog.ravel(),
        "weights": np.empty(0) if data.weights is None else data.weights,
        "labels": _write_labels(data.row_labels, keep) if has_labels else [],
    }


def _write_labels(labels: Any, keep: Keep) -> Any:
    if keep.objects:
        return labels
    natives = (label.item() if isinstance(label, np.generic) else label for label in labels)
    return [label if isinstance(label, str | int | float) else str(label) for label in natives]


def _read_data(plain: Plain) -> Data:
    name, dropped, bounds = str(plain["name"]), int(plain["dropped"]), read_pair(plain["bounds"])
    if "nobs" in plain:
        return RemovedData(name, int(plain["nobs"]), dropped, bounds)
    values = read_array(plain.get("sketch", plain)["values"])
    model: L1KDE = L1KDE(values, weights=_read_weights(plain), bounds=bounds)
    if "sketch" in plain:
        counts, binned = (read_array(plain["sketch"][key]) for key in ("counts", "binned"))
        if not (len(values) == len(counts) == len(binned) and (counts >= 1).all()):
            raise ValueError("the sketch's columns do not match")
        sample = Sample(values, counts / counts.sum(), counts.astype(np.intp), binned > 0)
        model.hold(sample, 0, bounds)
    model.endog_names, model.n_dropped = name, dropped
    model.row_labels = _read_labels(plain, len(model.endog))
    return model


def _read_joint_data(plain: Plain) -> JointData:
    names, dropped = list(map(str, plain["names"])), int(plain["dropped"])
    bounds = read_array(plain["bounds"]).reshape(len(names), 2)
    if "nobs" in plain:
        return RemovedJointData(names, int(plain["nobs"]), dropped, bounds)
    values = read_array(plain["values"]).reshape(-1, len(names))
    model = JointL1KDE(values, weights=_read_weights(plain), bounds=bounds)
    model.endog_names, model.n_dropped = names, dropped
    model.row_labels = _read_labels(plain, len(values))
    return model


def _read_weights(plain: Plain) -> Floats | None:
    weights = read_array(plain["weights"])
    return weights if len(weights) else None


def _read_labels(plain: Plain, rows: int) -> Any:
    labels = plain["labels"]
    if not len(labels):
        return None
    if len(labels) != rows:
        raise ValueError("the labels and the rows do not match in length")
    import pandas as pd

    return labels if isinstance(labels, pd.Index) else pd.Index(labels)
