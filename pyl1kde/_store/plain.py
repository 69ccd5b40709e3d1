"""Whole fits, with their data, as versioned plain values. R holds a fit in this form too."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.records import AnyFit, GroupedFit
from pyl1kde._input.intervals import Ends
from pyl1kde._input.rows import complete_rows, read_bounds
from pyl1kde._input.units import NUMBERS, Clock
from pyl1kde._input.variable import read_period
from pyl1kde._sample.data import Data, read_data
from pyl1kde._sample.given import Conditioned
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.sketch import Sketched
from pyl1kde._store import plans
from pyl1kde._store.joint import read_joint, write_joint
from pyl1kde._store.migrations import FORMAT, VERSION, migrate
from pyl1kde._store.plans import Plain, read_array, read_pair, read_texts

if TYPE_CHECKING:
    from pyl1kde._input.terms import Terms


class Keep(NamedTuple):
    """Whether to write the rows and their labels, and to leave labels and keys as objects."""

    rows: bool = True
    labels: bool = False
    objects: bool = False


def to_plain(fit: AnyFit, keep: Keep) -> Plain:
    kind = {Fit: "density", JointFit: "joint", GroupedFit: "groups"}[type(fit)]
    return {"format": FORMAT, "version": VERSION, "kind": kind, **_write(fit, keep)}


def _write(fit: AnyFit, keep: Keep) -> Plain:
    def key(group: Hashable) -> list[Any]:
        return list(_write_labels(group if isinstance(group, tuple) else [group], keep))

    if isinstance(fit, GroupedFit):
        return {
            "name": fit.name,
            "by": fit.by,
            "dropped": float(fit.dropped),
            "groups": [{"key": key(g), **_write(each, keep)} for g, each in fit.members.items()],
            "failures": [{"key": key(g), "reason": why} for g, why in fit.failures.items()],
        }
    if isinstance(fit, Fit):
        return {"data": _write_data(fit.data, keep), **plans.write_density(fit)}
    if fit.is_sum_over_rows and not keep.rows:
        raise ValueError(
            "remove_data=True cannot be used for a joint fit of degree 0, which is a sum over "
            "its rows; save it with its data, or fit with degree=2"
        )
    return {"data": _write_data(fit.data, keep), **write_joint(fit)}


def from_plain(plain: Plain, terms: "Terms | None" = None) -> AnyFit:
    """The fit that `to_plain` describes, in this release or an earlier one."""

    def group(entry: Plain) -> Hashable:
        # A key of one part comes bare from R, and any key comes bare from an old pickle.
        key = entry["key"] if isinstance(entry["key"], list) else [entry["key"]]
        return tuple(key) if len(key) > 1 else key[0]

    def one(entry: Plain) -> Fit | JointFit:
        data = _read_data(entry["data"], terms)
        return read_joint(entry, data) if data.is_joint else plans.read_density(entry, data)

    plain = migrate(plain)
    if plain["kind"] != "groups":
        return one(plain)
    return GroupedFit(
        {group(entry): one(entry) for entry in plain["groups"]},
        {group(entry): str(entry["reason"]) for entry in plain["failures"]},
        str(plain["name"]),
        str(plain["by"]),
        int(plain["dropped"]),
    )


def _write_data(data: Data, keep: Keep) -> Plain:
    plain: Plain = {"names": list(data.names)} if data.is_joint else {"name": data.names[0]}
    plain |= {"dropped": float(data.dropped), "bounds": read_array(data.bounds).ravel()}
    if isinstance(data.units, Clock):
        plain["clock"] = vars(data.units) | {"origin": read_array(data.units.origin)}
    if data.circle:
        plain["period"] = read_array(data.circle)
    if isinstance(data, Conditioned):
        plain |= {"given": data.given, "nearby": data.nearby}
    if data.is_removed or not keep.rows:
        return plain | {"nobs": float(data.nobs)}
    if isinstance(data.kept, Sample):
        names = "values", "counts", "binned"
        plain["sketch"] = {name: read_array(getattr(data.kept, name)) for name in names}
        plain["sketch"] |= {"mass": read_array(data.kept.mass), "rows": float(data.nobs)}
    weights = np.empty(0) if data.weights is None else data.weights
    labels = _write_labels(data.labels, keep) if keep.labels and data.labels is not None else []
    if data.counts is not None:
        plain["freq_weights"] = read_array(data.counts)
    values = data.rows
    if data.has_intervals:
        values, plain["upper"] = values[:, 0], read_array(values[:, 1])
    return plain | {"values": values.ravel(), "weights": weights, "labels": labels}


def _write_labels(labels: Iterable[Any], keep: Keep) -> Iterable[Any]:
    if keep.objects:
        return labels
    natives = (label.item() if isinstance(label, np.generic) else label for label in labels)
    return [label if isinstance(label, str | int | float) else str(label) for label in natives]


def _read_data(plain: Plain, terms: "Terms | None") -> Data:
    names = read_texts(plain["names"]) if "names" in plain else (str(plain["name"]),)
    bounds = tuple(map(read_bounds, read_array(plain["bounds"]).reshape(len(names), 2)))
    known: Plain = {"names": names, "dropped": int(plain["dropped"]), "terms": terms}
    if "clock" in plain:
        origin = tuple(map(int, read_pair(plain["clock"]["origin"])))
        known["units"] = Clock(**plain["clock"] | {"origin": origin})
    if "period" in plain:
        known["circle"] = read_period(read_pair(plain["period"]), NUMBERS)
    if "given" in plain:
        known |= {"given": str(plain["given"]), "nearby": float(plain["nearby"])}
        return Conditioned(kept=int(plain["nobs"]), bounds=bounds, **known)
    if "nobs" in plain:
        return Data(kept=int(plain["nobs"]), bounds=bounds, **known)
    if "sketch" in plain:
        return Data(kept=_read_sketch(plain["sketch"]), bounds=bounds, **known).checked()
    rows = np.asarray(plain["values"], float).reshape(-1, len(names))
    weights = read_array(plain["weights"])
    if len(plain["labels"]) not in (0, len(rows)):
        raise ValueError("the labels and the rows do not match in length")
    if len(labels := plain["labels"]):
        import pandas as pd

        known["labels"] = labels if isinstance(labels, pd.Index) else pd.Index(labels)
    pairs, joint = bounds if len(names) > 1 else bounds[0], len(names) > 1
    endog = Ends(rows, read_array(plain["upper"])) if "upper" in plain else rows
    counts = read_array(plain["freq_weights"]) if "freq_weights" in plain else None
    return read_data(
        endog, weights if len(weights) else None, pairs, "raise", joint, counts, **known
    )


def _read_sketch(plain: Plain) -> Sketched:
    names = "values", "mass", "counts", "binned"
    values, mass, counts, binned = columns = [read_array(plain[name]) for name in names]
    if len(set(map(len, columns))) > 1 or not ((counts >= 1) & (mass > 0)).all():
        raise ValueError("the sketch's columns do not match")
    complete_rows(values, counts, "raise", "the sketch")
    rows = int(plain["rows"])
    return Sketched(values, mass / mass.sum(), counts.astype(np.int64), binned > 0, rows=rows)
