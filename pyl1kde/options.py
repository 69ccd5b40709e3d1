"""Checks of what users pass to the model and to ``fit``."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from pyl1kde._estimate.kernels import Kernel, get_kernel
from pyl1kde._fit.fitting import Options
from pyl1kde._sample.reading import AtomRule
from pyl1kde._sample.sample import Sample
from pyl1kde._sample.tally import find
from pyl1kde._select.bandwidth.classical import RULES
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._select.bandwidth.selectors import (
    Classical,
    Given,
    Paper,
    Selector,
    UsersOwn,
    Yatracos,
)
from pyl1kde._select.maps.candidates import FAMILIES
from pyl1kde._typing import WHOLE_LINE, Floats, Interval, Ints
from pyl1kde.inputs import as_floats, as_positive
from pyl1kde.transforms import BoxCox, Identity, Transform


def read_bounds(
    bounds: Any, values: Floats, name: str, counts: Ints | Floats | None = None
) -> Interval:
    """Read a pair of bounds, in which None means no bound, and check the data against it."""
    if bounds is None:
        return WHOLE_LINE
    pair = list(bounds) if np.iterable(bounds) else []
    if len(pair) != 2 or not all(end is None or isinstance(end, Real) for end in pair):
        raise TypeError(f"bounds must be a pair such as (0, None); got {bounds!r}")
    low, high = (
        far if end is None else float(end) for end, far in zip(pair, WHOLE_LINE, strict=True)
    )
    if not low < high:
        raise ValueError(f"bounds must have lower < upper; got {bounds!r}")
    beyond = (values < low) | (values > high)
    if outside := np.count_nonzero(beyond) if counts is None else counts[beyond].sum():
        raise ValueError(
            f"{name} has {outside} value(s) outside bounds=({low:g}, {high:g}); "
            "remove them or widen the bounds"
        )
    return low, high


def read_rng(rng: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"rng must be a whole number of at least 0, a Generator or None; got {rng!r}"
        ) from None


def read_options(
    bounds: Interval, *, bw: Any, kernel: Any, transform: Any, degree: Any, adjust: Any, atoms: Any
) -> Options:
    """Check the arguments of ``fit``, and settle what "auto" means for each."""
    selector = _read_bw(bw)
    if kernel is None:
        kernel = bw.kernel if isinstance(selector, Paper) else "gaussian"
    checked_kernel = get_kernel(kernel)
    mapping = _read_transform(transform)
    if mapping == "auto" and not selector.automatic:
        mapping = Identity()
    degrees = _read_degree(degree, mapping == "auto", checked_kernel)
    if degrees != (0,) and isinstance(selector, Paper):
        raise ValueError(
            "degree must be 0 with bw=MinimumDistance(...), a rule for plain estimates"
        )
    rule = _read_atoms(atoms, selector.automatic)
    return Options(
        selector, checked_kernel, mapping, degrees, as_positive(adjust, "adjust"), rule, bounds
    )


def check_atoms(atoms: tuple[float, ...], sample: Sample) -> None:
    """Refuse named atoms that are not values of the data."""
    values, named = sample.values, np.array(atoms)
    if len(absent := named[find(named, values, values[-1] - values[0]) < 0]):
        raise ValueError(f"atoms must be values of the data, and {absent.item(0)!r} is not")


def _read_bw(bw: Any) -> Selector:
    if isinstance(bw, MinimumDistance):
        return Paper(bw)
    if callable(bw):
        return UsersOwn(lambda x: as_positive(bw(x), "the value that bw returns"))
    if not isinstance(bw, str):
        return Given(as_positive(bw, "bw"))
    named = {"yatracos": Yatracos()} | {name: Classical(name) for name in RULES}
    for name, selector in named.items():
        if name.lower() == bw.lower():
            return selector
    raise ValueError(f"bw must be a positive number or one of {', '.join(named)}; got {bw!r}")


def _read_transform(transform: Any) -> Transform | str:
    if transform is None:
        return Identity()
    if isinstance(transform, Transform):
        return transform
    if isinstance(transform, str) and transform in ("log", *FAMILIES):
        return BoxCox(0) if transform == "log" else transform
    raise (ValueError if isinstance(transform, str) else TypeError)(
        f"transform must be None, a map from pyl1kde.transforms, or one of log, "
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
