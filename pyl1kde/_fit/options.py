"""Checks of what users pass to ``fit``. Past this module, no option is a name to be compared."""

from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.kernels import JointKernel, get_joint_kernel
from pyl1kde._estimate.kernels import Kernel, get_kernel
from pyl1kde._fit.planning import Options
from pyl1kde._fit.replay import Replay
from pyl1kde._input.arrays import as_floats, as_matrix
from pyl1kde._input.circle import Circle
from pyl1kde._input.rows import by_column, read_bounds
from pyl1kde._input.scalars import as_positive
from pyl1kde._input.times import read_times
from pyl1kde._input.units import NUMBERS, Clock, Units
from pyl1kde._input.variable import as_numbers
from pyl1kde._sample.data import Data
from pyl1kde._sample.groups import Groups
from pyl1kde._sample.reading import AtomRule
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.tally import find
from pyl1kde._select.bandwidth.classical import RULES
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._select.selectors import Classical, Given, Paper, Selector, UsersOwn, Yatracos
from pyl1kde._typing import Interval
from pyl1kde.transforms import BoxCox, Identity, Pieces, Reflected, Transform
from pyl1kde.transforms.base import family_of
from pyl1kde.transforms.circular import VonMisesScores
from pyl1kde.transforms.families import FAMILIES


def read_options(
    data: Data | Groups, bw: Any, kernel: Any, transform: Any, degree: Any, adjust: Any, atoms: Any
) -> Options:
    """The options for one variable, with what "auto" means settled for each."""
    bounds = data.bounds[0] if isinstance(data, Data) else read_bounds(data.bounds)
    if isinstance(data.units, Clock):
        bw = _bw_of_times(bw, transform, data.units)
    if not (atoms is None or isinstance(atoms, str)):
        listed = list(atoms) if np.iterable(atoms) else [atoms]
        atoms = as_numbers(listed, data.units, data.circle, "atoms")
    _check_round(_read_transform(transform), data.circle)
    selector, base = _read_bw(bw, 1), get_kernel(_kernel_name(kernel, bw))
    return _settled(selector, base, _read_transform(transform), degree, adjust, atoms, bounds)


def _check_round(transform: Transform | str, circle: Circle | None) -> None:
    """Refuse a map that does not suit periodic data. One with edges is a map of their arc."""
    is_foreign = (
        isinstance(transform, VonMisesScores) and circle and transform.period != circle.period
    )
    is_usable = transform == "auto" or isinstance(
        transform, Identity | VonMisesScores | Reflected | Pieces
    )
    if circle and (is_foreign or not is_usable):
        raise ValueError(
            'transform must be "auto", None or that of a fit with the same period, since the data '
            f"are periodic; got {transform!r}"
        )


def _bw_of_times(bw: Any, transform: Any, clock: Clock) -> Any:
    """A duration as a number, once the map is known to suit it and the clock."""
    transform = _read_transform(transform)
    if clock.has_origin and (transform == "box-cox" or isinstance(transform, BoxCox)):
        raise ValueError(
            'transform cannot be a power or a logarithm, since dates have no zero; use "auto"'
        )
    if (times := read_times(bw, "bw")) is None:
        return bw
    if times.kind != "duration" or not np.all((length := clock.span(bw, "bw")) > 0):
        raise ValueError(f"bw must be a positive duration; got {bw!r}")
    if transform != "auto" and (isinstance(transform, str) or family_of(transform) != Identity()):
        raise ValueError("bw can be a duration only with no transform; give a number instead")
    return length


def read_shared_options(groups: Groups, given: dict[str, Any]) -> Options:
    """`read_options` for groups of one variable, with the reading that all their rows give."""
    options = read_options(groups, **given)
    if not groups.members:
        return options
    pooled = groups.pooled
    if isinstance(options.atoms, tuple):
        check_atoms(options.atoms, pooled, groups.units)
    shared = options.shared_by_groups(pooled, groups.circle)
    # Points laid in intervals are no evidence of atoms, so each such group finds its own.
    has_intervals = any(data.has_intervals for data in groups.members.values())
    return replace(shared, atoms=options.atoms) if has_intervals else shared


def read_joint_options(
    data: Data, bw: Any, kernel: Any, transform: Any, degree: Any, adjust: Any, atoms: Any = "auto"
) -> tuple[JointKernel, list[Options]]:
    """The kernel and each column's options. "auto" means for each what it does for one alone."""
    d = len(data.names)
    selector = Replay.asked_by(bw, transform, degree) or _read_bw(bw, d)
    joint = get_joint_kernel(_kernel_name(kernel, bw), d)
    maps = list(map(_read_transform, by_column(transform, data.names, "transform", "auto")))
    if any(each == "reflect" or (isinstance(each, Reflected) and any(each.fades)) for each in maps):
        raise ValueError(
            "transform cannot give a joint fit a soft edge; declare the edge in bounds, "
            'or use "auto"'
        )
    columns = [
        _settled(selector, joint.base, each, degree, adjust, None, bounds)
        for each, bounds in zip(maps, data.bounds, strict=True)
    ]
    degrees = max((column.degrees for column in columns), key=len)
    rules = _read_joint_atoms(atoms, data, selector, joint.base)
    pairs = zip(columns, rules, strict=True)
    return joint, [replace(column, degrees=degrees, atoms=rule) for column, rule in pairs]


def _read_joint_atoms(
    atoms: Any, data: Data, selector: Selector, kernel: Kernel
) -> list[AtomRule | None]:
    """Each column's rule. Strata need the default rule and the Gaussian kernel."""
    is_free = selector.automatic and not kernel.compact
    rules = [_read_atoms(each, is_free) for each in by_column(atoms, data.names, "atoms", "auto")]
    for axis, rule in enumerate(rules):
        if rule and isinstance(rule, tuple):
            check_atoms(rule, data.samples[axis])
    if any(rules) and not (is_free or isinstance(selector, Replay)):
        raise ValueError(
            'atoms can be named for a joint fit only with bw="yatracos" and kernel="gaussian"; '
            "leave out either atoms or those options"
        )
    return rules


def _settled(
    selector: Selector,
    kernel: Kernel,
    transform: Transform | str,
    degree: Any,
    adjust: Any,
    atoms: Any,
    bounds: Interval,
) -> Options:
    if transform == "auto" and not selector.automatic:
        transform = Identity()
    degrees = _read_degree(degree, transform == "auto", kernel)
    if degrees != (0,) and isinstance(selector, Paper):
        raise ValueError(
            "degree must be 0 with bw=MinimumDistance(...), a rule for plain estimates"
        )
    rule, factor = _read_atoms(atoms, selector.automatic), as_positive(adjust, "adjust")
    return Options(selector, kernel, transform, degrees, factor, rule, bounds)


def check_atoms(atoms: tuple[float, ...], sample: Sample, units: Units = NUMBERS) -> None:
    """Refuse named atoms that are not values of the data."""
    values, named = sample.values, np.array(atoms)
    if len(absent := named[find(named, values, values[-1] - values[0]) < 0]):
        value = units.places(absent.item(0))
        raise ValueError(f"atoms must be values of the data, and {value!r} is not")


def _kernel_name(kernel: str | None, bw: object) -> str:
    default = bw.kernel if isinstance(bw, MinimumDistance) else "gaussian"
    return default if kernel is None else kernel


def _read_bw(bw: Any, dimension: int) -> Selector:
    read = as_positive if dimension == 1 else partial(as_matrix, dimension=dimension)
    if isinstance(bw, MinimumDistance):
        return Paper(bw)
    if callable(bw):
        return UsersOwn(lambda x: read(bw(x), "the value that bw returns"))
    if not isinstance(bw, str):
        return Given(read(bw, "bw"))
    rules = RULES if dimension == 1 else ["hns"]
    named = {"yatracos": Yatracos()} | {name: Classical(name) for name in rules}
    for name, selector in named.items():
        if name.lower() == bw.lower():
            return selector
    given = "a positive number" if dimension == 1 else "a number or matrix for several variables"
    raise ValueError(f"bw must be {given}, or one of {', '.join(named)}; got {bw!r}")


def _read_transform(transform: Any) -> Transform | str:
    if transform is None:
        return Identity()
    if isinstance(transform, Transform):
        return transform
    if isinstance(transform, str) and transform in ("auto", "log", *FAMILIES):
        return BoxCox(0) if transform == "log" else transform
    raise (ValueError if isinstance(transform, str) else TypeError)(
        f"transform must be None, a map from pyl1kde.transforms, or one of auto, log, "
        f"{', '.join(FAMILIES)}; got {transform!r}"
    )


def _read_degree(degree: Any, is_free: bool, kernel: Kernel) -> tuple[int, ...]:
    if isinstance(degree, str) and degree == "auto":
        return (0, 2) if is_free and not kernel.compact else (0,)
    if isinstance(degree, bool) or not isinstance(degree, Integral) or int(degree) not in (0, 2):
        raise ValueError(f'degree must be "auto", 0 or 2; got {degree!r}')
    if degree and kernel.compact:
        raise ValueError(f'degree=2 needs kernel="gaussian"; got kernel={kernel.name!r}')
    return (int(degree),)


def _read_atoms(atoms: Any, is_free: bool) -> AtomRule | None:
    if atoms is None:
        return () if is_free else None
    if not isinstance(atoms, str):
        values = list(atoms) if np.iterable(atoms) else [atoms]
        return tuple(as_floats(values, "atoms").ravel().tolist())
    if atoms == "all":
        return "all"
    if atoms != "auto":
        raise ValueError(f'atoms must be "auto", "all", None or a list of values; got {atoms!r}')
    return "auto" if is_free else None
