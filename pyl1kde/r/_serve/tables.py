"""Operations for R that give a fit as columns of values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyl1kde._input.scalars import as_count, as_share
from pyl1kde._report.joint_view import JointView
from pyl1kde._store.plans import Plain
from pyl1kde._typing import Floats, Seed
from pyl1kde.r._serve.drawings import tabulate
from pyl1kde.r._serve.fits import results_of, with_units
from pyl1kde.r._serve.wire import whole
from pyl1kde.results import JointResults, L1KDEResults

_MOST_POINTS = 10_000_000
_LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
_BANDS = {"pointwise": "mean_ci", "simultaneous": "simultaneous_ci"}


def read_points(n: float) -> int:
    return as_count(whole(n), "n", 2, _MOST_POINTS)


def band_columns(
    res: L1KDEResults | None, x: Floats, band: str, level: float, rng: Seed
) -> dict[str, Floats]:
    """The limits of a band, which are 0 where there is no curve."""
    alpha = 1 - as_share(level, "level")
    if res is None or not res.bw or not len(x):
        return {"lwr": np.zeros(len(x)), "upr": np.zeros(len(x))}
    frame = res.get_prediction(x, rng=rng).summary_frame(alpha)
    lower, upper = (frame[f"{_BANDS[band]}_{side}"].to_numpy() for side in ("lower", "upper"))
    return {"lwr": lower, "upr": upper}


def _ends(start: Any, stop: Any, default: Any) -> Floats:
    """The limits that were given, with the default for any that is None or NaN."""
    ends = np.array(default, float)
    for place, given in enumerate((start, stop)):
        if given is not None:
            ends[place] = np.where(np.isnan(given), ends[place], given)
    if not (np.isfinite(ends).all() and (ends[0] <= ends[1]).all()):
        raise ValueError(f"from and to must be finite and in order; got {ends[0]!r}, {ends[1]!r}")
    return ends


def curve_table(
    state: Plain,
    n: float | None,
    start: float | None,
    stop: float | None,
    band: str | None,
    level: float,
    rng: float | None,
) -> Plain:
    """The curve and the atoms. With `n`, `start` or `stop`, the curve's points are even."""
    res, x = results_of(state), tabulate(state)["x"]
    if (n, start, stop) != (None, None, None):
        low, high = _ends(start, stop, x[[0, -1]])
        line = np.linspace(low, high, read_points(512 if n is None else n))
        # An atom takes the place of a point that differs from it only by round-off.
        line = line[res.pmf(line) == 0] if res.bw else line[:0]
        x = np.union1d(line, [atom for atom in res.atoms if low <= atom <= high])
    columns = {"x": x, "density": res.pdf(x), "probability": res.pmf(x)}
    return columns if band is None else columns | band_columns(res, x, band, level, whole(rng))


def joint_grid(state: Plain, n: float | None, start: Any, stop: Any, with_piles: bool) -> Plain:
    """Points along each variable, and the density on their grid, the first varying fastest.

    A discrete variable's are its values. Another's are even, and its atoms only `with_piles`.
    """
    res = results_of(state)
    size = int(np.count_nonzero(res.bw))
    count = max(round(10_000 ** (1 / max(size, 2))), 3) if n is None else read_points(n)
    if count**size > _MOST_POINTS:
        raise ValueError(f"n must give at most {_MOST_POINTS:,} points; got {count}^{size}")
    ends, axes = _ends(start, stop, np.transpose(JointView(res._fit).limits)), []
    for (low, high), bw, atoms in zip(ends.T, res.bw, res.atoms.values(), strict=True):
        line = np.linspace(low, high, count if bw else 0)
        seen = [atom for atom in atoms if low <= atom <= high]
        if atoms:
            line = np.union1d(line, seen) if with_piles or not bw else np.setdiff1d(line, seen)
        axes.append(line)
    heights = res.grid(dict(enumerate(axes))).to_numpy().reshape(list(map(len, axes)))
    return {"axes": axes, "density": heights.ravel("F")}


def _overview(res: L1KDEResults | JointResults) -> Plain:
    has_rows = not res._fit.data.is_removed
    row = {"nobs": res.nobs, "nobs.effective": res.nobs_effective if has_rows else np.nan}
    if isinstance(res, L1KDEResults):
        row |= _centre(res) | {"modes": len(res.modes()), "atoms": len(res.atoms)}
        row |= {"atom.mass": sum(res.atoms.values()), "mass.beyond": res.mass_beyond}
        row |= {"bw": res.bw}
    return row | {"degree": res.degree, "logLik": res.llf if has_rows else np.nan}


def _centre(res: L1KDEResults) -> Plain:
    return {"mean": res.mean, "sd": res.var**0.5, "median": res.median}


def _quantiles(res: L1KDEResults) -> Plain:
    data = res._fit.data
    sample = (
        np.nan * _LEVELS
        if data.is_removed or data.has_intervals
        else res._fit.sample_quantiles(_LEVELS)
    )
    return {"probability": _LEVELS, "sample": sample, "estimate": res._fit.quantiles(_LEVELS)}


def overview(state: Plain) -> Plain:
    return _overview(results_of(state))


def summarise(state: Plain) -> Plain:
    """The text, and its values for each group."""
    res, numeric = with_units(state), results_of(state)
    members = list(numeric.values()) if isinstance(res, Mapping) else [numeric]
    if isinstance(res, Mapping) and members[0]._fit.data.is_removed:
        # Conditionals have no rows for a table of groups, so each gets its own summary.
        summaries = [one.summary(title=f"{state['by']}: {key}") for key, one in res.items()]
    else:
        summaries = [res.summary()]
    return {
        "text": "\n\n".join(summary.as_text() for summary in summaries).split("\n"),
        "notes": [line for each in summaries for line in (each.extra_txt or "").splitlines()],
        "members": list(map(_tables, members)),
    }


def _tables(res: L1KDEResults | JointResults) -> Plain:
    """Each table has a part for each variable."""
    if isinstance(res, JointResults):
        parts = [res.marginal(axis) for axis in range(len(res.bw))]
        values = [_centre(part) | {"bw": bw} for part, bw in zip(parts, res.bw, strict=True)]
    else:
        parts, values = [res], [_overview(res)]
    lines = [part._fit.distribution for part in parts]
    atoms = [{"value": line.places, "probability": line.masses} for line in lines]
    return {"statistics": values, "atoms": atoms, "quantiles": list(map(_quantiles, parts))}


def rows(state: Plain) -> Floats:
    """The data, with a column for each variable, or for each end of intervals."""
    return np.asarray(results_of(state).model.endog, float)


def draw(states: list[Plain], sizes: Floats, rng: float) -> list[Floats]:
    """Independent draws from each of several fits."""
    generator = np.random.default_rng(whole(rng))
    pairs = zip(states, np.atleast_1d(sizes), strict=True)
    return [results_of(state).rvs(int(size), generator) for state, size in pairs]


OPERATIONS = curve_table, joint_grid, overview, summarise, rows, draw
