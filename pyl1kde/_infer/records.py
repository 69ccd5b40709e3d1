"""Fits in groups, and any fit. Results, summaries, plots and storage all work from records."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit
from pyl1kde._infer.progress import progress
from pyl1kde._sample.data import Data
from pyl1kde._sample.groups import Groups

Member = TypeVar("Member", bound=Fit | JointFit, covariant=True)


@dataclass(frozen=True, eq=False)
class GroupedFit(Generic[Member]):
    """The variables `name`, split `by` others, with the reason for each group that has no fit."""

    members: Mapping[Hashable, Member]
    failures: Mapping[Hashable, str]
    name: str
    by: str
    dropped: int

    @classmethod
    def of(cls, groups: Groups, fit: Callable[[Data], Member]) -> "GroupedFit[Member]":
        members, failures = {}, dict(groups.failures)
        for group in progress(groups.members, "Fitting groups"):
            try:
                members[group] = fit(groups.members[group])
            except ValueError as error:
                failures[group] = str(error)
        if not members:
            reason = next(iter(failures.values()), "no rows")
            raise ValueError(f"no group could be fitted: {reason}")
        return cls(members, failures, groups.name, groups.by, groups.dropped)

    @property
    def data(self) -> Data:
        """The first group's data, whose names, bounds and terms all groups share."""
        return next(iter(self.members.values())).data


AnyFit: TypeAlias = Fit | JointFit | GroupedFit[Any]
