"""Operations for R on bandwidths, maps and known densities, which need no fit."""

from dataclasses import fields
from typing import Any

import numpy as np

from pyl1kde._estimate.kernels import KERNELS
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde._store import plans
from pyl1kde._store.plans import Plain
from pyl1kde._typing import Floats, Function
from pyl1kde.adapters import _drawable
from pyl1kde.bandwidths import bw_yatracos
from pyl1kde.distances import yatracos_distances
from pyl1kde.r._serve.wire import whole
from pyl1kde.theory.best_transform import best_transform
from pyl1kde.theory.difficulty import Difficulty, difficulty
from pyl1kde.transforms import Identity, Transform
from pyl1kde.transforms.families import FAMILIES


def read_options(options: Plain) -> Plain:
    """The keywords of ``fit``, from their R forms."""
    read = options | {name: whole(options[name]) for name in ("degree", "rng")}
    read["kernel"] = _kernel(options["kernel"])
    if isinstance(options["bw"], dict):
        read["bw"] = _selector(options["bw"])
    return read | {"transform": _transform(options["transform"])}


def _transform(given: Any) -> Any:
    if isinstance(given, list):
        return list(map(_transform, given))
    return plans.read_transform(given) if isinstance(given, dict) else given


def _kernel(name: str) -> str:
    """As in R's ``density``, a kernel's name may be cut short."""
    found = [full for full in KERNELS if isinstance(name, str) and full.startswith(name)]
    return found[0] if len(found) == 1 else name


def describe_map(transform: Transform) -> Plain | None:
    if transform == Identity():
        return None
    return {"plain": plans.write_transform(transform), "formula": transform.formula()}


def bandwidth(
    x: Floats, weights: Floats | None, kernel: str, rng: float, gridsize: float
) -> float | Floats:
    x = np.atleast_1d(x)
    bw = bw_yatracos(x, kernel=_kernel(kernel), weights=weights, rng=whole(rng))
    return _drawable(bw, x, gridsize)


def distances(train: Floats, holdout: Floats, bandwidths: Floats, kernel: str) -> Floats:
    return yatracos_distances(
        np.atleast_1d(train), np.atleast_1d(holdout), bandwidths, _kernel(kernel)
    )


def is_ready() -> bool:
    return True


def check_selector(settings: Plain) -> None:
    _selector(settings)


def _selector(settings: Plain) -> MinimumDistance:
    return MinimumDistance(**settings | {"m": whole(settings["m"])})


def make_map(family: str, parameters: Plain) -> Plain | None:
    if family not in list(FAMILIES):
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}; got {family!r}")
    kind: Any = FAMILIES[family]
    given, allowed = dict(parameters), [field.name for field in fields(kind)]
    if unknown := [name for name in given if name not in allowed]:
        raise TypeError(f"the parameters of {family} are {', '.join(allowed)}; got {unknown[0]!r}")
    if "base" in given:
        given["base"] = plans.read_transform(given["base"])
    if "fades" in given:
        given["fades"] = plans.read_pair(given["fades"])
    return describe_map(kind(**given))


@np.errstate(all="ignore")
def apply_map(plain: Plain, x: Floats, type: str) -> Floats:
    transform, points = plans.read_transform(plain), np.atleast_1d(x)
    if type == "inverse":
        return transform.inverse(points)
    values = transform.forward(points) if type == "forward" else np.exp(transform.log_slope(points))
    low, high = transform.domain
    return np.where((low <= points) & (points <= high), values, np.nan)


def measure(f: Function, support: Floats, points: Any, transform: Plain | None) -> Plain:
    ends, mapping = plans.read_pair(support), _transform(transform)
    return _describe(difficulty(_any_shape(f), support=ends, points=points, transform=mapping))


def best_map(f: Function, family: str, support: Floats, points: Any) -> Plain:
    best = best_transform(_any_shape(f), family, support=plans.read_pair(support), points=points)
    return {
        "transform": describe_map(best.transform),
        "before": _describe(best.before),
        "after": _describe(best.after),
        "are": best.are,
        "text": str(best),
    }


def _any_shape(f: Function) -> Function:
    return lambda x: np.reshape(f(np.ravel(x)), np.shape(x))


def _describe(found: Difficulty) -> Plain:
    return {
        "q": found.q,
        "b.star": found.b_star,
        "sigma.g": found.sigma_g,
        "bandwidth": np.nan if found.reason else found.bandwidth(1),
        "error": np.nan if found.reason else found.error(1),
        "reason": found.reason,
        "text": str(found),
    }


OPERATIONS = is_ready, bandwidth, distances, check_selector, make_map, apply_map, measure, best_map
