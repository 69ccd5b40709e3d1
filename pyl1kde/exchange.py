"""The parts of a fit as plain values: dicts, lists, text, numbers and float arrays.

This is the form that ``save`` writes and that the R package holds. docs/format.md specifies it.
"""

from dataclasses import fields
from typing import Any

import numpy as np

from pyl1kde import transforms
from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._estimate.mapped import MappedEstimate
from pyl1kde._fit.plan import Plan
from pyl1kde._sample.habits import Habits
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Transform

Plain = dict[str, Any]

_MAPS = {
    name: getattr(transforms, name)
    for name in transforms.__all__
    if name not in ("Custom", "Transform")
}


def read_array(values: Any) -> Floats:
    """Read numbers, which may have come back from R as a scalar or from JSON as "inf"."""
    return np.array(values, dtype=float, ndmin=1)


def read_pair(values: Any) -> Interval:
    low, high = read_array(values).tolist()
    return low, high


def read_texts(values: Any) -> tuple[str, ...]:
    """Read a list of text, which may have come back from R as a scalar."""
    return tuple(map(str, np.atleast_1d(values)))


def read_habits(plain: Plain) -> Habits:
    step, uneven, heaps, repeated = (plain[field.name] for field in fields(Habits))
    return Habits(float(step), bool(uneven), float(heaps), bool(repeated))


def write_transform(transform: Any) -> Plain:
    name = type(transform).__name__
    # A user's own map is code, which a pickle can hold and JSON cannot.
    if type(transform) is transforms.Custom:
        return {"family": "Custom", "own": vars(transform)}
    if _MAPS.get(name) is not type(transform):
        return {"family": "subclass", "own": transform}
    plain: Plain = {"family": name}
    for field in fields(transform):
        value = getattr(transform, field.name)
        if field.name == "base":
            plain["base"] = write_transform(value)
        else:
            plain[field.name] = read_array(value) if field.name == "fades" else float(value)
    return plain


def read_transform(plain: Plain) -> Transform:
    if isinstance(own := plain.get("own"), Transform):
        return own
    if own and callable(own["function"]):
        return transforms.Custom(**own)
    readers: dict[str, Any] = {"base": read_transform, "fades": read_pair}
    given = {key: readers.get(key, float)(value) for key, value in plain.items() if key != "family"}
    transform: Transform = _MAPS[plain["family"]](**given)
    return transform


def write_selection(selection: Selection) -> Plain:
    return {
        **vars(selection),
        "notes": list(selection.notes),
        "held_out": read_array(selection.held_out),
    }


def read_selection(plain: Plain) -> Selection:
    return Selection(
        float(plain["bandwidth"]),
        str(plain["method"]),
        read_array(plain["candidates"]),
        read_array(plain["distances"]),
        float(plain["noise"]),
        read_texts(plain["notes"]),
        read_array(plain["held_out"]).astype(np.intp),
    )


def write_plan(plan: Plan, distribution: Distribution) -> Plain:
    return {
        "kernel": plan.kernel.name,
        "transform": write_transform(plan.transform),
        "family": plan.family or "",
        "degree": float(plan.degree),
        "selection": write_selection(plan.selection),
        "adjust": plan.adjust,
        "atom_values": distribution.places,
        "atom_masses": distribution.masses,
        "habits": [] if plan.habits is None else vars(plan.habits),
        "bounds": read_array(plan.bounds),
        "effective_size": plan.effective_size,
        "doubts": list(plan.doubts),
    }


def read_plan(plain: Plain) -> Plan:
    return Plan(
        kernel=get_kernel(plain["kernel"]),
        transform=read_transform(plain["transform"]),
        family=plain["family"] or None,
        degree=int(plain["degree"]),
        selection=read_selection(plain["selection"]),
        adjust=float(plain["adjust"]),
        atoms=tuple(read_array(plain["atom_values"]).tolist()),
        habits=read_habits(plain["habits"]) if len(plain["habits"]) else None,
        bounds=read_pair(plain["bounds"]),
        effective_size=float(plain["effective_size"]),
        doubts=read_texts(plain["doubts"]),
    )


def write_curve(distribution: Distribution) -> Plain:
    """The table of the continuous part, which is empty for discrete data."""
    estimate = distribution.continuous
    return {} if estimate is None else estimate.table


def read_distribution(fit: Plain, plan: Plan) -> Distribution:
    """Rebuild a fit's distribution from its atoms and `write_curve`'s table, without the data."""
    plain, masses = fit["curve"], read_array(fit["plan"]["atom_masses"]).tolist()
    atoms = dict(zip(plan.atoms, masses, strict=True))
    if not plan.bandwidth:
        return Distribution(None, atoms)
    knots, heights, widths = (read_array(plain[name]) for name in ("knots", "heights", "widths"))
    curve = Curve.checked(knots, heights, widths, float(plain["tail_scale"]))
    return Distribution(MappedEstimate(plan.transform, curve, plan.bounds), atoms)
