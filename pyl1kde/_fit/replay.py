"""How the atoms and clusters of a joint fit go back into ``fit``, with its maps and its matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyl1kde._fit.column_maps import column_map
from pyl1kde._fit.joint import JointPlan
from pyl1kde._fit.planning import Options
from pyl1kde._sample.columns import Ties
from pyl1kde._sample.data import Data
from pyl1kde._sample.reading import read
from pyl1kde._select.bandwidth.selection import MatrixSelection
from pyl1kde._select.selectors import Given
from pyl1kde.transforms import Identity, Transform


class JointMaps(tuple[Transform | None, ...]):
    """A tuple of each variable's map or None, which also knows its fit's atoms and clusters.

    Given to ``fit`` with that fit's ``H`` and ``degree``, it brings those back too. With any other
    bandwidth it is only the maps.
    """

    _plan: JointPlan

    @classmethod
    def _of(cls, plan: JointPlan) -> "JointMaps":
        maps = cls(None if each == Identity() else each for each in plan.transforms)
        maps._plan = plan
        return maps


@dataclass(frozen=True)
class Replay(Given):
    """The matrices of an earlier plan that has atoms or clusters."""

    plan: JointPlan

    @classmethod
    def asked_by(cls, bw: Any, transform: Any, degree: Any) -> "Replay | None":
        plan = getattr(transform, "_plan", None)
        if not (isinstance(plan, JointPlan) and (plan.parts or any(plan.atoms))):
            return None
        is_same = np.array_equal(bw, plan.bandwidth) and np.array_equal(degree, plan.degree)
        return cls(plan.bandwidth, plan) if is_same else None

    def plan_for(self, data: Data, columns: Sequence[Options]) -> JointPlan:
        plan = self.plan
        for name, sample, options, atoms in zip(
            data.names, data.samples, columns, plan.atoms, strict=True
        ):
            # The rows may be new ones, which the maps need not suit.
            column_map(name, read(sample, atoms, options.limits(sample)), Ties(), options)
        return replace(
            plan,
            families=("",) * len(columns),
            selection=MatrixSelection(plan.selection.bandwidth, "given"),
            adjust=plan.adjust * columns[0].adjust,
            bounds=data.bounds,
        )
