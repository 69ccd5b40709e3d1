"""Pickles from release 0.1.0, which hold its internal objects, read into format version 1.

The attributes named here are that release's. They must not follow changes to today's classes.
"""

import pickle
from collections.abc import Callable
from copy import deepcopy
from typing import IO, Any

import numpy as np

from pyl1kde import transforms
from pyl1kde._store.plans import Plain, write_transform

Build = Callable[[Plain, Plain | None], object]


def load(file: IO[bytes], build: Build) -> object:
    """The pickled object, with each old fit replaced by ``build(plain form, formula)``."""
    # Any object may hold a fit, and a deep copy is the standard way to reach them all.
    return deepcopy(_Unpickler(file, build).load())


class _Record:
    """An object's attributes, or a call's arguments, without the code behind them."""

    arguments: tuple[Any, ...]
    build: Build

    def __new__(cls, *arguments: Any) -> "_Record":
        record = super().__new__(cls)
        record.arguments = arguments
        return record

    def __setstate__(self, state: Any) -> None:
        # An object with slots has a pair of dicts.
        for part in state if isinstance(state, tuple) else [state]:
            vars(self).update(part or {})

    def __deepcopy__(self, memo: dict[int, Any]) -> object:
        if (name := type(self).__name__) not in _KINDS:
            raise ValueError(f"it holds an object of class {name}, and only fits can be read")
        return type(self).build(_plain(self), _formula(self))


class _RecordType(type):
    def __getattr__(cls, name: str) -> type:
        """A nested class or a member of an enum may be pickled as an attribute of its class."""
        if name[0].isupper():
            return _RecordType(name, (_Record,), {})
        raise AttributeError(name)


class _Unpickler(pickle.Unpickler):
    """Reads our objects and formulaic's as records. Maps are public, so they stay maps."""

    def __init__(self, file: IO[bytes], build: Build) -> None:
        super().__init__(file)
        self._build = build

    def find_class(self, module: str, name: str) -> object:
        if module.startswith("pyl1kde.transforms"):
            return getattr(transforms, name)
        if module.startswith(("pyl1kde.", "formulaic.")):
            return _RecordType(name, (_Record,), {"build": self._build})
        return super().find_class(module, name)


def _plain(fit: Any) -> Plain:
    kind, write = _KINDS[type(fit).__name__]
    return {"format": "pyl1kde", "version": 1, "kind": kind, **write(fit)}


def _formula(fit: Any) -> Plain | None:
    terms = getattr(getattr(fit, "model", None), "terms", None)
    return terms and {
        name: spec and {"state": spec.transform_state, "modules": {}, "names": pickle.dumps({})}
        for name, spec in terms.terms.items()
    }


def _rows(model: Any) -> Plain:
    return {
        "values": model.endog.ravel(),
        "weights": [] if model.weights is None else model.weights,
        "labels": [] if model.row_labels is None else model.row_labels,
        "dropped": model.n_dropped,
        "bounds": np.ravel(model.bounds),
    }


def _density(fit: Any) -> Plain:
    plan, estimate = fit.plan, fit.distribution.continuous
    data = {"name": fit.model.endog_names, **_rows(fit.model)}
    if not len(fit.model.endog):
        data["sketch"] = _fields(fit.model.sample, "values counts binned")
    curve: Plain = {"knots": [], "heights": [], "widths": []}
    return {
        "data": data,
        "plan": {
            **_fields(plan, "degree adjust bounds effective_size"),
            **_fields(plan.ties, "step repeated"),
            "kernel": plan.kernel.arguments[0],
            "transform": write_transform(plan.transform),
            "family": plan.family or "",
            "selection": _fields(
                plan.selection, "bandwidth method candidates distances noise notes"
            ),
            "atom_values": list(plan.ties.atoms),
            "atom_masses": list(plan.ties.atoms.values()),
        },
        "curve": _fields(estimate.curve, "knots heights widths tail_scale") if estimate else curve,
    }


def _groups(fits: Any) -> Plain:
    return {
        "name": fits.endog_names,
        "by": fits.group_names,
        "dropped": fits.n_dropped,
        "groups": [{"key": group, **_density(fit)} for group, fit in fits._fits.items()],
        "failures": [{"key": group, "reason": why} for group, why in fits.failures.items()],
    }


def _joint(fit: Any) -> Plain:
    plan, free = fit.plan, fit.estimate.mapped.free
    prefix = "radial-" if type(plan.kernel).__name__ == "Radial" else ""
    columns = [
        {"transform": write_transform(transform), "family": family}
        | _fields(ties, "step heaps discrete repeated")
        for transform, family, ties in zip(plan.transforms, plan.families, plan.ties, strict=True)
    ]
    selection = "matrix method candidates shapes distances noise integration error notes"
    mixture: Plain = {"origin": [], "mass": [], "means": [], "covariances": []}
    if plan.degree:
        mixture = _fields(free, "mass covariances")
        mixture |= {"origin": free.frame.origin, "means": free.means.T}
    return {
        "data": {"names": fit.model.endog_names, **_rows(fit.model)},
        "plan": {
            **_fields(plan, "degree adjust held_out"),
            "kernel": prefix + plan.kernel.base.arguments[0],
            "columns": columns,
            "selection": _fields(plan.selection, selection),
        },
        "mixture": mixture,
    }


def _fields(record: Any, names: str) -> Plain:
    return {name: getattr(record, name) for name in names.split()}


_KINDS: dict[str, tuple[str, Callable[[Any], Plain]]] = {
    "L1KDEResults": ("density", _density),
    "GroupedResults": ("groups", _groups),
    "JointResults": ("joint", _joint),
}
