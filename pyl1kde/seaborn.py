"""A statistic for ``seaborn.objects``. It needs seaborn 0.13 or later."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from seaborn.objects import Stat

from pyl1kde._infer.fit import Fit
from pyl1kde._report import view
from pyl1kde._report.wording import group_name
from pyl1kde._typing import Floats
from pyl1kde.models import L1KDE

__all__ = ["AtomWarning", "L1Stat"]

_MOST_POINTS = 4000


class AtomWarning(UserWarning):
    """A density curve was drawn without the atoms that hold some of the mass."""


@dataclass
class L1Stat(Stat):  # type: ignore[misc]
    """The whole fit, with its map, in place of ``so.KDE``. Each group is fitted on its own.

    As with ``so.KDE``, a `weight` variable is used, and under a log scale the fit is of log10(x).

    Parameters
    ----------
    common_norm : bool or list of str
        True makes the areas of all groups sum to 1, False gives each 1, and a list of variables
        such as ``["col"]`` makes them sum to 1 within each of its levels.
    cumulative : bool
        Give the distribution function, with a step at each atom.
    part : {"curve", "atoms"}, optional
        A mark cannot show both, so "atoms" gives their probabilities, for a second layer. The
        default is the curve, with an `AtomWarning` if there are atoms.
    bw, kernel, transform, degree, adjust, atoms, bounds
        As for `L1KDE` and its `fit`, on the axis's scale.

    Examples
    --------
    >>> import seaborn.objects as so
    >>> x = np.random.default_rng(0).lognormal(size=500)
    >>> plot = so.Plot(x=x).add(so.Area(), L1Stat()).plot()
    """

    common_norm: bool | list[str] = True
    cumulative: bool = False
    part: str | None = None
    bw: Any = "yatracos"
    kernel: str | None = None
    transform: Any = "auto"
    degree: Any = "auto"
    adjust: float = 1.0
    atoms: Any = "auto"
    bounds: Any = None

    def __post_init__(self) -> None:
        if self.part not in (None, "curve", "atoms"):
            raise ValueError(f'part must be None, "curve" or "atoms"; got {self.part!r}')
        if not isinstance(self.common_norm, bool | list):
            raise TypeError(
                f"common_norm must be True, False or a list of variables; got {self.common_norm!r}"
            )

    def __call__(self, data: pd.DataFrame, groupby: Any, orient: str, scales: Any) -> pd.DataFrame:
        data = data.assign(weight=data.get("weight", 1.0))
        by, height = [name for name in data if name in groupby.order], "xy"[orient == "x"]
        data = data[np.isfinite(data[orient])].dropna(subset=["weight", *by])
        if data.empty:
            return data.assign(**{height: 0.0})
        keys = list(zip(*(data[name] for name in by), strict=True)) if by else ["all"] * len(data)
        codes, groups = pd.factorize(pd.Series(keys))
        data = data.assign(share=data["weight"] / self._totals(data, by))
        fits = self._fits(data[orient], data["weight"], codes, list(groups))
        if self.part is None and not self.cumulative:
            _warn_of_atoms(list(fits.values()))
        grid = _common_grid(list(fits.values()))

        parts = []
        for code, fit in fits.items():
            rows, (x, y) = data[codes == code], self._points(fit, grid)
            y = y * rows["share"].sum()
            levels = {name: rows[name].iloc[0] for name in by}
            parts.append(pd.DataFrame({orient: x, height: y, "density": y, **levels}))
        return pd.concat(parts, ignore_index=True)

    def _totals(self, data: pd.DataFrame, by: list[str]) -> Any:
        """For each row, the weight of all the rows that share an area of 1 with it."""
        norm = self.common_norm
        within = norm if isinstance(norm, list) else [] if norm else by
        if unknown := set(within) - set(by):
            raise ValueError(f"common_norm must name variables among {by}; got {sorted(unknown)}")
        if not within:
            return data["weight"].sum()
        return data.groupby(within, observed=True)["weight"].transform("sum")

    def _fits(self, x: Any, weights: Any, codes: Any, groups: list[Any]) -> dict[int, Fit]:
        """Fit the groups together, so that they agree on which values are atoms."""
        names = [f"{code + 1}: {group_name(group)}" for code, group in enumerate(groups)]
        columns = {"x": x.to_numpy(float), "group": pd.Categorical.from_codes(codes, names)}
        model: Any = L1KDE.from_formula(
            "x ~ group", columns, weights=weights.to_numpy(float), bounds=self.bounds
        )
        options = ("bw", "kernel", "transform", "degree", "adjust", "atoms")
        fits = model.fit(**{name: getattr(self, name) for name in options})
        return {code: fits[name]._fit for code, name in enumerate(names) if name in fits}

    def _points(self, fit: Fit, grid: Floats) -> tuple[Floats, Floats]:
        if self.part == "atoms":
            return fit.distribution.places, fit.distribution.masses
        function = fit.distribution.cdf if self.cumulative else fit.distribution.pdf
        return grid, np.asarray(fit.at(function, grid))


def _common_grid(fits: list[Fit]) -> Floats:
    """One grid, which ``so.Stack`` needs, with every fit's detail and both sides of each atom."""
    ends = np.array([view.reach(fit) for fit in fits])
    low, high = ends.min(), ends.max()
    x = np.unique(np.concatenate([view.curve_points(fit, (low, high)) for fit in fits]))
    x = x[(low <= x) & (x <= high)]
    places = np.concatenate([fit.distribution.places for fit in fits])
    places = places[(low <= places) & (places <= high)]
    steps = np.append(places - 1e-9 * (high - low), places)
    even = np.linspace(low, high, 400)
    return np.unique(np.concatenate([x[:: len(x) // _MOST_POINTS + 1], even, steps]))


def _warn_of_atoms(fits: list[Fit]) -> None:
    if mass := max(fit.distribution.masses.sum() for fit in fits):
        warnings.warn(
            f"the curve leaves out atoms that hold up to {100 * mass:.3g}% of a group. Add a layer "
            'with L1Stat(part="atoms") and give this one part="curve", or pass atoms=None',
            AtomWarning,
            stacklevel=2,
        )
