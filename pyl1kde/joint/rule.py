"""Yatracos' rule as a bandwidth matrix for other libraries."""

from numpy.typing import ArrayLike

from pyl1kde._fit.joint import make_joint_plan
from pyl1kde._typing import Floats, Seed
from pyl1kde.joint.data import JointData
from pyl1kde.joint.options import read_joint_options
from pyl1kde.options import read_rng


def plain_matrix(x: ArrayLike, kernel: str, weights: ArrayLike | None, rng: Seed) -> Floats:
    """The H of ``L1KDE(x).fit(transform=None)``."""
    data = JointData(x, weights=weights)
    options = read_joint_options(
        data, bw="yatracos", kernel=kernel, transform=None, degree=0, adjust=1.0
    )
    return make_joint_plan(data, options, read_rng(rng)).matrix
