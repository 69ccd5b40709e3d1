"""Whole results as versioned plain values, and those as JSON files."""

import json
from collections.abc import Callable
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from pyl1kde import exchange
from pyl1kde._typing import Floats
from pyl1kde.data import Data
from pyl1kde.exchange import Plain, read_array, read_pair
from pyl1kde.groups import GroupedResults
from pyl1kde.joint import exchange as joint_exchange
from pyl1kde.joint.data import JointData
from pyl1kde.joint.model import JointL1KDE
from pyl1kde.joint.results import JointResults
from pyl1kde.model import L1KDE
from pyl1kde.results import L1KDEResults
from pyl1kde.sample import Sample

FORMAT = "pyl1kde"
VERSION = 1


def to_plain(results: Any) -> Plain:
    """Any kind of result as plain values."""
    kind, write = _WRITERS[type(results)]
    return {"format": FORMAT, "version": VERSION, "kind": kind, **write(results)}


def from_plain(plain: Plain) -> Any:
    """The result that `to_plain` describes."""
    check_version(plain)
    return _READERS[plain["kind"]](plain)


def check_version(plain: Plain) -> None:
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise ValueError("this is not a saved pyl1kde fit")
    if plain["version"] > VERSION:
        raise ValueError(
            f"the fit has format version {plain['version']:g}, and this release reads up to "
            f"{VERSION}; upgrade pyl1kde"
        )


def _write_density(results: L1KDEResults) -> Plain:
    return {
        "data": _write_data(results.model),
        "plan": exchange.write_plan(results.plan),
        "curve": exchange.write_curve(results.distribution),
    }


def _read_density(plain: Plain) -> L1KDEResults:
    plan = exchange.read_plan(plain["plan"])
    distribution = exchange.read_distribution(plain["curve"], plan)
    return L1KDEResults(_read_data(plain["data"]), plan, distribution)


def _write_groups(fits: GroupedResults) -> Plain:
    def key(group: Any) -> list[Any]:
        return list(map(_write_label, group if isinstance(group, tuple) else [group]))

    return {
        "name": fits.endog_names,
        "by": fits.group_names,
        "dropped": float(fits.n_dropped),
        "groups": [{"key": key(group), **_write_density(res)} for group, res in fits.items()],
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


def _write_joint(results: JointResults) -> Plain:
    return {
        "data": {"names": list(results.model.endog_names), **_write_rows(results.model)},
        "plan": joint_exchange.write_plan(results.plan),
        "mixture": joint_exchange.write_mixture(results.plan, results.estimate),
    }


def _read_joint(plain: Plain) -> JointResults:
    data, plan = plain["data"], joint_exchange.read_plan(plain["plan"])
    d = len(plan.transforms)
    model = JointL1KDE(
        read_array(data["values"]).reshape(-1, d),
        weights=_read_weights(data),
        bounds=read_array(data["bounds"]).reshape(d, 2),
    )
    model.endog_names = list(map(str, data["names"]))
    model.n_dropped, model.row_labels = int(data["dropped"]), _read_labels(data)
    return JointResults(model, plan, joint_exchange.read_estimate(plain["mixture"], plan, model))


_WRITERS: dict[type, tuple[str, Callable[[Any], Plain]]] = {
    L1KDEResults: ("density", _write_density),
    GroupedResults: ("groups", _write_groups),
    JointResults: ("joint", _write_joint),
}
_READERS: dict[str, Callable[[Plain], Any]] = {
    "density": _read_density,
    "groups": _read_groups,
    "joint": _read_joint,
}


def _write_data(data: Data) -> Plain:
    plain = {"name": data.endog_names, **_write_rows(data)}
    if not len(data.endog):
        # Rows from Dask are not kept, so their sketch stands for them.
        sample = data.sample
        columns = {"values": sample.values, "counts": sample.counts, "binned": sample.binned}
        plain["sketch"] = {name: read_array(column) for name, column in columns.items()}
    return plain


def _write_rows(data: Data | JointData) -> Plain:
    return {
        "values": data.endog.ravel(),
        "weights": np.empty(0) if data.weights is None else data.weights,
        "labels": [] if data.row_labels is None else list(map(_write_label, data.row_labels)),
        "dropped": float(data.n_dropped),
        "bounds": read_array(data.bounds).ravel(),
    }


def _write_label(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    return label if isinstance(label, str | int | float) else str(label)


def _read_data(plain: Plain) -> L1KDE:
    bounds = read_pair(plain["bounds"])
    values = read_array(plain.get("sketch", plain)["values"])
    model: L1KDE = L1KDE(values, weights=_read_weights(plain), bounds=bounds)
    if "sketch" in plain:
        counts, binned = (read_array(plain["sketch"][key]) for key in ("counts", "binned"))
        sample = Sample(values, counts / counts.sum(), counts.astype(np.intp), binned > 0)
        model.hold(sample, 0, bounds)
    model.endog_names, model.n_dropped = str(plain["name"]), int(plain["dropped"])
    model.row_labels = _read_labels(plain)
    return model


def _read_weights(plain: Plain) -> Floats | None:
    weights = read_array(plain["weights"])
    return weights if len(weights) else None


def _read_labels(plain: Plain) -> Any:
    if not len(plain["labels"]):
        return None
    import pandas as pd

    return pd.Index(plain["labels"])


def _as_json(value: Any) -> Any:
    """JSON has no infinity and no NaN, so those are written as text."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else _as_json(value.tolist())
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def save(results: Any, fname: str | PathLike[str]) -> None:
    """Write any kind of result to a JSON file."""
    Path(fname).write_text(json.dumps(_as_json(to_plain(results))), encoding="ascii")


def load(fname: str | PathLike[str]) -> Any:
    """Open a fit that ``save`` wrote, in this release or an earlier one. No code is run.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     L1KDE([0.0, 2.0]).fit(bw=1.0).save(f"{folder}/fit.json")
    ...     load(f"{folder}/fit.json").bw
    1.0
    """
    content = Path(fname).read_bytes()
    try:
        return from_plain(json.loads(content))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        reason = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"{fname} cannot be opened as a pyl1kde fit: {reason}") from error
