"""A joint fit as plain values, in which a matrix is flat. docs/format.md lists the fields."""

from typing import Any

import numpy as np

from pyl1kde._estimate.joint.folded import Folded
from pyl1kde._estimate.joint.kernels import get_joint_kernel
from pyl1kde._estimate.joint.mapped import JointEstimate
from pyl1kde._estimate.joint.matrices import Frame
from pyl1kde._estimate.joint.mixture import Mixture
from pyl1kde._fit.joint import JointPlan, carry_out_joint, smoother_for
from pyl1kde._fit.margins import ColumnTies
from pyl1kde._select.joint.selection import MatrixSelection
from pyl1kde._typing import Floats
from pyl1kde.exchange import (
    Plain,
    read_array,
    read_habits,
    read_texts,
    read_transform,
    write_transform,
)
from pyl1kde.joint.data import JointData


def write_plan(plan: JointPlan) -> Plain:
    selection = plan.selection
    return {
        "kernel": plan.kernel.name,
        "degree": float(plan.degree),
        "adjust": plan.adjust,
        "held_out": read_array(plan.held_out),
        "columns": [
            {"transform": write_transform(transform), "family": family}
            | {"habits": vars(ties.habits), "piles": read_array(ties.piles)}
            | {"discrete": ties.discrete}
            for transform, family, ties in zip(
                plan.transforms, plan.families, plan.ties, strict=True
            )
        ],
        "selection": vars(selection)
        | {"matrix": selection.matrix.ravel(), "candidates": selection.candidates.ravel()}
        | {"shapes": list(selection.shapes), "notes": list(selection.notes)},
    }


def read_plan(plain: Plain) -> JointPlan:
    columns, d = plain["columns"], len(plain["columns"])
    return JointPlan(
        kernel=get_joint_kernel(plain["kernel"], d),
        transforms=tuple(read_transform(column["transform"]) for column in columns),
        families=tuple(str(column["family"]) for column in columns),
        degree=int(plain["degree"]),
        selection=_read_selection(plain["selection"], d),
        adjust=float(plain["adjust"]),
        ties=tuple(
            ColumnTies(
                read_habits(column["habits"]),
                tuple(read_array(column["piles"]).tolist()),
                bool(column["discrete"]),
            )
            for column in columns
        ),
        held_out=read_array(plain["held_out"]).astype(np.intp),
    )


def _read_selection(plain: Plain, d: int) -> MatrixSelection:
    return MatrixSelection(
        matrix=_read_matrices(plain["matrix"], d)[0],
        method=str(plain["method"]),
        candidates=_read_matrices(plain["candidates"], d),
        shapes=read_texts(plain["shapes"]),
        distances=read_array(plain["distances"]),
        noise=float(plain["noise"]),
        integration=str(plain["integration"]),
        error=float(plain["error"]),
        notes=read_texts(plain["notes"]),
    )


def _read_matrices(values: Any, d: int) -> Floats:
    return read_array(values).reshape(-1, d, d)


def write_mixture(plan: JointPlan, estimate: JointEstimate) -> Plain:
    """The components at degree 2. The plain estimate has none to save: the data are they."""
    free, names = estimate.mapped.free, ("origin", "mass", "means", "covariances")
    if not (plan.degree and isinstance(free, Mixture)):
        return {name: np.empty(0) for name in names}
    parts = free.frame.origin, free.mass, free.means.T, free.covariances
    return {name: part.flatten() for name, part in zip(names, parts, strict=True)}


@np.errstate(all="ignore")
def read_estimate(plain: Plain, plan: JointPlan, data: JointData) -> JointEstimate:
    if not plan.degree:
        return carry_out_joint(plan, data)
    mass, d = read_array(plain["mass"]), len(plan.transforms)
    mixture = Mixture(
        Frame(read_array(plain["origin"]).reshape(d), plan.matrix),
        mass,
        read_array(plain["means"]).reshape(len(mass), d).T.copy(),
        read_array(plain["covariances"]).reshape(len(mass), d, d),
    )
    edges = smoother_for(plan.kernel, plan.degree, plan.transforms, data.bounds).edges
    return JointEstimate(plan.transforms, Folded(mixture, edges), data.bounds.T)
