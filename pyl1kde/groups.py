"""The fits of one variable in several groups."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, Any

from pyl1kde._typing import Seed
from pyl1kde.inputs import as_count
from pyl1kde.options import read_rng
from pyl1kde.results import L1KDEResults
from pyl1kde.savable import Savable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyl1kde.tables import TextSummary

MAX_PAIRS = 5_000
MAX_PERMUTATIONS_IN_ALL = 10_000_000


class GroupWarning(UserWarning):
    """A group could not be fitted, and was left out."""


@dataclass(frozen=True, eq=False, repr=False)
class GroupedResults(Savable, Mapping[Hashable, L1KDEResults]):
    """A mapping from each group to its fit.

    Attributes
    ----------
    endog_names, group_names : str
        The variable, and what it was split by.
    failures : dict
        For each group that could not be fitted, the reason.
    n_dropped : int
        The number of incomplete rows that were dropped.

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

    _fits: dict[Hashable, L1KDEResults]
    failures: dict[Hashable, str]
    endog_names: str
    group_names: str
    n_dropped: int

    def __getitem__(self, group: Hashable) -> L1KDEResults:
        if group in self.failures:
            raise KeyError(f"group {group!r} was not fitted: {self.failures[group]}")
        return self._fits[group]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._fits)

    def __len__(self) -> int:
        return len(self._fits)

    def compare(self, *, permutations: int = 999, rng: Seed = 0) -> Any:
        """A frame with `L1KDEResults.compare` for each pair. The p-values are not adjusted."""
        import pandas as pd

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
        return pd.DataFrame(
            rows, columns=["first", "second", "distance", "total_variation", "pvalue"]
        )

    def summary(self, yname: str | None = None, *, title: str | None = None) -> "TextSummary":
        """One table, with a row for each group."""
        from pyl1kde.presentation.grouped import summarise_groups

        return summarise_groups(self, yname, title)

    def plot(self, ax: "Axes | None" = None, *, band: str | None = None, **style: Any) -> "Axes":
        """Draw every group's density on one pair of axes."""
        from pyl1kde.presentation.plots import plot_groups

        return plot_groups(self, ax, band, style)

    def __str__(self) -> str:
        has_rows = all(res.model.has_rows for res in self.values())
        return self.summary().as_text() if has_rows else repr(self)

    def __repr__(self) -> str:
        return f"<GroupedResults of {self.endog_names!r} by {self.group_names!r}: {list(self)}>"
