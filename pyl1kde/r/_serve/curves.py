"""The operation behind R's ggplot2 layers: fit one panel's groups, and lay out their curves."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyl1kde._cautions import GroupWarning
from pyl1kde._estimate.distribution import Distribution
from pyl1kde._input.counts import as_counts
from pyl1kde._input.rows import as_weights, check_within, read_bounds
from pyl1kde._input.units import NUMBERS
from pyl1kde._input.variable import read_period
from pyl1kde._store.plans import Plain, read_texts
from pyl1kde._typing import Floats, Interval
from pyl1kde.r._serve.rows import Domain, Rows, grouped_model
from pyl1kde.r._serve.settings import read_options
from pyl1kde.r._serve.tables import band_columns, read_points
from pyl1kde.r._serve.wire import whole
from pyl1kde.results import L1KDEResults

# A curve goes on until each of these tails is left, but no further beyond the data than that many
# times their range. So a long faint tail cannot squash the plot, and a tiny group keeps its mass.
_TAILS, _REACHES = np.array([2e-4, 2e-3]), np.array([0.15, 3])
_MOST_CANDIDATES = 4096


class _Group(NamedTuple):
    """A group of one value has a distribution, but no `results`."""

    distribution: Distribution
    ends: Interval
    results: L1KDEResults | None


@np.errstate(all="ignore")
def fit_curves(
    rows: list[Plain],
    labels: Any,
    bounds: Floats | None,
    period: Any,
    options: Plain,
    limits: Floats,
    grid: str,
    n: float,
    trim: bool,
    band: str | None,
    level: float,
    quantiles: Floats | None,
) -> list[Plain | None]:
    """Each group's columns, within `limits`, or None for a group that cannot be fitted.

    The groups' points are "shared", or only as "wide" as each other's, or their "own".
    """
    count, keys = read_points(n), read_texts(labels)
    levels = np.atleast_1d(np.asarray(() if quantiles is None else quantiles, float))
    if not ((levels >= 0) & (levels <= 1)).all():
        raise ValueError(f"quantiles must lie between 0 and 1; got {quantiles!r}")
    members = dict(zip(keys, map(Rows.sent, rows), strict=True))
    groups = _fit(members, Domain(bounds, period), read_options(options))
    turn = None if period is None else read_period(period, NUMBERS)
    is_discrete = all(group.distribution.continuous is None for group in groups.values())

    def points(spanned: Sequence[_Group], followed: Sequence[_Group]) -> Floats:
        atoms = np.concatenate([group.distribution.places for group in followed])
        low, high = np.clip(turn or _span(spanned, trim), *limits)
        line = () if is_discrete and grid != "wide" else _points(followed, low, high, count)
        return np.union1d(line, atoms[(low <= atoms) & (atoms <= high)])

    everyone, curves = list(groups.values()), {}
    shared = points(everyone, everyone) if groups and grid == "shared" and not trim else None
    for key, group in groups.items():
        spanned = everyone if grid == "wide" and not trim else [group]
        places = points(spanned, [group]) if shared is None else shared
        curve = _columns(group.distribution, places, levels)
        if band is not None:
            curve |= band_columns(group.results, curve["x"], band, level, whole(options["rng"]))
        curves[key] = curve | {"discrete": is_discrete}
    return [curves.get(key) for key in keys]


def _fit(members: dict[str, Rows], domain: Domain, options: Plain) -> dict[str, _Group]:
    varied, groups = {}, {}
    for key, rows in members.items():
        x = rows.x if domain.period is None else read_period(domain.period, NUMBERS).wrap(rows.x)
        check_within(read_bounds(domain.bounds), x, "endog")
        is_used = np.ones(len(x), bool)
        for read, given in ((as_weights, rows.weights), (as_counts, rows.freq)):
            if given is not None:
                is_used &= given.any() and np.asarray(read(given, x, len(x))) > 0
        if not is_used.any():
            warnings.warn(f"group {key!r} was not fitted: it has no weight", GroupWarning, 1)
            continue
        ends = float(x[is_used].min()), float(x[is_used].max())
        groups[key] = _Group(Distribution(None, {ends[0]: 1.0}), ends, None)
        if ends[0] < ends[1]:
            varied[key] = rows
    for key, results in _results(varied, domain, options).items():
        groups[key] = _Group(results._fit.distribution, groups[key].ends, results)
    return {key: g for key, g in groups.items() if g.results is not None or key not in varied}


def _results(members: dict[str, Rows], domain: Domain, options: Plain) -> Any:
    if members and not isinstance(options["atoms"], str | None):
        # The atoms are named for the whole plot, and this panel may have only some.
        values = np.concatenate([rows.x for rows in members.values()])
        options = options | {"atoms": np.intersect1d(options["atoms"], values).tolist()}
    if len(members) < 2:
        return {key: rows.model(domain).fit(**options) for key, rows in members.items()}
    return grouped_model(members, domain).fit(**options)


def _span(groups: Sequence[_Group], trim: bool) -> Interval:
    low, high = min(g.ends[0] for g in groups), max(g.ends[1] for g in groups)
    if trim:
        return low, high
    tails = np.array([g.distribution.ppf(p) for g in groups for p in (_TAILS, 1 - _TAILS)])
    tails = tails.clip(low - _REACHES * (high - low), high + _REACHES * (high - low))
    return min(low, tails.min()), max(high, tails.max())


def _points(groups: Sequence[_Group], low: float, high: float, count: int) -> Floats:
    """A third go by length, a third by the mass of the densest group, and a third in between."""

    estimates = [each for g in groups if (each := g.distribution.continuous) is not None]
    if not estimates or low == high:
        return np.linspace(low, high, count)
    pooled = np.sort(np.concatenate([estimate.grid for estimate in estimates]))
    knots = np.union1d(pooled[:: 1 + len(pooled) // _MOST_CANDIDATES].clip(low, high), [low, high])
    lengths = np.diff(knots) / (high - low)
    masses = np.max([np.diff(estimate.cdf(knots)) for estimate in estimates], axis=0).clip(0)
    costs = (lengths, np.sqrt(masses * lengths), masses)
    spent = np.append(0, np.cumsum(sum(cost / (cost.sum() or 1) for cost in costs)))
    return np.asarray(np.interp(np.linspace(0, spent[-1], count), spent, knots))


def _columns(distribution: Distribution, places: Floats, levels: Floats) -> Plain:
    """A height is the mean density between the midpoints around it, so trapezoids keep the mass."""
    marks = distribution.ppf(levels).clip(*places[[0, -1]]) if len(places) else levels[:0]
    x = np.union1d(places, marks)
    density, quantile = np.zeros(len(x)), np.full(len(x), np.nan)
    quantile[x.searchsorted(marks)] = levels[: len(marks)]
    if (estimate := distribution.continuous) is not None and len(x) > 1:
        edges = np.concatenate([x[:1], x[:-1] + np.diff(x) / 2, x[-1:]])
        means = np.diff(estimate.cdf(edges)).clip(0) / np.diff(edges)
        density = distribution.share * np.nan_to_num(means, posinf=0)
    probability = np.zeros(len(x))
    is_atom = np.isin(x, distribution.places)
    probability[is_atom] = distribution.pmf(x[is_atom])
    marked = {"quantile": quantile} if len(levels) else {}
    return {"x": x, "density": density, "probability": probability} | marked


OPERATIONS = (fit_curves,)
