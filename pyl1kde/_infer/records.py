"""Fits in groups, and any fit. Results, summaries, plots and storage all work from records."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from pyl1kde._infer.fit import Fit
from pyl1kde._infer.joint_fit import JointFit


@dataclass(frozen=True, eq=False)
class GroupedFit:
    """The variable `name`, split `by` another, with the reason for each group that has no fit."""

    members: Mapping[Hashable, Fit]
    failures: Mapping[Hashable, str]
    name: str
    by: str
    dropped: int


AnyFit: TypeAlias = Fit | JointFit | GroupedFit
