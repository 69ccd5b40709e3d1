"""The bridge to R. Importing it does not start R or import rpy2."""

from numpy.typing import ArrayLike

from pyl1kde._input.arrays import has_several_columns
from pyl1kde._input.scalars import read_rng
from pyl1kde._sample.data import read_data
from pyl1kde._typing import Seed
from pyl1kde.r._check.agreement import Agreement
from pyl1kde.r._check.joint import JointAgreement, check_joint
from pyl1kde.r._check.line import check_line
from pyl1kde.r._check.session import RUnavailableError
from pyl1kde.r._export import export
from pyl1kde.results import JointResults, L1KDEResults

__all__ = ["Agreement", "JointAgreement", "RUnavailableError", "cross_validate", "export"]


def cross_validate(
    x: ArrayLike | L1KDEResults | JointResults, *, rng: Seed = 0
) -> Agreement | JointAgreement:
    """Check the bandwidth rules and kernel estimates against R, and score the rules on `x`.

    R runs live. It is asked twice for each number: with its defaults, and with its bins and
    tolerances refined to convergence. The verdict rests on the second.

    Parameters
    ----------
    x : array_like, L1KDEResults or JointResults
        Columns of finite values, or a fit, which is then scored beside the rules. R's rules
        take no weights or bounds, so a fit's are left out.
    rng : int, Generator or None
        The source of the splits into training and held-out halves.

    Returns
    -------
    Agreement
        With ``summary()``, ``plot()`` and the frames ``frame`` and ``kernels``.
    JointAgreement
        For several columns: the density's gap from ``ks::kde``, and ``Hpi`` and ``Hns`` beside
        our H, with ``summary()`` and ``frame``.

    Raises
    ------
    RUnavailableError
        If R, its package ks or rpy2 is missing. The message says what to install.

    Examples
    --------
    >>> import numpy as np
    >>> x = np.random.default_rng(0).lognormal(size=200)
    >>> cross_validate(x).frame.loc["SJ-ste", "verdict"]  # doctest: +SKIP
    'agrees'
    """
    if isinstance(x, L1KDEResults):
        return check_line(x._fit, read_rng(rng))
    if isinstance(x, JointResults):
        return check_joint(x._fit, read_rng(rng))
    if has_several_columns(x):
        return check_joint(read_data(x, joint=True), read_rng(rng))
    return check_line(x, read_rng(rng))
