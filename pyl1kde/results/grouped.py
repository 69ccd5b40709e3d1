"""Fits by group: of one variable, and of several."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._input.frames import frame
from pyl1kde._input.scalars import as_count, read_rng
from pyl1kde._typing import Seed
from pyl1kde.results.groups import ByGroup
from pyl1kde.results.joint import JointResults
from pyl1kde.results.single import L1KDEResults

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

MAX_PAIRS = 5_000
MAX_PERMUTATIONS_IN_ALL = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class GroupedResults(ByGroup[Fit, L1KDEResults]):
    """A read-only mapping from each group to its fit.

    Examples
    --------
    >>> import numpy as np
    >>> from pyl1kde import L1KDE
    >>> x = np.random.default_rng(0).normal(size=400) + np.repeat([0, 1], 200)
    >>> fits = L1KDE.from_formula("x ~ g", {"x": x, "g": np.repeat(["a", "b"], 200)}).fit()
    >>> round(fits["b"].mean)
    1
    >>> fits.compare().pvalue.tolist()
    [0.001]
    """

    def compare(
        self, *, permutations: int = 999, method: str = "holm", rng: Seed = 0
    ) -> "pd.DataFrame":
        """A frame with `L1KDEResults.compare` for each pair.

        ``pvalue_adjusted`` allows for the number of pairs, by a `method` of statsmodels'
        ``multipletests``, such as "fdr_bh". No p-value is under 1 / (1 + `permutations`), so many
        pairs need many permutations.
        """
        from statsmodels.stats.multitest import multipletests, multitest_alias

        if not isinstance(method, str) or method.lower() not in multitest_alias:
            raise ValueError(
                f'method must be one of multipletests\', such as "holm"; got {method!r}'
            )
        if (pairs := comb(len(self), 2)) > MAX_PAIRS:
            raise ValueError(
                f"{len(self):,} groups make {pairs:,} pairs, and the limit is {MAX_PAIRS:,}; "
                "compare the pairs that matter one by one"
            )
        if pairs * as_count(permutations, "permutations", 1) > MAX_PERMUTATIONS_IN_ALL:
            raise ValueError(
                f"permutations must be at most {MAX_PERMUTATIONS_IN_ALL:,} over all {pairs:,} "
                f"pair(s); got {permutations:,} for each"
            )
        generator = read_rng(rng)
        rows = [
            (one, other, *self[one].compare(self[other], permutations=permutations, rng=generator))
            for one, other in combinations(self, 2)
        ]
        table = frame(rows, ["first", "second", "distance", "total_variation", "pvalue"])
        adjusted = multipletests(table.pvalue, method=method.lower())[1] if rows else []
        return table.assign(pvalue_adjusted=adjusted)

    def plot(
        self,
        ax: "Axes | Sequence[Axes] | NDArray[Any] | None" = None,
        *,
        kind: str = "overlay",
        log: bool = False,
        hist: bool = False,
        fill: bool | None = None,
        band: str | None = None,
        scale_by_size: bool = False,
        **style: Any,
    ) -> "Axes | NDArray[Any]":
        """Draw every group, named with its size. The other options are `L1KDEResults.plot`'s.

        Parameters
        ----------
        kind : {"overlay", "ridge", "violin", "facet", "cdf", "sf"}
            The densities on one pair of axes, in a row each, or in a panel each; or the cdfs or
            sfs on one pair of axes. "facet" returns an array of Axes, and takes one as `ax`.
        fill : bool, optional
            By default only ridges and violins are filled.
        scale_by_size : bool
            Give each group its share of the rows, or of the weight, so that the areas sum to 1.
        """
        from pyl1kde._report.choices import read_choices
        from pyl1kde._report.group_plots import plot_groups

        choices = read_choices(
            kind, True, log=log, hist=hist, fill=fill, band=band, scale_by_size=scale_by_size
        )
        return plot_groups(self._fit, ax, choices, style)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedJointResults(ByGroup[JointFit, JointResults]):
    """A read-only mapping from each group to its joint fit, as ``"a + b ~ group"`` gives it."""

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        levels: ArrayLike = (0.5, 0.95),
        points: bool = True,
        **style: Any,
    ) -> "Axes":
        """Draw the contours of two variables, with a colour for each group."""
        from pyl1kde._report.joint_groups import plot_joint_groups

        return plot_joint_groups(self._fit, ax, levels, points, style)
