"""Checks of what users pass to the ``fit`` of a joint model."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyl1kde._estimate.joint.kernels import get_joint_kernel
from pyl1kde._fit.joint import JointBandwidth, JointOptions
from pyl1kde._select.bandwidth.paper import MinimumDistance
from pyl1kde.joint.data import JointData
from pyl1kde.joint.inputs import as_matrix
from pyl1kde.options import read_options
from pyl1kde.transforms import Reflected


def read_joint_options(
    data: JointData, *, bw: Any, kernel: Any, transform: Any, degree: Any, adjust: Any
) -> JointOptions:
    """Check the arguments of ``fit``. "auto" means for each column what it does for one alone."""
    d = len(data.endog_names)
    rule = _read_bw(bw, d)
    if kernel is None:
        kernel = rule.kernel if isinstance(rule, MinimumDistance) else "gaussian"
    checked_kernel = get_joint_kernel(kernel, d)
    is_default = isinstance(rule, str) and rule == "yatracos"
    columns = [
        read_options(
            (low, high),
            bw=rule if is_default or isinstance(rule, MinimumDistance) else 1.0,
            kernel=checked_kernel.base.name,
            transform=each,
            degree=degree,
            adjust=adjust,
            atoms=None,
        )
        for each, (low, high) in zip(
            data.by_column(transform, "transform", "auto", shared=isinstance(transform, str)),
            data.bounds,
            strict=True,
        )
    ]
    for column in columns:
        soft = isinstance(column.transform, Reflected) and any(column.transform.fades)
        if soft or column.transform == "reflect":
            raise ValueError(
                "transform cannot give a joint fit a soft edge; declare the edge in bounds, "
                'or use "auto"'
            )
    degrees = max((column.degrees for column in columns), key=len)
    shared = tuple(replace(column, degrees=degrees) for column in columns)
    return JointOptions(rule, checked_kernel, shared, degrees, columns[0].adjust)


def _read_bw(bw: Any, dimension: int) -> JointBandwidth:
    if isinstance(bw, MinimumDistance):
        return bw
    if callable(bw):
        return lambda y: as_matrix(bw(y), dimension, "the value that bw returns")
    if not isinstance(bw, str):
        return np.array(as_matrix(bw, dimension, "bw"))
    if bw.lower() not in ("yatracos", "hns"):
        raise ValueError(
            'bw must be "yatracos", "hns", a number, a vector or a matrix for several variables; '
            f"got {bw!r}"
        )
    return bw.lower()
