"""What fits by group have in common, whether of one variable or of several."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from numpy.typing import ArrayLike

from pyl1kde._infer.bootstrap import REPLICATES
from pyl1kde._infer.progress import progress
from pyl1kde._infer.records import GroupedFit, Member
from pyl1kde._input.frames import stacked
from pyl1kde._input.scalars import read_rng
from pyl1kde._typing import Seed
from pyl1kde.results.base import Results
from pyl1kde.results.bootstrap import Bootstrap, by_group
from pyl1kde.results.joint import JointResults
from pyl1kde.results.single import L1KDEResults

if TYPE_CHECKING:
    import pandas as pd

Result = TypeVar("Result", L1KDEResults, JointResults)


@dataclass(frozen=True, eq=False, repr=False)
class ByGroup(Results[GroupedFit[Member]], Mapping[Hashable, Result], Generic[Member, Result]):
    """A read-only mapping from each group to its fit."""

    _members: dict[Hashable, Result]

    @property
    def failures(self) -> Mapping[Hashable, str]:
        """For each group that could not be fitted, the reason."""
        return MappingProxyType(self._fit.failures)

    @property
    def endog_names(self) -> str:
        """The variable, or several, with commas between."""
        return self._fit.name

    @property
    def group_names(self) -> str:
        """What it was split by."""
        return self._fit.by

    @property
    def n_dropped(self) -> int:
        """The number of rows dropped as incomplete."""
        return self._fit.dropped

    def __getitem__(self, group: Hashable) -> Result:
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
        """Each group's ``describe``, in one frame with a row for each number."""
        generator = read_rng(rng)
        tables = {
            group: self[group].describe(percentiles, alpha, resamples=resamples, rng=generator)
            for group in progress(self, "Groups")
        }
        return stacked(tables, self.group_names)

    def bootstrap(
        self,
        statistic: Callable[[Result], Any],
        *,
        resamples: int = REPLICATES,
        rng: Seed = 0,
    ) -> Bootstrap:
        """The ``bootstrap`` of each group's fit, labelled by group."""
        generator = read_rng(rng)
        members = {
            group: self[group].bootstrap(statistic, resamples=resamples, rng=generator)
            for group in progress(self, "Groups")
        }
        return by_group(members, self.group_names)

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"<{kind} of {self.endog_names!r} by {self.group_names!r}: {list(self)}>"
