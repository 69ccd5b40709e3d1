"""A fit's plan and curve as plain values: dicts, lists, text, numbers and flat float arrays.

A record is written field by field. So a new field of a plan needs a reader in `_READERS`, and a
step in `migrations`.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

from pyl1kde._estimate.censored import Censored
from pyl1kde._estimate.circular import on_circle
from pyl1kde._estimate.curve import Curve
from pyl1kde._estimate.density import Density
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._estimate.joined import Joined
from pyl1kde._estimate.kernels import get_kernel
from pyl1kde._estimate.mapped import MappedEstimate
from pyl1kde._fit.plan import Plan
from pyl1kde._infer.fit import Fit
from pyl1kde._sample.columns import Ties
from pyl1kde._sample.data import Data
from pyl1kde._sample.filled import Beyond
from pyl1kde._sample.habits import Habits
from pyl1kde._select.bandwidth.selection import Selection
from pyl1kde._typing import Floats, Interval
from pyl1kde.transforms import Custom, Extended, Identity, NormalScores, Pieces, Transform
from pyl1kde.transforms.circular import VonMisesScores
from pyl1kde.transforms.families import FAMILIES

Plain = dict[str, Any]
Record = TypeVar("Record")

_KINDS: list[type[Transform]] = [
    Identity,
    Extended,
    NormalScores,
    Pieces,
    VonMisesScores,
    *FAMILIES.values(),
]
_MAPS = {kind.__name__: kind for kind in _KINDS}


def read_array(values: Any) -> Floats:
    """Read numbers, which may have come back from R as a scalar or from JSON as "inf"."""
    return np.array(values, dtype=float, ndmin=1)


def read_pair(values: Any) -> Interval:
    low, high = read_array(values).tolist()
    return low, high


def read_texts(values: Any) -> tuple[str, ...]:
    """Read a list of text, which may have come back from R as a scalar."""
    return tuple(map(str, np.atleast_1d(values)))


def write_transform(transform: Transform) -> Plain:
    # A user's own map is code, which a pickle can hold and JSON cannot.
    if type(transform) is Custom:
        return {"family": "Custom", "own": vars(transform)}
    if type(transform) not in _KINDS:
        return {"family": "subclass", "own": transform}
    return {"family": type(transform).__name__, **write_record(transform)}


def read_transform(plain: Plain) -> Transform:
    if isinstance(own := plain.get("own"), Transform):
        return own
    if own and callable(own["function"]):
        return Custom(**own)
    return read_record(_MAPS[plain["family"]], plain)


def write_record(record: Any, *omitted: str) -> Plain:
    names = (field.name for field in fields(record) if field.name not in omitted)
    return {name: _write(getattr(record, name)) for name in names}


def _write(value: Any) -> object:
    if isinstance(value, Transform):
        return write_transform(value)
    if is_dataclass(value):
        return write_record(value)
    if isinstance(value, np.ndarray):
        return read_array(value).ravel()
    if value is None or isinstance(value, tuple):
        return list(map(_write, value or ()))
    return value if isinstance(value, str | bool) else float(value)


def read_record(kind: type[Record], plain: Plain, **known: object) -> Record:
    """Read each field that is not `known` by its name. One that has no reader is a float."""
    names = {field.name for field in fields(kind)} - set(known)  # type: ignore[arg-type]
    return kind(**{name: _READERS.get(name, float)(plain[name]) for name in names}, **known)


_READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("base", "transform"), read_transform),
    **dict.fromkeys(("bounds", "fades"), read_pair),
    **dict.fromkeys(("candidates", "distances"), read_array),
    **dict.fromkeys(("discrete", "repeated", "uneven"), bool),
    **dict.fromkeys(("doubts", "families", "notes", "shapes"), read_texts),
    **dict.fromkeys(
        ("bandwidths", "cuts", "means", "piles", "sds", "weights"),
        lambda plain: tuple(read_array(plain).tolist()),
    ),
    "degree": int,
    "degrees": lambda plain: tuple(map(int, read_array(plain))),
    "family": lambda plain: str(plain) if len(plain) else None,
    "habits": lambda plain: read_record(Habits, plain) if len(plain) else None,
    "held_out": lambda plain: read_array(plain).astype(np.intp),
    "kernel": get_kernel,
    "method": str,
    "selection": lambda plain: read_record(Selection, plain),
    "ties": lambda plain: tuple(read_record(Ties, each) for each in plain),
    "transforms": lambda plain: tuple(map(read_transform, plain)),
}


def write_density(fit: Fit) -> Plain:
    """The plan, and the table of the continuous part, which is empty for discrete data."""
    distribution = fit.distribution
    plan = write_record(fit.plan, "kernel", "atoms", "circle") | {"kernel": fit.plan.kernel.name}
    beyond = {"beyond": read_array(distribution.beyond)} if distribution.beyond.mass else {}
    return beyond | {
        "plan": plan | {"atom_values": distribution.places, "atom_masses": distribution.masses},
        "curve": {} if distribution.continuous is None else distribution.continuous.table,
    }


def read_density(plain: Plain, data: Data) -> Fit:
    places, masses = (read_array(plain["plan"][name]) for name in ("atom_values", "atom_masses"))
    atoms = dict(zip(places.tolist(), masses.tolist(), strict=True))
    plan = read_record(Plan, plain["plan"], atoms=tuple(atoms), circle=data.circle)
    estimate = _read_continuous(plain["curve"], plan) if plan.bandwidth else None
    if "beyond" in plain:
        return Fit(
            data, plan, Censored(estimate, atoms, Beyond(*read_array(plain["beyond"]).tolist()))
        )
    return Fit(data, plan, Distribution(estimate, atoms))


def _read_continuous(table: Plain, plan: Plan) -> Density:
    if plan.circle:
        return on_circle(_read_estimate(table, plan).curve, plan.circle)
    if not isinstance(plan.transform, Pieces):
        return _read_estimate(table, plan)
    shares = read_array(table["shares"])
    parts = tuple(_read_estimate(*each) for each in zip(table["parts"], plan.pieces, strict=True))
    if not (len(shares) == len(parts) and shares.min() > 0 and abs(shares.sum() - 1) < 1e-6):
        raise ValueError("it is damaged, since the shares of its pieces do not add up")
    return Joined(parts, shares, np.array(plan.transform.cuts))


def _read_estimate(table: Plain, plan: Plan) -> MappedEstimate:
    knots, heights, widths = (read_array(table[name]) for name in ("knots", "heights", "widths"))
    curve = Curve.checked(knots, heights, widths, float(table["tail_scale"]))
    return MappedEstimate(plan.transform, curve, plan.bounds)
