"""The fits of one variable in several groups."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from pyl1kde._infer.bootstrap import REPLICATES
from pyl1kde._infer.progress import progress
from pyl1kde._infer.records import GroupedFit
from pyl1kde._input.frames import frame, stacked
from pyl1kde._input.scalars import as_count, read_rng
from pyl1kde._typing import Seed
from pyl1kde.results.base import Results
from pyl1kde.results.bootstrap import Bootstrap, by_group
from pyl1kde.results.single import L1KDEResults

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

MAX_PAIRS = 5_000
MAX_PERMUTATIONS_IN_ALL = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class GroupedResults(Results[GroupedFit], Mapping[Hashable, L1KDEResults]):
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

    _members: dict[Hashable, L1KDEResults]

    @property
    def failures(self) -> Mapping[Hashable, str]:
        """For each group that could not be fitted, the reason."""
        return MappingProxyType(self._fit.failures)

    @property
    def endog_names(self) -> str:
        """The variable."""
        return self._fit.name

    @property
    def group_names(self) -> str:
        """What it was split by."""
        return self._fit.by

    @property
    def n_dropped(self) -> int:
        """The number of rows dropped as incomplete."""
        return self._fit.dropped

    def __getitem__(self, group: Hashable) -> L1KDEResults:
        if group in self.failures:
            raise KeyError(f"group {group!r} was not fitted: {self.failures[group]}")
        return self._members[group]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def describe(
        self,
        percentiles: ArrayLike = (0.25, 0.5, 0.75),
        alpha: float = 0.05,
        *,
        resamples: int = REPLICATES,
        rng: Seed = 0,
    ) -> "pd.DataFrame":
        """Each group's `L1KDEResults.describe`, in one frame with a row for each number."""
        generator = read_rng(rng)
        tables = {
            group: self[group].describe(percentiles, alpha, resamples=resamples, rng=generator)
            for group in progress(self, "Groups")
        }
        return stacked(tables, self.group_names)

    def bootstrap(
        self,
        statistic: Callable[[L1KDEResults], Any],
        *,
        resamples: int = REPLICATES,
        rng: Seed = 0,
    ) -> Bootstrap:
        """`L1KDEResults.bootstrap` of each group's fit, labelled by group."""
        generator = read_rng(rng)
        members = {
            group: self[group].bootstrap(statistic, resamples=resamples, rng=generator)
            for group in progress(self, "Groups")
        }
        return by_group(members, self.group_names)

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

    def __repr__(self) -> str:
        return f"<GroupedResults of {self.endog_names!r} by {self.group_names!r}: {list(self)}>"
