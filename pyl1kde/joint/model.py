"""The joint model: several variables, ready to be fitted."""

from typing import Any, Literal

from pyl1kde._fit.joint import carry_out_joint, make_joint_plan
from pyl1kde._typing import Seed
from pyl1kde.joint.data import JointData
from pyl1kde.joint.options import read_joint_options
from pyl1kde.joint.results import JointResults
from pyl1kde.options import read_rng


class JointL1KDE(JointData):
    """The joint density of 2 to 8 variables. `L1KDE` makes one when it is given several columns.

    Parameters
    ----------
    endog : array_like
        A row for each observation. The rows are copied, and pandas labels are kept.
    weights : array_like, optional
        Importance weights, one for each row. Only their ratios matter.
    bounds : pair, list or dict, optional
        Limits such as ``(0, None)``: one pair for all columns, a list with a pair or None for
        each, or a dict by column.
    missing : {"raise", "drop"}
        What to do about rows with a missing value or weight.

    Examples
    --------
    >>> import numpy as np
    >>> x = np.random.default_rng(0).lognormal(size=(1000, 2))
    >>> round(JointL1KDE(x).fit().pdf([1, 1]), 1)
    0.2
    """

    def fit(
        self,
        *,
        bw: Any = "yatracos",
        kernel: str | None = None,
        transform: Any = "auto",
        degree: int | Literal["auto"] = "auto",
        adjust: float = 1.0,
        rng: Seed = 0,
    ) -> JointResults:
        """Estimate the distribution.

        "auto" chooses maps and a degree only while `bw` and `transform` both have their defaults.
        Otherwise it means the textbook estimate: no map, and degree 0.

        Parameters
        ----------
        bw : str, float, array_like, MinimumDistance or callable
            On the transformed scale: the kernel's standard deviation, one for each variable, or
            its covariance matrix H. Or a rule: "yatracos" or "hns". A callable gets the
            transformed rows.
        kernel : str, optional
            The name of a kernel in one dimension, for its product; "gaussian" by default. Or
            "radial-epanechnikov", "radial-biweight", "radial-triweight" or "radial-rectangular".
        transform : str, Transform, None, list or dict
            As for one variable: one setting for all columns, a list with one for each, or a dict
            by column in which the others are "auto".
        degree : {"auto", 0, 2}
            0 is the plain kernel estimate. 2 is the local log-quadratic estimate, which has less
            bias and needs the Gaussian kernel.
        adjust : float
            A factor on the bandwidth, so its square multiplies H.
        rng : int, Generator or None
            The source of the random splits. The default makes a fit repeatable.

        Returns
        -------
        JointResults

        Examples
        --------
        >>> JointL1KDE([[0, 0], [1, 0], [0, 1]]).fit(bw=[0.5, 2]).H
        array([[0.25, 0.  ],
               [0.  , 4.  ]])
        """
        options = read_joint_options(
            self, bw=bw, kernel=kernel, transform=transform, degree=degree, adjust=adjust
        )
        plan = make_joint_plan(self, options, read_rng(rng))
        return JointResults(self, plan, carry_out_joint(plan, self))
